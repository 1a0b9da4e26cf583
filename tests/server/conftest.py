import runpy
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest

MockServer = runpy.run_path(str(Path(__file__).parents[1] / "writers/mock_server.py"))["MockServer"]


@contextmanager
def _serving(reply, *flags):
    """`nspdsl serve` in a process of its own, with a mock for its writer."""
    with MockServer(reply) as writer:
        own = "--port", "0", "--writer", writer.address, "--writer-model", "m", "--writer-alone"
        command = [sys.executable, "-m", "nspdsl", "serve", *own, *flags]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                address = process.stderr.readline().removeprefix("serving on ").strip()
                with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
                    yield SimpleNamespace(process=process, address=address, client=client, writer=writer)
            finally:
                process.kill()


@pytest.fixture(scope="module")
def server():
    with _serving(lambda _: "diff(N1,N2)") as running:
        yield running


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(_serving(*arguments))
