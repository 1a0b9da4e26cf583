"""The program expert's answer, from a decoder's drafts."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from nspdsl.claims.rewriting import rename, symbols_in
from nspdsl.claims.units import unit_clash
from nspdsl.decoding import Drafts
from nspdsl.language import Call, Language, Literal, ProgramError, check, parse, run, unparse, walk
from nspdsl.questions.excerpts import Excerpt
from nspdsl.questions.programs import as_shown
from nspdsl.questions.response import Candidate, Expert, Slice
from nspdsl.questions.wording import answer_text
from nspdsl.tagging import Prepared, Tag
from nspdsl.values import Null, type_of

_IMPLAUSIBLE = 0.1


def program_candidate(excerpt: Excerpt, drafts: Drafts, language: Language | None = None) -> Candidate:
    """The best program that doesn't run to NULL. Those that give one answer pool their probability."""
    tags = {tag.symbol: tag for tag in excerpt.whole.tags}
    by_answer: dict[tuple[str, ...], Candidate] = {}
    for draft in sorted(drafts.drafts, key=lambda draft: -draft.probability):
        if found := _executed(draft.programs[0], excerpt, language):
            first = by_answer.get(found.answer, found)
            by_answer[found.answer] = replace(
                first,
                confidence=first.confidence
                + draft.probability * _plausibility(found.program or "NULL", tags),
            )
    null = Candidate(Expert.PROGRAM, (), 0.0, excerpt.evidence, program="NULL")
    return max(by_answer.values(), key=lambda each: each.confidence, default=null)


def is_invalid(program: str, prepared: Prepared, language: Language | None = None) -> bool:
    """Whether the program is malformed, ill-typed or unbound."""
    try:
        check(parse(program), {name: type_of(value) for name, value in prepared.bindings.items()}, language)
    except ProgramError:
        return True
    return False


def _plausibility(source: str, tags: Mapping[str, Tag]) -> float:
    """Less for each mark of a guess: a figure or a label twice in one call, and units that clash."""
    tree = parse(source)
    calls = (node for node in walk(tree) if isinstance(node, Call) and node.name != "mul")
    terms = (
        [
            each.arguments[0] if isinstance(each, Call) and each.name == "kv" else each
            for each in node.arguments
        ]
        for node in calls
    )
    repeats = any(len(set(each)) < len(each) for each in terms)
    return _IMPLAUSIBLE ** (repeats + (unit_clash(tree, tags) is not None))


def _executed(source: str, excerpt: Excerpt, language: Language | None) -> Candidate | None:
    whole = excerpt.whole
    tree = rename(parse(source), {symbol: tag.symbol for symbol, tag in excerpt.tags.items()})
    quotes = [node.value for node in walk(tree) if isinstance(node, Literal) and isinstance(node.value, str)]
    # A program of literals alone is a guess, and a quote may run across a gap in the excerpt.
    if (
        isinstance(tree, Literal)
        or not (quotes or symbols_in(tree))
        or not all(_slice(q, whole) for q in quotes)
    ):
        return None
    tree = as_shown(tree, whole, language)
    value = run(unparse(tree), whole, language=language)
    if isinstance(value, Null) or not (text := answer_text(value, whole.sources[1]).strip()):
        return None
    place = _slice(text, whole) if isinstance(value, str) else None
    return Candidate(
        Expert.PROGRAM,
        (text,),
        0.0,
        excerpt.evidence,
        value=value,
        offsets=(place,) if place else (),
        program=unparse(tree),
        bindings={symbol: whole.bindings[symbol] for symbol in symbols_in(tree)},
    )


def _slice(text: str, prepared: Prepared) -> Slice | None:
    """Where the text stands, as whole words if it does anywhere."""
    patterns = rf"(?<!\w){re.escape(text)}(?!\w)", re.escape(text)
    for pattern, (name, source) in product(
        patterns, zip(("question", "passage"), prepared.sources[::-1], strict=True)
    ):
        if found := re.search(pattern, source):
            return Slice(name, *found.span())
    return None
