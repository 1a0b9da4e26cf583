"""One question's programs: those supplied if they give its answer, or else the best that a search finds."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from nspdsl.data.qa import QaExample
from nspdsl.errors import LimitError
from nspdsl.language import Call, Language, Literal, Node, NullWord, Symbol, compile, parse, run, unparse
from nspdsl.language.rewriting import call, normalise, symbols_in
from nspdsl.limits import MAX_SEARCHED_PASSAGE, MAX_SEARCHED_QUESTION
from nspdsl.printing import format_value
from nspdsl.questions.answers import Answer
from nspdsl.questions.formatting import scale_asked, step_asked
from nspdsl.questions.wording import units_asked
from nspdsl.search.arithmetic import pairs, single_terms, triples, word_problems
from nspdsl.search.cells import CellIndex, cell_choices, lists, runs
from nspdsl.search.choices import choices
from nspdsl.search.derivations import derived
from nspdsl.search.gaps import time_gaps
from nspdsl.search.goal import Found, Goal
from nspdsl.search.groups import aggregates, counts
from nspdsl.search.measures import measures
from nspdsl.search.scores import scores
from nspdsl.tagging import Prepared, Tag, read_value
from nspdsl.text.f1 import score
from nspdsl.values import Date, Null, Time, Type, Value
from nspdsl.writers.rates import as_rate

_NULL = unparse(NullWord())
# The likeliest come first, since the time may run out.
_SEARCHES = single_terms, pairs, runs, scores, counts, time_gaps, aggregates, triples, word_problems
# Below this, or this far behind the best, a program that gives the answer nearly always does so by chance.
_LEAST_SCORE = -4.0
_MOST_BEHIND = 3.0
# A choice is answered in the question's words, and the gold answer is often in the passage's.
_LEAST_F1 = 0.6
_LARGEST_FLOAT = 2**53
_SCALES = 10**3, 10**6, 10**9


class ProgramSource(StrEnum):
    SUPPLIED = "supplied"
    DERIVATION = "derivation"
    SEARCH = "search"
    NOT_NEEDED = "not needed"
    NOT_FOUND = "not found"


@dataclass(frozen=True, slots=True)
class Annotation:
    """`programs` are best first, over `tags`. `mismatches` says why any supplied program was set aside."""

    programs: tuple[str, ...]
    tags: tuple[Tag, ...]
    source: ProgramSource
    mismatches: tuple[str, ...] = ()


def annotate(
    example: QaExample, *, most: int = 10, seconds: float = 2.0, language: Language | None = None
) -> Annotation:
    """Up to `most` programs that give the answer, found within about `seconds`.

    An answer in words that no program gives gets `NULL`. A number that none gives gets no program.
    """
    deadline = time.monotonic() + seconds
    prepared, answer = example.prepare() if example.programs else searchable(example), example.answer
    if not answer.spans:
        return Annotation((_NULL,), prepared.tags, ProgramSource.NOT_NEEDED)
    faults = {program: _fault(program, prepared, answer, language) for program in example.programs}
    mismatches = tuple(filter(None, faults.values()))
    if kept := [str(compile(program, language=language)) for program, fault in faults.items() if not fault]:
        return Annotation(
            tuple(dict.fromkeys(kept))[:most], prepared.tags, ProgramSource.SUPPLIED, mismatches
        )
    _check_lengths(example)
    if example.derivation:
        programs = _from_derivation(example.derivation, prepared, answer)
        source = ProgramSource.DERIVATION if programs else ProgramSource.NOT_FOUND
        return Annotation(tuple(programs), prepared.tags, source, mismatches)
    programs = _search(prepared, answer, 1, most, deadline)
    if not programs and answer.number is not None and (scale := scale_asked(example.question)) > 1:
        programs = _search(prepared, answer, scale, most, deadline)
    if not programs and answer.number is not None and prepared.documents[0].tables:
        # An answer that is copied from a cell often leaves out the table's scale.
        copied = "-" * (answer.number < 0) + "".join(re.findall(r"[\d.]", answer.spans[0]))
        programs = _from_derivation(copied, prepared, answer)
    if programs or answer.number is not None:
        source = ProgramSource.SEARCH if programs else ProgramSource.NOT_FOUND
        return Annotation(tuple(programs), prepared.tags, source, mismatches)
    return Annotation((_NULL,), prepared.tags, ProgramSource.NOT_NEEDED, mismatches)


def _from_derivation(formula: str, prepared: Prepared, answer: Answer) -> list[str]:
    """The first that gives the answer. Failing that, one that gives it in the figures' own scale will do."""
    values = {unparse(tree): run(unparse(tree), prepared) for tree in derived(formula, prepared)}
    for scale in 1, *_SCALES, *(Fraction(1, each) for each in _SCALES):
        for program, value in values.items():
            scaled = value * scale if type(value) in (int, Fraction) and scale != 1 else value  # type: ignore[operator]
            if (scale == 1 or answer.number) and gives(scaled, answer):
                return [program]
    return []


