"""Turns raw texts into a model's input and the bindings that its programs run on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Final

from nspdsl.errors import InputError
from nspdsl.tagging.document import Document, tagged
from nspdsl.tagging.supplied import read_supplied_tags
from nspdsl.tagging.tags import Tag, check_length
from nspdsl.values import Value

_PREFIXES: Final = {("passage",): "N", ("passage", "question"): "NQ", ("premise", "hypothesis"): "MN"}


@dataclass(frozen=True, slots=True)
class Prepared:
    """Marked text for a model. Each tag's offsets point into its own text in `sources`.

    `prefixes` has the letter of each source's symbols.
    """

    text: str
    bindings: dict[str, Value]
    tags: tuple[Tag, ...]
    sources: tuple[str, ...]
    prefixes: tuple[str, ...]
    documents: tuple[Document, ...] = field(default=(), repr=False, compare=False)

    def tag_of(self, symbol: str) -> Tag | None:
        return next(filter(None, (document.by_symbol.get(symbol) for document in self.documents)), None)


def prepare(
    *,
    passage: str | None = None,
    question: str | None = None,
    premise: str | None = None,
    hypothesis: str | None = None,
    tags: Sequence[Mapping[str, object]] | None = None,
) -> Prepared:
    """Tags a passage (N) and an optional question (Q), or a premise (M) and a hypothesis (N).

    `tags` replaces the tagger with saved ones, each with `symbol`, `start`, `end` and `value`.
    """
    sources = _sources_by_prefix(passage, question, premise, hypothesis)
    if tags is None:
        return assemble({prefix: tagged(source, prefix) for prefix, source in sources.items()})
    found = read_supplied_tags(tags, sources)
    return assemble({prefix: Document(source, tuple(found[prefix])) for prefix, source in sources.items()})


def assemble(documents: Mapping[str, Document]) -> Prepared:
    """The input made of tagged texts, keyed by the letter of their symbols."""
    own = tuple(documents.values())
    return Prepared(
        text="\n".join(document.marked for document in own),
        bindings=reduce(or_, (document.bindings for document in own), {}),
        tags=sum((document.tags for document in own), ()),
        sources=tuple(document.text for document in own),
        prefixes=tuple(documents),
        documents=own,
    )


def _sources_by_prefix(
    passage: str | None, question: str | None, premise: str | None, hypothesis: str | None
) -> dict[str, str]:
    named = {"passage": passage, "question": question, "premise": premise, "hypothesis": hypothesis}
    given = {name: text for name, text in named.items() if text is not None}
    prefixes = _PREFIXES.get(tuple(given))
    if prefixes is None:
        raise InputError(
            "give a passage with an optional question, or a premise with a hypothesis; "
            f"got {' and '.join(given) or 'no text'}"
        )
    for name, text in given.items():
        if not isinstance(text, str):
            raise InputError(f"the {name} must be text, not {type(text).__name__}")
        check_length(text)
    return dict(zip(prefixes, given.values(), strict=True))
