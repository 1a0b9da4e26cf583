"""Sentences with figures from RAGTruth's summaries: sound, marked by people, and with a figure swapped.

A figure here is a run of digits, so that the sets don't depend on the tagger that they test.
"""

import random
import re
from dataclasses import replace
from pathlib import Path

from nspdsl.claims.labels import Label
from nspdsl.data.nli import NliExample, read_nli

NUMERAL = re.compile(r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?(?![.,]?\d)")
LIST_NUMBER = re.compile(r"\W*\d{1,2}[.)](?:\s|\Z)")
# As in "Here is a summary in 104 words", which claims nothing about the source.
OWN_LENGTH = re.compile(r"\b\d+[ -]words?\b")


def numerals_in(sentence: str) -> list[re.Match[str]]:
    numbering = LIST_NUMBER.match(sentence)
    return (
        []
        if OWN_LENGTH.search(sentence)
        else [*NUMERAL.finditer(sentence, numbering.end() if numbering else 0)]
    )


def swapped(row: NliExample, rng: random.Random) -> NliExample | None:
    """One figure gives way to the source's nearest in length, of those that the sentence lacks."""
    stated = numerals_in(row.hypothesis)
    values = {each[0].replace(",", "") for each in stated}
    others = sorted({each for each in NUMERAL.findall(row.premise) if each.replace(",", "") not in values})
    if not others:
        return None
    rng.shuffle(others)
    old = rng.choice(stated)
    new = min(others, key=lambda each: abs(len(each) - len(old[0])))
    sentence = row.hypothesis[: old.start()] + new + row.hypothesis[old.end() :]
    return replace(
        row, hypothesis=sentence, label=Label.CONTRADICTION, marked=[[old.start(), old.start() + len(new)]]
    )


def summary_sets(path: Path, seed: int = 0) -> dict[str, list[NliExample]]:
    rng, rows = random.Random(seed), [row for row in read_nli(path) if numerals_in(row.hypothesis)]
    sound = [row for row in rows if row.label is Label.ENTAILMENT]
    marked = [
        row
        for row in rows
        if any(
            start < each.end() and each.start() < end
            for start, end in row.marked or ()
            for each in numerals_in(row.hypothesis)
        )
    ]
    return {
        "sound": sound,
        "swapped": [*filter(None, (swapped(row, rng) for row in sound))],
        "marked": marked,
    }
