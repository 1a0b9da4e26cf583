"""The questions on a football game's plays that DROP asks, with their programs."""

import re
from collections import defaultdict
from collections.abc import Iterator

from nspdsl.features.v1.figures import SizedTag
from nspdsl.features.v1.football import MISSED

_PLAYS = {
    "field goal": re.compile(r"(?: \w+ ?\w*?)?? (?:field goal|FG)"),
    "touchdown pass": re.compile(r" (?:TD|touchdown) (?:pass|reception|catch|strike)"),
    "touchdown run": re.compile(r" (?:TD|touchdown) run| rushing touchdown"),
}
_UNSURE_PLAYS = re.compile(
    r"\d(?:,| and| yards? out|-? and)(?: an?)? \d|from \d+ yards|yarder|yard (?:kick|boot|try)\b|field goals"
)
_YARDS = [
    ("How many yards was the longest {}?", "max({0})"),
    ("How many yards was the shortest {}?", "min({0})"),
    ("How many yards longer was the longest {} than the shortest?", "diff(max({0}),min({0}))"),
    ("How many total yards were there from every {}?", "add({0})"),
    ("How many times was there a {} in the game?", "count({0})"),
]


def play_questions(passage: str, figures: list[SizedTag]) -> Iterator[tuple[str, str]]:
    """Only where every play is plainly worded, since one that is missed would make the answer wrong."""
    if _UNSURE_PLAYS.search(passage) or MISSED.search(passage):
        return
    plays = defaultdict(list)
    for figure in (each for each in figures if each.kind == "yard"):
        name = next((name for name, words in _PLAYS.items() if words.match(passage, figure.tag.end)), "")
        plays[name].append(figure.tag.symbol)
    for name, symbols in plays.items():
        if name and len(symbols) > 1 and (name == "field goal" or "" not in plays):
            yield from (
                (question.format(name), program.format(",".join(symbols))) for question, program in _YARDS
            )