def _search(prepared: Prepared, answer: Answer, scale: int, most: int, deadline: float) -> list[str]:
    programs: dict[str, None] = {}
    floor, units = _LEAST_SCORE, units_asked(prepared)
    for found in sorted(_candidates(prepared, answer, scale, deadline), key=lambda found: -found.score):
        if found.score < floor:
            break
        tree = as_rate(_ordered(found.program, prepared), units, prepared)
        program = unparse(tree if scale == 1 else call("div", tree, Literal(scale)))
        if program not in programs and not _fault(program, prepared, answer, None):
            programs[program] = None
            floor = max(floor, found.score - _MOST_BEHIND)
        if len(programs) == most or (programs and time.monotonic() > deadline):
            break
    return list(programs)


def _ordered(program: Node, prepared: Prepared) -> Node:
    """A sum takes the unit of its first term, so one of mixed units keeps its order."""
    units = {tag.unit for symbol in symbols_in(program) if (tag := prepared.tag_of(symbol))} - {None}
    return program if len(units) > 1 else normalise(program)


def searchable(example: QaExample) -> Prepared:
    """The tagged texts. Raises InputError for bad tags, or for texts too long to search in a bounded time."""
    _check_lengths(example)
    return example.prepare()


def _check_lengths(example: QaExample) -> None:
    for name, text, limit in (
        ("passage", example.passage, MAX_SEARCHED_PASSAGE),
        ("question", example.question, MAX_SEARCHED_QUESTION),
    ):
        if len(text) > limit:
            raise LimitError(f"the {name} has {len(text):,} characters, past the search's limit of {limit:,}")


def gives(value: Value | Null, answer: Answer, question: str = "") -> bool:
    """Whether the value is the answer: a number at the precision wanted, or much the same words."""
    if isinstance(value, Null):
        return False
    if answer.number is not None and isinstance(value, int | Fraction) and not isinstance(value, bool):
        return abs(value - answer.number) <= _step(answer, question) / 2
    if isinstance(value, bool):
        return answer.spans[0].lower().rstrip(".") in (("yes", "true") if value else ("no", "false"))
    if len(answer.spans) == 1 and not isinstance(value, str) and read_value(answer.spans[0]) == value:
        return True
    exact, f1 = score([format_value(value)], answer.spans)
    return f1 >= _LEAST_F1 if isinstance(value, str) else bool(exact)


def _step(answer: Answer, question: str) -> Fraction:
    return max(answer.step, step_asked(question) or Fraction(0))


def _fault(program: str, prepared: Prepared, answer: Answer, language: Language | None) -> str | None:
    value = run(program, prepared, language=language)
    if program.strip() == _NULL or gives(value, answer, prepared.sources[1]):
        return None
    if isinstance(value, Null):
        return f"{program} is NULL: {value.reason}"
    match parse(program):
        case Call("list", parts) if len(parts) == len(answer.spans):
            values = [run(unparse(part), prepared, language=language) for part in parts]
            golds = filter(None, map(Answer.read, answer.spans))
            if all(any(gives(each, gold) for each in values) for gold in golds):
                return None
    return f"{program} gives {format_value(value)}, not {', '.join(answer.spans)}"


def _candidates(prepared: Prepared, answer: Answer, scale: int, deadline: float) -> Iterator[Found]:
    context = CellIndex(prepared)
    is_number = answer.number is not None and abs(answer.number) <= _LARGEST_FLOAT
    number = float((answer.number or 0) * scale) if is_number else 0.0
    goal = Goal(context, number, float(_step(answer, context.question) * scale) if is_number else 0.0)
    yield from choices(context, answer)
    yield from cell_choices(goal, answer)
    yield from lists(context, answer)
    yield from measures(goal) if is_number or isinstance(read_value(answer.spans[0]), Date | Time) else ()
    for tag in prepared.tags:
        if tag.type is not Type.NUMBER and gives(tag.value, answer):
            yield Found(Symbol(tag.symbol), sum(context.nearness(tag.start, tag.end).values()))
    for search in _SEARCHES if is_number else ():
        for found in search(goal):
            yield found
            if time.monotonic() > deadline:
                return
