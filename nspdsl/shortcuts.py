"""`nspdsl.ask` and `nspdsl.verify`: one call, over models that are loaded once."""

from __future__ import annotations

import copy
from collections.abc import Callable
from threading import Lock
from typing import TYPE_CHECKING, Any, Final

from nspdsl.language import Language
from nspdsl.loading import load_answerer, load_verifier
from nspdsl.writers import ProgramWriter
from nspdsl.writers.chat import Chat, as_writer
from nspdsl.writers.choice import MIN_SCORE, checked_score

if TYPE_CHECKING:
    from nspdsl.claims.verdict import Verdict
    from nspdsl.questions.response import Response

# By the function that loads it, and by whether it has its own decoder.
_LOADED: Final[dict[tuple[object, bool], Any]] = {}
_LOADING: Final = Lock()


def ask(
    passage: str, question: str, *, writer: ProgramWriter | Chat | None = None, min_score: float = MIN_SCORE
) -> Response:
    """The answer of the shipped model, or of a `writer`, which may be any function from messages to text."""
    response: Response = _predict(load_answerer, writer, checked_score(min_score), passage, question)
    return response


def verify(
    premise: str,
    hypothesis: str,
    *,
    writer: ProgramWriter | Chat | None = None,
    min_score: float | None = None,
) -> Verdict:
    """The verdict of the shipped model, or of a `writer`, as for `ask`."""
    min_score = None if min_score is None else checked_score(min_score)
    verdict: Verdict = _predict(load_verifier, writer, min_score, premise, hypothesis)
    return verdict


def _predict(load: Callable[..., Any], writer: Any, min_score: float | None, *texts: str) -> Any:
    writer = as_writer(writer)
    with _LOADING:
        if (key := (load, writer is None)) not in _LOADED:
            _LOADED[key] = load(writer)
    # The copy shares the networks, so a new writer loads nothing.
    pipeline = copy.copy(_LOADED[key])
    pipeline.min_score = min_score
    if writer is not None:
        pipeline.writer, pipeline.language = writer, getattr(writer, "language", None) or Language()
    result = pipeline.predict(*texts)
    # A network that was loaded on first use is kept.
    for name, value in vars(pipeline).items():
        vars(_LOADED[key]).setdefault(name, value)
    return result
