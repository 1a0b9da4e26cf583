"""The user's own chat model, as a `ProgramWriter`."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING, Final, TypeAlias, cast

from nspdsl.decoding import export_grammar
from nspdsl.errors import InputError, WriterError, WriterUnavailableError
from nspdsl.extras import require_extra
from nspdsl.language import Language
from nspdsl.printing import shorten
from nspdsl.tagging import Prepared
from nspdsl.writers import prompt
from nspdsl.writers.faults import OUTCOMES, Outcomes
from nspdsl.writers.prompt import Message
from nspdsl.writers.protocol import Draft, Drafts, ProgramWriter
from nspdsl.writers.replies import Reply, fault_of, program_in, with_exact_quotes

if TYPE_CHECKING:
    from nspdsl.writers.client import ChatClient

Chat: TypeAlias = Callable[[list[Message]], str]

PASSAGE_TOKENS: Final = 4000
_LEAST_PASSAGE_TOKENS: Final = 50
_SERVER_REQUESTS: Final = 4


class ChatWriter:
    """Has a chat model write the programs: a server at an address, or any function from messages to text.

    With several `samples`, their agreement is the score. `max_requests` run at once: by default 4 for a
    server, and 1 for a function. `passage_tokens` is how much of a passage a request holds.
    """

    def __init__(
        self,
        server: str | Chat,
        model: str | None = None,
        *,
        language: Language | None = None,
        samples: int = 1,
        max_requests: int | None = None,
        timeout: float = 120,
        passage_tokens: int = PASSAGE_TOKENS,
        grammar: bool = True,
    ) -> None:
        if max_requests is None:
            max_requests = 1 if callable(server) else _SERVER_REQUESTS
        for name, value, least in (
            ("samples", samples, 1),
            ("max_requests", max_requests, 1),
            ("passage_tokens", passage_tokens, _LEAST_PASSAGE_TOKENS),
        ):
            if not (isinstance(value, int) and value >= least):
                raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
        if not (isinstance(timeout, int | float) and 0 < timeout <= 86_400):
            raise InputError(f"the timeout must be seconds, over 0 and up to a day, not {timeout!r}")
        self.language, self.max_tokens = language or Language(), passage_tokens
        self._samples, self.max_requests = samples, max_requests
        self._sends_grammar = grammar and not callable(server)
        self._client: ChatClient | _Function
        if callable(server):
            self._client = _Function(server)
            return
        if not (isinstance(server, str) and isinstance(model, str) and model):
            raise InputError("a ChatWriter takes an address with the name of a model, or a function")
        require_extra("llm", ("openai",))
        from nspdsl.writers import client

        self._client = client.ChatClient(server, model, timeout, max_requests)

    @property
    def usage(self) -> Counter[str]:
        """The requests and tokens so far. A function has none."""
        return self._client.usage

    def count_tokens(self, text: str) -> int:
        return prompt.estimate_tokens(text)

    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        """Raises WriterError if an input gets no reply."""
        outcomes = OUTCOMES.get({})
        keys: list[Hashable] = [(self, each.text, *each.bindings.values()) for each in inputs]
        new = {key: each for key, each in zip(keys, inputs, strict=True) if key not in outcomes}
        self._request(new, outcomes)
        written = []
        for key in keys:
            if isinstance(outcome := outcomes[key], WriterError):
                raise outcome
            written.append(outcome)
        return written

    def _request(self, inputs: dict[Hashable, Prepared], outcomes: Outcomes) -> None:
        """Each outcome is kept as it comes, in case of an interrupt."""
        stops: list[WriterError] = []

        def request(key: Hashable) -> None:
            try:
                outcomes[key] = stops[0] if stops else self._drafts(inputs[key])
            except WriterError as error:
                if isinstance(error, WriterUnavailableError):
                    stops.append(error)
                outcomes[key] = error

        if (threads := min(self.max_requests, len(inputs))) <= 1:
            for key in inputs:
                request(key)
            return
        # Unlike an executor's, these threads don't hold up the exit after an interrupt.
        with ThreadPool(threads) as pool:
            pool.map(request, inputs, chunksize=1)

    def _drafts(self, prepared: Prepared) -> Drafts:
        messages, grammar = prompt.messages_for(prepared, self.language), None
        if self._sends_grammar:
            grammar = export_grammar(
                prompt.in_scope(prepared),
                format="gbnf",
                result_type=prompt.result_type(prepared),
                language=self.language,
                quotes="any",
            )
        sampled = [self._program(prepared, messages, grammar) for _ in range(self._samples)]
        if self._samples > 1:
            counts = Counter(program for program, _ in sampled)
            return drafts_of({program: count / self._samples for program, count in counts.items()})
        [(program, probability)] = sampled
        return drafts_of({program: 1.0 if probability is None else probability}, probability is not None)

    def _program(
        self, prepared: Prepared, messages: list[Message], grammar: str | None
    ) -> tuple[str, float | None]:
        """With its probability, if known. An invalid one is sent back once, and after that is left blank."""
        scope, wanted = prompt.in_scope(prepared), prompt.result_type(prepared)
        for _ in range(2):
            reply = self._client.reply(messages, grammar, self._samples > 1)
            written = program_in(reply.text)
            program = with_exact_quotes(written, scope)
            fault = "it was cut off" if reply.is_cut_off else fault_of(program, scope, wanted, self.language)
            if fault is None:
                return program, reply.probability(written)
            messages = prompt.with_correction(messages, shorten(program, 300), fault)
        return "", reply.probability(written)


def drafts_of(probabilities: dict[str, float], has_probabilities: bool = True) -> Drafts:
    drafts = tuple(Draft(program, each) for program, each in probabilities.items() if program != "NULL")
    return Drafts(probabilities.get("NULL", 0.0), drafts, has_probabilities)


class _Function:
    def __init__(self, chat: Chat) -> None:
        self._chat, self.usage = chat, Counter[str]()

    def reply(self, messages: list[Message], *_: object) -> Reply:
        # A copy, since a function may well append its reply.
        text = self._chat([dict(message) for message in messages])
        if not isinstance(text, str):
            raise WriterError(f"the writer's function must return text, not {type(text).__name__}")
        return Reply(text)


def as_writer(writer: ProgramWriter | Chat | None, language: Language | None = None) -> ProgramWriter | None:
    """A function from messages to text becomes a `ChatWriter`."""
    if writer is None or hasattr(writer, "write"):
        return cast("ProgramWriter | None", writer)
    if not callable(writer):
        raise InputError(f"the writer must be a ChatWriter or a function, not {type(writer).__name__}")
    return ChatWriter(writer, language=language)
