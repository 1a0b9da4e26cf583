"""A chat server on loopback, whose replies a function chooses."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


def completion(text, finish_reason="stop", logprobs=None, **message):
    """`logprobs` is pairs of a token and its log probability."""
    tokens = logprobs and {"content": [{"token": token, "logprob": each} for token, each in logprobs]}
    message = {"role": "assistant", "content": text, **message}
    return {
        "choices": [{"message": message, "finish_reason": finish_reason, "logprobs": tokens}],
        "usage": {
            "prompt_tokens": 100,
            "completion_tokens": 7,
            "prompt_tokens_details": {"cached_tokens": 40},
        },
    }


def error(status, message, **headers):
    return status, {"error": {"message": message}}, {"retry-after-ms": "1", **headers}


class MockServer(ThreadingHTTPServer):
    """`reply` gets a request's body. It gives a text, a completion, or a status, a body and headers."""

    def __init__(self, reply):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.requests, self.headers = reply, [], []
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        reply = self.server.reply(request) if self.path == "/v1/chat/completions" else error(404, "no route")
        reply = completion(reply) if isinstance(reply, str) else reply
        status, body, headers = (200, reply, {}) if isinstance(reply, dict) else reply
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        # A client that timed out has gone.
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"content-length": len(content), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
