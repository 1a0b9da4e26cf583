import json
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from typer.testing import CliRunner

from nspdsl.cli.commands import app
from nspdsl.limits import MAX_REQUEST_BYTES

SAM = "Sam had 98 pennies and spent 93."
ASKED = {"passage": SAM, "question": "How many are left?"}
ROWS = {
    "ask": ASKED,
    "verify": {"premise": SAM, "hypothesis": "Sam has 6 pennies left."},
    "run": {"program": "div(N1,3)", "bindings": {"N1": 10**30}},
    "tag": {"text": SAM},
    "prove": {"context": "Al is red. Red things are big.", "claim": "Al is big."},
}


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise TimeoutError


@pytest.mark.parametrize("task", ROWS)
def test_rows_get_the_json_of_a_file(server, task):
    rows = [{"id": "a", **ROWS[task]}, {"id": "b"}, 7]
    writer = ["--writer", server.writer.address, "--writer-model", "m", "--writer-alone"]
    printed = CliRunner().invoke(
        app, [task, "--file", "-", *writer * (task in ("ask", "verify"))], "\n".join(map(json.dumps, rows))
    )
    expected = [json.loads(line) for line in printed.stdout.splitlines()]
    assert [bool(row.get("error")) for row in expected] == [False, True, True]
    assert server.client.post(f"/{task}", json=rows).json() == expected
    assert server.client.post(f"/{task}", json=rows[0]).json() == expected[0]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "not valid JSON"),
        (b"", 400, "not valid JSON"),
        (b'"caf\xe9"', 400, "not UTF-8"),
        (b"[" * 100_000, 400, "nested too deeply"),
        (b'{"passage": "5"}', 400, 'no "question"'),
        (b'{"passage": 5, "question": "?"}', 400, "must be text"),
        (json.dumps(ASKED | {"question": "why " * 999}).encode(), 413, "limit of 200 tokens"),
        (json.dumps([ASKED] * 257).encode(), 413, "limit of 256 rows"),
        (b" " * (MAX_REQUEST_BYTES + 1), 413, "larger than the limit"),
    ],
    ids=range(9),
)
def test_a_bad_request_is_refused_with_its_cause(server, body, status, cause):
    reply = server.client.post("/ask", content=body)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True)


def test_a_request_names_no_file_model_or_writer(server, tmp_path):
    (tmp_path / "secret.txt").write_text("7 and 2")
    named = dict.fromkeys(["passage_file", "model", "writer"], str(tmp_path / "secret.txt"))
    assert server.client.post("/ask", json=ASKED | named).json()["value"] == 5
    assert server.client.post("/read", params={"name": named["model"]}, content=b"1").json() == {"text": "1"}


def test_it_answers_only_to_its_own_name_and_origin(server):
    def status(path, **headers):
        return server.client.get(path, headers=headers).status_code

    for path in "/", "/health", "/openapi.json":
        assert [status(path), status(path, host="localhost:1"), status(path, origin=server.address)] == [
            200
        ] * 3
        assert [status(path, host="elsewhere.test"), status(path, host="[")] == [421, 421]
        assert [status(path, origin="http://elsewhere.test"), status(path, origin="null")] == [403, 403]
    assert set(server.client.get("/openapi.json").json()["paths"]) >= {f"/{task}" for task in ROWS}


def test_a_token_guards_the_tasks(serve, monkeypatch):
    monkeypatch.setenv("NSPDSL_SERVE_TOKEN", "sesame")
    client = serve(str, "--allow-host", "Reports.test").client
    headers = [
        {},
        {"authorization": "Bearer sesam"},
        {"authorization": "Bearer sesame", "host": "reports.test"},
    ]
    assert [client.post("/tag", json=ROWS["tag"], headers=each).status_code for each in headers] == [
        401,
        401,
        200,
    ]
    assert client.get("/health").json() == {"ready": True, "waiting": 0}


def test_an_open_address_needs_a_token_and_a_taken_port_gets_one_line(monkeypatch):
    monkeypatch.delenv("NSPDSL_SERVE_TOKEN", raising=False)
    assert "NSPDSL_SERVE_TOKEN" in CliRunner().invoke(app, ["serve", "--host", "0.0.0.0"]).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(app, ["serve", "--port", str(taken.getsockname()[1])])
    assert (result.exit_code, result.stderr.count("\n"), "can't listen" in result.stderr) == (2, 1, True)


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_a_full_queue_refuses_and_what_was_accepted_outlasts_a_stop(serve, stop):
    released = Event()
    server = serve(lambda _: released.wait(60) and "diff(N1,N2)", "--max-rows", "8")
    rows = [{"passage": f"Sam had {100 + n} pennies and spent 100.", "question": "Left?"} for n in range(8)]
    with ThreadPoolExecutor(8) as clients:
        replies = [clients.submit(server.client.post, "/ask", json=row) for row in rows]
        until(lambda: server.client.get("/health").json()["waiting"] == 8)
        refused = server.client.post("/ask", json=ASKED)
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert server.client.post("/run", json={"program": "add(1,2)"}).json()["value"] == 3
        server.process.send_signal(getattr(signal, stop))
        released.set()
        assert [reply.result().json()["value"] for reply in replies] == list(range(8))
    assert "Traceback" not in server.process.communicate(timeout=60)[1]


def test_a_slow_reply_holds_up_no_other_client(serve):
    released = Event()
    server = serve(lambda request: ("Slowly" not in str(request) or released.wait(60)) and "diff(N1,N2)")
    with ThreadPoolExecutor(1) as clients:
        slow = clients.submit(server.client.post, "/ask", json=ASKED | {"question": "Slowly, how many?"})
        until(lambda: server.writer.requests)
        assert (server.client.post("/ask", json=ASKED).status_code, slow.done()) == (200, False)
        released.set()
        assert slow.result().status_code == 200


def test_an_encoding_that_is_no_name_is_refused(server):
    assert server.client.post("/read?name=a.txt&encoding=%00", content=b"5").status_code == 400
