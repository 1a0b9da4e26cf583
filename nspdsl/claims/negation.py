"""Whether a claim denies a figure that its source doesn't."""

import re
from typing import Final

from nspdsl.language import Node
from nspdsl.language.rewriting import symbols_in
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.qualifiers import qualifier_start

_NEGATION: Final = re.compile(
    r"\b(?:not|never|no|none|nobody|nothing|neither|nor|cannot|without|unable|fail(?:s|ed)? to)\b(?!-)"
    r"|n['’]t\b",
    re.IGNORECASE,
)
_CLAUSE_BREAK: Final = re.compile(
    r"[.;:!?,] | (?:and|but|because|while|who|which|that|as|if|when|after|with"
    r"|since|until|before|despite|of the|for) "
)
# A denial from further back is of something else: "those who fail to disclose it risk a €40,000 fine".
_REACH_OF_NEGATION: Final = 5
# "Without reaching 3 goals" denies the figure, and "the price without shipping is $20" doesn't.
_OF_ANOTHER_THING: Final = re.compile(
    r"\bwithout(?!(?: ever| even)?(?: \w+ing)?(?: an?| the)?\Z)", re.IGNORECASE
)


def is_denied(figure: Tag, quantity: Node, prepared: Prepared) -> bool:
    return _is_negated(figure, prepared.sources[1]) and not _is_negated_too(quantity, prepared)


def _is_negated(tag: Tag, source: str) -> bool:
    start = qualifier_start(source, tag.start)
    clause = _CLAUSE_BREAK.split(source[max(start - 60, 0) : start])[-1]
    near = " ".join(clause.split()[-_REACH_OF_NEGATION:])
    return _NEGATION.search(_OF_ANOTHER_THING.sub("", near)) is not None


def _is_negated_too(quantity: Node, prepared: Prepared) -> bool:
    """Whether the claim may only repeat a denial of the premise's."""
    tags = filter(None, (prepared.tag_of(symbol) for symbol in symbols_in(quantity) if symbol[0] == "M"))
    premise = prepared.sources[0]
    # The "no" of "no more than 20" is in the figure's qualifier already.
    return any(
        _NEGATION.search(premise, max(tag.start - 150, 0), qualifier_start(premise, tag.start))
        or _NEGATION.search(premise, tag.start, tag.end + 80)
        for tag in tags
    )
