"""Claims on the bundled documents, each as it is and with one figure wrong as models get them wrong."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Final

from nspdsl.claims.comparison import compare
from nspdsl.claims.gaps import Gap, gaps_in
from nspdsl.claims.labels import Label, Status
from nspdsl.data.nli import NliExample
from nspdsl.language import Call, Node, NullWord, Symbol, run, unparse
from nspdsl.language.rewriting import call, rename, symbols_in
from nspdsl.search.nli_supervision import signed
from nspdsl.synthesis.written import WrittenDocument
from nspdsl.tagging import Prepared, Tag, prepare
from nspdsl.tagging.directions import OPPOSITES, direction_word
from nspdsl.tagging.years import is_bare_year
from nspdsl.text.words import Span

_DIGITS: Final = re.compile(r"\d+(?:,\d{3})*(?:\.(\d+))?")
_OTHER_OPERATIONS: Final = {
    "add": "diff",
    "diff": "add",
    "avg": "add",
    "growth": "percent",
    "percent": "growth",
    "mul": "add",
    "max": "min",
    "min": "max",
}
_OTHER_SCALES: Final = {"million": "billion", "billion": "million", "thousand": "million"}
_ATTEMPTS: Final = 12
_PERIODS_SHARE: Final = 0.25

_Edit = tuple[int, int, str]


def document_claims(documents: Iterable[WrittenDocument], rng: random.Random) -> Iterator[NliExample]:
    for prepared, programs in (claim for document in documents for claim in document.claims()):
        premise, hypothesis = prepared.sources
        # A supposition, as in "three tickets would cost $36", needs no support.
        used = {symbol for program in programs.values() for symbol in symbols_in(program)}
        lacking = [
            gap.figure for gap, own in programs.items() if own == NullWord() and gap.figure.symbol not in used
        ]
        if lacking:
            yield NliExample(
                premise, hypothesis, Label.NEUTRAL, marked=[[tag.start, tag.end] for tag in lacking]
            )
        elif programs:
            yield NliExample(premise, hypothesis, Label.ENTAILMENT)
            attempts = (_wrong_claim(prepared, programs, rng) for _ in range(_ATTEMPTS))
            yield from filter(None, [next(filter(None, attempts), None)])


def _wrong_claim(prepared: Prepared, programs: dict[Gap, Node], rng: random.Random) -> NliExample | None:
    gap, program = rng.choice(list(programs.items()))
    if program == NullWord() or (gap.is_period and rng.random() > _PERIODS_SHARE):
        return None
    [mistake] = rng.choices(list(_MISTAKES), list(_MISTAKES.values()))
    if (edit := mistake(gap, program, prepared, rng)) is None:
        return None
    (start, end, text), (premise, claim) = edit, prepared.sources
    wrong = prepare(premise=premise, hypothesis=claim[:start] + text + claim[end:])
    gaps, before = (gaps_in(each.documents[1], Span(0, len(each.sources[1]))) for each in (wrong, prepared))
    if len(gaps) != len(before):
        return None
    changed = gaps[before.index(gap)]
    if compare(signed(program, gap, prepared), changed, wrong).status is not Status.REFUTED:
        return None
    return NliExample(
        premise, wrong.sources[1], Label.CONTRADICTION, marked=[[changed.figure.start, changed.figure.end]]
    )


def _other_operand(gap: Gap, program: Node, prepared: Prepared, rng: random.Random) -> _Edit | None:
    """The wrong row, year or sentence."""
    premise = prepared.documents[0]
    operands = [premise.by_symbol[symbol] for symbol in symbols_in(program) if symbol[0] == "M"]
    if not operands:
        return None
    right = rng.choice(operands)

    def kind(tag: Tag) -> object:
        return tag.type, is_bare_year(tag, premise.text), tag.unit if rng.random() < 0.7 else right.unit

    alike = [tag for tag in premise.tags if kind(tag) == kind(right) and tag.value != right.value]
    near = [tag for tag in alike if right.row and (tag.row == right.row or tag.column == right.column)]
    if not alike:
        return None
    other = rng.choice(near if near and rng.random() < 0.8 else alike)
    if isinstance(program, Symbol) and (gap.is_period or not _DIGITS.search(gap.figure.text)):
        return gap.figure.start, gap.figure.end, other.text
    names = {symbol: other.symbol if symbol == right.symbol else symbol for symbol in symbols_in(program)}
    return _restated(gap.figure, run(unparse(rename(program, names)), prepared))


def _other_operation(gap: Gap, program: Node, prepared: Prepared, rng: random.Random) -> _Edit | None:
    """Or the wrong base, or a term left out."""
    if not isinstance(program, Call):
        return None
    name, terms = program.name, program.arguments
    wrong = rng.choice(
        [
            call(_OTHER_OPERATIONS.get(name, name), *terms),
            call(name, *terms[::-1]),
            call(name, *terms[1:] or terms),
            terms[0],
        ]
    )
    return _restated(gap.figure, run(unparse(wrong), prepared))


def _other_scale(gap: Gap, *_: object) -> _Edit | None:
    figure = gap.figure
    word = next((word for word in _OTHER_SCALES if word in figure.text), None)
    return (figure.start, figure.end, figure.text.replace(word, _OTHER_SCALES[word])) if word else None


def _other_direction(gap: Gap, _: Node, prepared: Prepared, __: random.Random) -> _Edit | None:
    claim = prepared.sources[1]
    place = direction_word(gap.figure, claim)
    return place and (*place, OPPOSITES[claim[slice(*place)].lower()])


def _slipped_digit(gap: Gap, _: Node, __: Prepared, rng: random.Random) -> _Edit | None:
    figure = gap.figure
    places = [figure.start + at for at, each in enumerate(figure.text) if each.isdecimal()]
    at = rng.choice(places[-1:] if gap.is_period else places[:3]) if places else None
    return None if at is None else (at, at + 1, str(rng.randint(1, 9)))


def _restated(figure: Tag, value: object) -> _Edit | None:
    """The value in the figure's own scale and precision."""
    digits = _DIGITS.search(figure.text)
    if not (
        digits
        and isinstance(value, int | Fraction)
        and isinstance(figure.value, int | Fraction)
        and figure.value
    ):
        return None
    size = float(abs(Fraction(value) / figure.value) * Fraction(digits[0].replace(",", "")))
    text = f"{size:,.{len(digits[1] or '')}f}"
    return (
        (figure.start + digits.start(), figure.start + digits.end(), text)
        if size >= 0.1 and len(text) <= len(digits[0]) + 2
        else None
    )


# Each with how often it is tried.
_MISTAKES: Final[dict[Callable[[Gap, Node, Prepared, random.Random], _Edit | None], float]] = {
    _other_operand: 6,
    _other_operation: 3,
    _other_scale: 0.6,
    _other_direction: 1.5,
    _slipped_digit: 2,
}
