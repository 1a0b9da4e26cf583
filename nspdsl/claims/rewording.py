"""A claim with its figure replaced, so that a classifier judges the words and not the number."""

import re
from collections.abc import Sequence

from nspdsl.language import Call, Node, Symbol, walk
from nspdsl.language.bounds import ORDERINGS
from nspdsl.language.syntax import COMPARISONS
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.qualifiers import qualifier_start
from nspdsl.values import Type

_NO_ARITHMETIC = COMPARISONS | {"not", "&", "|"}
NEGATION = re.compile(
    r"\b(?:not|never|no|none|nobody|nothing|neither|nor|cannot|without|unable|fail(?:s|ed)? to)\b|n['’]t\b",
    re.IGNORECASE,
)
_EXACTNESS = re.compile(r"\b(?:exactly|precisely|just|only)\s+$", re.IGNORECASE)
_NOUN = re.compile(r" (?!(?:of|in|on|at|to|for|by|from|an?|per|is|are|was|were)\b)\w")


def rewording(prepared: Prepared, programs: Sequence[Node]) -> str | None:
    """The claim with the premise's own figure in it.

    None if the programs compute anything, or if swapping the figure wouldn't leave the same assertion.
    """
    calls = [node for program in programs for node in walk(program) if isinstance(node, Call)]
    if any(node.name not in _NO_ARITHMETIC for node in calls):
        return None
    pairs = [sorted(each.name for each in node.arguments if isinstance(each, Symbol)) for node in calls]
    counterparts = {pair[1]: pair[0] for pair in pairs if [name[0] for name in pair] == ["M", "N"]}
    # A range states two figures for one.
    if not counterparts or len(set(counterparts.values())) < len(counterparts):
        return None
    is_ordering = any(node.name in ORDERINGS for node in calls)
    premise, claim = prepared.sources
    tags = {tag.symbol: tag for tag in prepared.tags}
    for stated in sorted((tags[symbol] for symbol in counterparts), key=lambda tag: -tag.start):
        known = tags[counterparts[stated.symbol]]
        # "Before 2000" and "exceeded 300" are untrue of the premise's own figure.
        if is_ordering and not (known.qualifier or stated.qualifier):
            return None
        if (known.value, known.qualifier) != (stated.value, stated.qualifier):
            before = _EXACTNESS.sub("", claim[: qualifier_start(claim, stated.start)])
            claim = before + premise[qualifier_start(premise, known.start) : known.end] + claim[stated.end :]
    return None if len(NEGATION.findall(claim)) > len(NEGATION.findall(premise)) else claim


def topic(prepared: Prepared) -> str:
    """The claim without its own figures. If even that doesn't follow, it is about something else."""
    claim = prepared.sources[1]
    known = {tag.value for tag in prepared.tags if tag.symbol[0] == "M"}
    stated = [tag for tag in prepared.tags if tag.symbol[0] == "N" and tag.type is Type.NUMBER]
    for tag in reversed([tag for tag in stated if tag.value not in known] or stated[-1:]):
        before = _EXACTNESS.sub("", claim[: qualifier_start(claim, tag.start)])
        claim = before + _vague(tag, claim[tag.end :]) + claim[tag.end :]
    return claim[:1].upper() + claim[1:]


def _vague(tag: Tag, after: str) -> str:
    if tag.unit == "percent":
        return "a certain percentage"
    if not tag.text[0].isalnum():
        return "a certain amount"
    return "a number of" if _NOUN.match(after) else "a certain number"
