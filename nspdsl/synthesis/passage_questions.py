"""Questions with known programs about any passage, worded from the text around its figures."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations, zip_longest
from typing import NamedTuple

from nspdsl.data.qa import QaExample
from nspdsl.features.v1.figures import SizedTag, figures_of
from nspdsl.features.v1.terms import YEAR
from nspdsl.language import Literal, run, unparse
from nspdsl.questions.answers import Answer
from nspdsl.questions.formatting import answer_text
from nspdsl.search.plays import play_questions
from nspdsl.tagging import prepare
from nspdsl.text.words import content_words, sentences
from nspdsl.values import Date, Null

_NOUN = re.compile(
    r" (?:[A-Za-z-]+ )??(?:[a-z]*men|people|children|women|cavalry|infantry|[a-z]{3,}[^siu\W]s)\b"
)
_SHARE = re.compile(
    r" (?:were |was |of )?(?:from )?([A-Za-z][\w -]{2,40}?)(?=[,.;]| and | or (?!more|fewer|less))"
)
_CLAUSE_END = re.compile(r"[,;:()]|\.$| (?:and|but|which|when|while|who|after|before|until)\b")
_WHEN = re.compile(r"(?:\b(?:in|on|by|of) )?(?:the )?$", re.IGNORECASE)
_EVENT_WORDS = range(4, 13)
_MOST_PAIRS = 40

# Each kind of question has its wordings, and its program over the figures a and b.
_AMOUNTS = [
    (
        ("How many more {a} than {b} were there?", "How many fewer {b} were there compared to {a}?"),
        "diff({a},{b})",
    ),
    (
        ("How many {a} and {b} were there in total?", "How many {b} and {a} were there combined?"),
        "add({a},{b})",
    ),
    (("Were there more {x} or {y}?", "Which were there more of, {x} or {y}?"), "argmax({pairs})"),
    (("Were there fewer {x} or {y}?", "Which was the smaller number: {x} or {y}?"), "argmin({pairs})"),
]
_SHARES = [
    (("How many percent were not {a}?", "How many in percent weren't {a}?"), "diff(100,{a})"),
    (
        ("How many more percent were {a} than {b}?", "How many percentage points lower was {b} than {a}?"),
        "diff({a},{b})",
    ),
    (
        ("How many percent were either {a} or {b}?", "How many percent were {b} and {a} together?"),
        "add({a},{b})",
    ),
    (("Which group is larger: {x} or {y}?",), "argmax({pairs})"),
    (("Which group is smaller: {x} or {y}?",), "argmin({pairs})"),
]
_EVENTS = [
    (
        (
            "How many years after {b} was it that {a}?",
            "How many years passed between when {x} and when {y}?",
            "How many years before {a} was it that {b}?",
        ),
        "diff(year({a}),year({b}))",
    ),
    (("Which happened first, {x} or {y}?", "What happened earlier: {x} or {y}?"), "argmin({pairs})"),
    (("Which happened later, {x} or {y}?", "What happened second: {x} or {y}?"), "argmax({pairs})"),
]


class _Named(NamedTuple):
    figure: SizedTag
    name: str


def questions_about(passage: str, most: int, rng: random.Random) -> list[QaExample]:
    """The kinds of question take turns, so that the commonest kind of figure doesn't fill the list."""
    prepared = prepare(passage=passage)
    figures = figures_of(prepared)
    kinds = [
        _paired(_amounts(passage, figures), _AMOUNTS, rng),
        _paired(_shares(passage, figures), _SHARES, rng),
        _paired(_events(passage, figures), _EVENTS, rng),
        list(play_questions(passage, figures)),
    ]
    examples: dict[str, QaExample] = {}
    for question, program in filter(None, sum(zip_longest(*(rng.sample(k, len(k)) for k in kinds)), ())):
        value = run(program, prepared)
        if len(examples) < most and not isinstance(value, Null) and value != 0:
            answer = Answer.read(answer_text(value, question))
            assert answer is not None
            examples[question] = QaExample(passage, question, answer, (program,))
    return list(examples.values())


def _paired(
    named: list[_Named], forms: Sequence[tuple[tuple[str, ...], str]], rng: random.Random
) -> list[tuple[str, str]]:
    uses = Counter(each.name.lower() for each in named)
    clear = [each for each in named if uses[each.name.lower()] == 1][:_MOST_PAIRS]
    made = []
    for a, b in permutations(clear, 2):
        if a.figure.size > b.figure.size and a.figure.kind == b.figure.kind:
            (wordings, program), (x, y) = rng.choice(forms), rng.sample([a, b], 2)
            pairs = ",".join(
                f"kv({unparse(Literal(each.name))},{_comparable(each, a, b)})" for each in (x, y)
            )
            question = rng.choice(wordings).format(a=a.name, b=b.name, x=x.name, y=y.name)
            made.append((question, program.format(a=a.figure.tag.symbol, b=b.figure.tag.symbol, pairs=pairs)))
    return made


def _comparable(named: _Named, *both: _Named) -> str:
    is_mixed = len({each.figure.tag.type for each in both}) > 1
    return f"year({named.figure.tag.symbol})" if is_mixed else named.figure.tag.symbol


def _amounts(passage: str, figures: list[SizedTag]) -> list[_Named]:
    found = (
        (each, _NOUN.match(passage, each.tag.end)) for each in figures if not each.kind and each.size > 2
    )
    return [
        _Named(figure, noun[0].strip())
        for figure, noun in found
        if noun and len(content_words(noun[0])) == len(noun[0].split())
    ]


def _shares(passage: str, figures: list[SizedTag]) -> list[_Named]:
    found = ((each, _SHARE.match(passage, each.tag.end)) for each in figures if each.kind == "percent")
    return [
        _Named(figure, label[1])
        for figure, label in found
        if label and len(label[1].split()) <= 3 and content_words(label[1].split()[0]) and figure.size < 100
    ]


def _events(passage: str, figures: list[SizedTag]) -> list[_Named]:
    """The clause after a sentence's opening date, or the opening clause that a date closes."""
    named = []
    for start, end in sentences(passage):
        dated = [each for each in figures if each.kind == YEAR and start <= each.tag.start < end]
        if len(dated) != 1 or (isinstance(date := dated[0].tag.value, Date) and date.year is None):
            continue
        before = _WHEN.sub("", passage[start : dated[0].tag.start]).strip()
        after = passage[dated[0].tag.end : end].lstrip(", ")
        clause = _CLAUSE_END.split(after)[0] if not before else "" if _CLAUSE_END.search(before) else before
        if len(clause.split()) in _EVENT_WORDS and not any(map(str.isdigit, clause)):
            named.append(
                _Named(dated[0], re.sub(r"^(?:The|An?)\b", lambda word: word[0].lower(), clause.strip()))
            )
    return named
