"""Eight clients of `serve`, beside `ask --file` on the same rows, and its memory over many requests."""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from .timing import require_same

_CLIENTS, _ROWS, _REQUESTS = 8, 320, 5000
_NSPDSL = sys.executable, "-m", "nspdsl"


def measure(_rounds: int) -> None:
    # Plain ones, since rounding may tip a near tie either way in another batch.
    rows = [
        {
            "id": n,
            "passage": f"The mill had {n + 90} workers, and {n % 70 + 2} left.",
            "question": "How many stayed?",
        }
        for n in range(_REQUESTS)
    ]
    # The difference between two runs leaves the start out.
    (start, _), (whole, from_file) = _through_a_file(rows[:1]), _through_a_file(rows[:_ROWS])
    with subprocess.Popen([*_NSPDSL, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            address = next(line for line in server.stderr if "serving on" in line).split()[-1]
            seconds, served = _through_the_server(address, rows[:_ROWS])
            require_same(
                "The answer", *([(row["id"], row["answer"]) for row in own] for own in (served, from_file))
            )
            rates = _ROWS / seconds, (_ROWS - 1) / (whole - start)
            print("  Rows a second: {:.1f} served, and {:.1f} from a file".format(*rates))
            for first in range(0, _REQUESTS, 1000):
                _through_the_server(address, rows[first : first + 1000])
                size = psutil.Process(server.pid).memory_info().rss / 2**20
                print(f"  After {first + 1000:,} more: {size:,.0f} MB")
        finally:
            server.terminate()


def _through_a_file(rows: Sequence[object]) -> tuple[float, list[Any]]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "rows.jsonl")).write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        started = time.perf_counter()
        printed = subprocess.run([*_NSPDSL, "ask", "--file", path], capture_output=True, check=True).stdout
    return time.perf_counter() - started, list(map(json.loads, printed.splitlines()))


def _through_the_server(address: str, rows: Sequence[object]) -> tuple[float, list[Any]]:
    opener = build_opener(ProxyHandler({}))

    def post(row: object) -> Any:
        with opener.open(Request(f"{address}/ask", json.dumps(row).encode())) as reply:
            return json.load(reply)

    started = time.perf_counter()
    with ThreadPoolExecutor(_CLIENTS) as clients:
        results = list(clients.map(post, rows))
    return time.perf_counter() - started, results
