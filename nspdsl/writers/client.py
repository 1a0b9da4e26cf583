"""One reply from a server of OpenAI's chat completions. Needs the `llm` extra."""

import json
import os
import re
from collections import Counter
from threading import Lock, Semaphore
from typing import Any, Final
from urllib.parse import urlsplit

import httpx2
import openai

from nspdsl.errors import InputError, WriterError, WriterUnavailableError
from nspdsl.printing import shorten
from nspdsl.writers.prompt import Message
from nspdsl.writers.replies import Reply, without_thoughts

KEY_VARIABLE: Final = "NSPDSL_API_KEY"

_RETRIES: Final = 3
_MOST_FAILURES_IN_A_ROW: Final = 8
_PROGRAM_TOKENS, _THINKING_TOKENS = 512, 8192
# The fields that a server may reject, and the words by which its error would name them.
_NAMED_BY: Final = {
    "grammar": "grammar",
    "structured_outputs": "structured.output|grammar",
    "logprobs": "logprobs",
    "top_logprobs": "logprobs",
    "temperature": "temperature",
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_completion_tokens",
}
_GRAMMARS: Final = frozenset({"grammar", "structured_outputs"})
_TOO_LONG: Final = re.compile(r"context.(?:length|size|window)|too (?:long|large)|too many tokens", re.I)
_MODERATED: Final = re.compile(r"moderat|flagged|content.(?:policy|filter)|guardrail", re.I)
_RUNAWAY_PROGRAM: Final = re.compile(r'\s*(?:\w*\(|"|[NQ]?\d(?![^\n"]*[a-z]+ [a-z]+ [a-z]))[^\n]*')
# The client adds headers from OPENAI_* variables, which belong to another service.
_HEADERS: Final = frozenset(
    {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
)
_LOOPBACK: Final = "localhost", "127.0.0.1", "::1"


class _RejectedError(WriterError):
    """The request might do without the `fields`, which are a guess unless the server named them."""

    def __init__(self, message: str, fields: set[str], is_a_guess: bool = False) -> None:
        super().__init__(message)
        self.fields, self.is_a_guess = fields, is_a_guess


class ChatClient:
    """Learns which fields the server takes, and counts the tokens used. Threads may share it."""

    def __init__(self, address: str, model: str, timeout: float, max_requests: int = 1) -> None:
        self._arguments = address, model, timeout, max_requests
        self._model, self._timeout, self._key = model, timeout, os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{KEY_VARIABLE} holds a blank or a character that no key has")
        host, self._name = _host_and_name(address)
        # Neither a redirect nor a proxy may take the text from this machine's own server to another.
        transport = httpx2.HTTPTransport() if host in _LOOPBACK else None
        http = httpx2.Client(transport=transport, event_hooks={"request": [self._sign]})
        self._client = openai.OpenAI(
            base_url=address, api_key="unused", timeout=timeout, max_retries=_RETRIES, http_client=http
        )
        self.usage, self._lock, self._slots = Counter[str](), Lock(), Semaphore(max_requests)
        self._unwanted, self._limit, self._failures = set[str](), _PROGRAM_TOKENS, 0

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process makes its own connections, and reads the key itself."""
        return ChatClient, self._arguments

    def reply(self, messages: list[Message], grammar: str | None, is_sampled: bool) -> Reply:
        """Raises WriterError. What had to change for a reply is kept for later requests."""
        unwanted, limit, was_empty = set(self._unwanted), self._limit, False
        refused = None
        while True:
            fields = _fields(grammar, is_sampled, limit, unwanted)
            try:
                reply = self._request(messages, fields)
            except _RejectedError as error:
                # A fault that names no field may pass, and mustn't cost later requests their fields.
                unwanted |= error.fields if fields == refused or not error.is_a_guess else set()
                refused = fields
                continue
            if reply.is_cut_off and not _RUNAWAY_PROGRAM.fullmatch(reply.text):
                if limit == _THINKING_TOKENS:
                    raise WriterError(f"the reply of {self._name} was cut off before it came to a program")
                limit = _THINKING_TOKENS
            elif not without_thoughts(reply.text):
                if was_empty:
                    raise WriterError(f"{self._name} gave an empty reply")
                # Under a grammar, a model that must think first can't end its thoughts.
                was_empty, unwanted = True, unwanted | (_GRAMMARS if reply.text else set())
            else:
                with self._lock:
                    self._unwanted, self._limit = self._unwanted | unwanted, max(self._limit, limit)
                return reply

    def _request(self, messages: list[Message], fields: dict[str, Any]) -> Reply:
        text = self._post(messages, fields)
        try:
            completion = json.loads(text)
            choice, read = completion["choices"][0], self._count(completion)
            if (refusal := choice["message"].get("refusal")) or choice.get(
                "finish_reason"
            ) == "content_filter":
                raise WriterError(f"{self._name} declined to reply: {self._quoted(refusal or 'its filter')}")
            if completion.get("system_fingerprint") == "fp_ollama":
                self._check_all_was_read(messages, read)
            return _reply_of(choice)
        except WriterError:
            raise
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self._passing(f"{self._name} sent no chat completion: {self._quoted(text)}") from None

    def _check_all_was_read(self, messages: list[Message], read: int) -> None:
        """Ollama cuts a prompt down to its context without a word. Then a longer one has no more tokens."""
        if read and (read + 1) % 512 <= 1:
            longer = [*messages[:-1], {"role": "user", "content": messages[-1]["content"] + " ." * 8}]
            if self._count(json.loads(self._post(longer, {"max_tokens": 1}))) <= read:
                raise self._too_long(f"Ollama read only {read:,} tokens, so raise OLLAMA_CONTEXT_LENGTH")

    def _post(self, messages: list[Message], fields: dict[str, Any]) -> str:
        body = {"model": self._model, "messages": messages, **fields}
        # The client's own errors stay out of tracebacks, since a server may repeat the key in one.
        try:
            with self._slots:
                return self._client.post("/chat/completions", body=body, cast_to=httpx2.Response).text
        except openai.APITimeoutError:
            raise self._passing(
                f"{self._name} gave no reply within {self._timeout:g} seconds: raise --writer-timeout"
            ) from None
        except openai.APIConnectionError as error:
            cause = self._quoted(str(error.__cause__ or error))
            if self.usage and not isinstance(error.__cause__, httpx2.ConnectError):
                raise self._passing(f"{self._name} broke off: {cause}") from None
            raise WriterUnavailableError(f"can't reach {self._name}: {cause}") from None
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.body, set(fields)) from None

    def _refusal(self, status: int, body: Any, sent: set[str]) -> WriterError:
        detail = body.get("message") or body.get("detail") if isinstance(body, dict) else None
        said, whole = self._quoted(str(detail or body or f"status {status}")), str(body)
        named = {field for field in sent if re.search(_NAMED_BY[field], whole, re.I)}
        if named and status in (400, 403, 422, 500, 501):
            return _RejectedError(said, named)
        if status == 403 and _MODERATED.search(whole):
            return self._passing(f"{self._name} declined to reply: {said}")
        if status in (401, 403):
            advice = "refused the key in" if self._key else "needs a key in"
            return WriterUnavailableError(f"{self._name} {advice} {KEY_VARIABLE}: {said}")
        if status in (404, 405) or 300 <= status < 400:
            return WriterUnavailableError(
                f'{self._name} has no model "{shorten(self._model)}", or is the wrong address, '
                f"which mostly ends in /v1: {said}"
            )
        if status == 429:
            return self._passing(f"{self._name} is at its rate limit, so lower --writer-requests: {said}")
        if status == 413 or _TOO_LONG.search(whole):
            return self._too_long(said)
        if sent and status in (400, 422):
            return _RejectedError(said, sent & _GRAMMARS or set(_NAMED_BY), is_a_guess=True)
        return self._passing(f"{self._name} failed with status {status}: {said}")

    def _too_long(self, said: str) -> WriterError:
        return WriterError(
            f"the prompt is too long for {self._name}, so lower --writer-passage-tokens: {said}"
        )

    def _passing(self, message: str) -> WriterError:
        """A fault that may pass, or lie in one input. Many in a row mean that the server is of no use."""
        with self._lock:
            self._failures += 1
            return (WriterError if self._failures < _MOST_FAILURES_IN_A_ROW else WriterUnavailableError)(
                message
            )

    def _count(self, completion: dict[str, Any]) -> int:
        usage = completion.get("usage") or {}
        read, written = (int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens"))
        cached = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
        with self._lock:
            self.usage.update(requests=1, prompt_tokens=read, cached_tokens=cached, completion_tokens=written)
            self._failures = 0
        return read

    def _sign(self, request: httpx2.Request) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _quoted(self, text: str) -> str:
        return shorten(" ".join((text.replace(self._key, "[key]") if self._key else text).split()), 300)


def _host_and_name(address: str) -> tuple[str, str]:
    try:
        url = httpx2.URL(address)
        is_valid = url.scheme in ("http", "https") and url.host and urlsplit(address).port != 0
    except (httpx2.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise InputError("a chat server's address looks like http://localhost:8080/v1")
    if url.userinfo:
        raise InputError(f"a chat server's address can't hold a password: put the key in {KEY_VARIABLE}")
    return url.host, str(url.copy_with(query=None))


def _fields(grammar: str | None, is_sampled: bool, limit: int, unwanted: set[str]) -> dict[str, Any]:
    # OpenAI's reasoning models take only the newer name, and Ollama only the older.
    fields: dict[str, Any] = {"max_completion_tokens" if "max_tokens" in unwanted else "max_tokens": limit}
    fields |= {"temperature": 0.7} if is_sampled else {"temperature": 0, "logprobs": True, "top_logprobs": 1}
    if grammar:
        # For llama.cpp and for vLLM, each of which ignores the other's.
        fields |= {"grammar": grammar, "structured_outputs": {"grammar": grammar}}
    return {name: value for name, value in fields.items() if name not in unwanted}


def _reply_of(choice: dict[str, Any]) -> Reply:
    message = choice["message"]
    content = message.get("content") or ""
    text = "".join(part.get("text", "") for part in content) if isinstance(content, list) else content
    if not text.strip() and (message.get("reasoning_content") or message.get("reasoning")):
        text = "<think>"
    tokens = [
        (bytes(each.get("bytes") or each["token"].encode()), float(each["logprob"]))
        for each in (choice.get("logprobs") or {}).get("content") or ()
    ]
    return Reply(text, tokens, choice.get("finish_reason") == "length")
