"""Turns raw texts into a model's input and the bindings that its programs run on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from nspdsl.errors import InputError
from nspdsl.tagging.supplied import read_supplied_tags
from nspdsl.tagging.tags import Tag, check_length, tag
from nspdsl.values import Value

_STRAY_MARKER: Final = re.compile(r"@(?=[MNQ]\d)")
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
        found = {prefix: tag(source, prefix) for prefix, source in sources.items()}
    else:
        found = read_supplied_tags(tags, sources)
    return assemble(sources, found)


def assemble(sources: Mapping[str, str], found: Mapping[str, Sequence[Tag]]) -> Prepared:
    """The input made of texts and their tags, both keyed by the letter of their symbols."""
    every_tag = tuple(each for prefix in sources for each in found[prefix])
    return Prepared(
        text="\n".join(mark(source, found[prefix]) for prefix, source in sources.items()),
        bindings={each.symbol: each.value for each in every_tag},
        tags=every_tag,
        sources=tuple(sources.values()),
        prefixes=tuple(sources),
    )


def mark(text: str, tags: Iterable[Tag]) -> str:
    """The text with "@SYMBOL" after each tag.

    A marker that the text already holds gets a full-width "＠", so that it can't pass for a real one.
    """
    text = _STRAY_MARKER.sub("＠", text)
    pieces, position = [], 0
    for each in sorted(tags, key=lambda each: each.end):
        # A digit straight after the marker would read as part of its symbol.
        gap = " " if text[each.end : each.end + 1].isdecimal() else ""
        pieces.append(f"{text[position : each.end]}@{each.symbol}{gap}")
        position = each.end
    return "".join(pieces) + text[position:]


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
