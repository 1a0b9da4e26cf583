"""Programs for questions that offer a choice, such as "Which came first, the siege or the treaty?"."""

import re
from collections.abc import Iterator
from itertools import product

from nspdsl.features.v1.terms import ORDINAL, SCORE, YEAR, TermIndex
from nspdsl.language import Literal, Node, Symbol, run, unparse
from nspdsl.language.rewriting import call
from nspdsl.questions.answers import Answer
from nspdsl.search.goal import Found
from nspdsl.text.f1 import score
from nspdsl.values import Type

_OFFERS = [
    re.compile(r"[:,;?] *(?:the )?(?P<one>[^:;?]+?),? or (?:the )?(?P<other>[^?]+?)[?. ]*$"),
    re.compile(r"\b(?:more|fewer|less) (?P<one>.+?) or (?P<other>.+?)(?: (?:in|at|on|by|during) .*)?[?. ]*$"),
]
_ORDERS = {
    ("argmin", True): r"first|earlie\w+|before|older|oldest",
    ("argmax", True): r"last|later|latest|second|after|recent\w*",
    ("argmin", False): r"smalle\w+|fewe\w+|less|least|lowe\w+|shorte\w+|cheape\w+",
    ("argmax", False): r"large\w+|more|most|highe\w+|longe\w+|bigge\w+|greate\w+",
}
_OF_LENGTH = re.compile(r"\b(?:long|short|far|yard)", re.IGNORECASE)
_MOST_FOR_AN_OPTION = 3
_LEAST_NEARNESS = 0.15


def choices(context: TermIndex, answer: Answer) -> Iterator[Found]:
    """Each option with the figures nearest to its words, where they pick the one most like the answer."""
    offer = next(filter(None, (pattern.search(context.question) for pattern in _OFFERS)), None)
    if offer is None:
        return
    options = [offer[each].strip('"“”«»') for each in ("one", "other")]
    right = max(options, key=lambda option: score([option], answer.spans))
    words = [context.words_of(option) for option in options]
    shared = [word for word in context.asked if not any(word in each for each in words)]
    own = [[word for word in one if word not in other] for one, other in (words, words[::-1])]
    for (function, of_time), cue in _ORDERS.items():
        if re.search(rf"\b(?:{cue})\b", context.question[: offer.start("one")], re.IGNORECASE):
            figures = [_figures(context, each, shared, of_time) for each in own]
            for (one, unit, fit), (other, other_unit, other_fit) in product(*figures):
                if of_time and unit != other_unit:
                    one, other = call("year", one), call("year", other)
                if of_time or unit == other_unit:
                    pairs = (
                        call("kv", Literal(label), node)
                        for label, node in zip(options, (one, other), strict=True)
                    )
                    program = call(function, *pairs)
                    if run(unparse(program), context.prepared) == right:
                        yield Found(program, fit + other_fit)


def _figures(
    context: TermIndex, words: list[str], shared: list[str], of_time: bool
) -> list[tuple[Node, str | None, float]]:
    units = {term.node: term.unit for term in context.terms}
    # "More touchdowns" asks for a count, which their yards don't give.
    unfit = {ORDINAL, SCORE} | (set() if _OF_LENGTH.search(context.question) else {"yard"})
    figures: list[tuple[Node, str | None, float]] = []
    for tag in context.prepared.tags:
        node = Symbol(tag.symbol)
        unit = "date" if tag.type is Type.DATE else units.get(node, ORDINAL)
        # The 18 of "18 to 24" names an option, and doesn't measure it.
        is_label = not of_time and tag.text in words
        if (
            tag.symbol[0] == "N"
            and unit not in unfit
            and (unit in ("date", YEAR)) == of_time
            and not is_label
        ):
            near, around = (context.nearness(tag.start, tag.end, each).values() for each in (words, shared))
            if (nearness := sum(near) / max(len(near), 1)) >= _LEAST_NEARNESS:
                figures.append((node, unit, nearness + 0.1 * sum(around)))
    return sorted(figures, key=lambda figure: -figure[2])[:_MOST_FOR_AN_OPTION]
