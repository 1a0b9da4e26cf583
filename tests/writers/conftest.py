import runpy
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

_MOCK = runpy.run_path(str(Path(__file__).with_name("mock_server.py")))


@pytest.fixture
def mock(monkeypatch):
    """`serve` takes a function, or replies to give in turn, of which the last is repeated."""
    monkeypatch.delenv("NSPDSL_API_KEY", raising=False)

    def serve(*replies):
        left = list(replies)
        reply = replies[0] if callable(replies[0]) else lambda _: left.pop(0) if left[1:] else left[0]
        return stack.enter_context(_MOCK["MockServer"](reply))

    with ExitStack() as stack:
        yield SimpleNamespace(serve=serve, completion=_MOCK["completion"], error=_MOCK["error"])
