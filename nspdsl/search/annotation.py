"""One question's programs: those supplied if they give its answer, or else the best that a search finds."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from nspdsl.data.qa import QaExample
from nspdsl.errors import LimitError
from nspdsl.features.v1.terms import TermIndex
from nspdsl.language import Language, Literal, NullWord, Symbol, compile, run, unparse
from nspdsl.language.rewriting import call, normalise
from nspdsl.limits import MAX_SEARCHED_PASSAGE, MAX_SEARCHED_QUESTION
from nspdsl.printing import format_value
from nspdsl.questions.answers import Answer
from nspdsl.questions.formatting import scale_asked, step_asked
from nspdsl.questions.wording import units_asked
from nspdsl.search.arithmetic import pairs, single_terms, triples, word_problems
from nspdsl.search.choices import choices
from nspdsl.search.gaps import time_gaps
from nspdsl.search.goal import Found, Goal
from nspdsl.search.groups import aggregates, counts
from nspdsl.search.scores import scores
from nspdsl.tagging import Prepared, Tag, read_value
from nspdsl.text.f1 import score
from nspdsl.values import Null, Type, Value
from nspdsl.writers.rates import as_rate

_NULL = unparse(NullWord())
# The likeliest come first, since the time may run out.
_SEARCHES = single_terms, pairs, scores, counts, time_gaps, aggregates, triples, word_problems
# Below this, or this far behind the best, a program that gives the answer nearly always does so by chance.
_LEAST_SCORE = -4.0
_MOST_BEHIND = 3.0
# A choice is answered in the question's words, and the gold answer is often in the passage's.
_LEAST_F1 = 0.6
_LARGEST_FLOAT = 2**53


class ProgramSource(StrEnum):
    SUPPLIED = "supplied"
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
    faults = {program: _fault(program, prepared, answer, language) for program in example.programs}
    mismatches = tuple(filter(None, faults.values()))
    if kept := [str(compile(program, language=language)) for program, fault in faults.items() if not fault]:
        return Annotation(
            tuple(dict.fromkeys(kept))[:most], prepared.tags, ProgramSource.SUPPLIED, mismatches
        )
    _check_lengths(example)
    programs = _search(prepared, answer, 1, most, deadline)
    if not programs and answer.number is not None and (scale := scale_asked(example.question)) > 1:
        programs = _search(prepared, answer, scale, most, deadline)
    if programs or answer.number is not None:
        source = ProgramSource.SEARCH if programs else ProgramSource.NOT_FOUND
        return Annotation(tuple(programs), prepared.tags, source, mismatches)
    return Annotation((_NULL,), prepared.tags, ProgramSource.NOT_NEEDED, mismatches)


def _search(prepared: Prepared, answer: Answer, scale: int, most: int, deadline: float) -> list[str]:
    programs: dict[str, None] = {}
    floor, question, units = _LEAST_SCORE, prepared.sources[1], units_asked(prepared)
    for found in sorted(_candidates(prepared, answer, scale, deadline), key=lambda found: -found.score):
        if found.score < floor:
            break
        tree = as_rate(normalise(found.program), units, prepared)
        program = unparse(tree if scale == 1 else call("div", tree, Literal(scale)))
        if program not in programs and gives(run(program, prepared), answer, question):
            programs[program] = None
            floor = max(floor, found.score - _MOST_BEHIND)
        if len(programs) == most or (programs and time.monotonic() > deadline):
            break
    return list(programs)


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
    return f"{program} gives {format_value(value)}, not {', '.join(answer.spans)}"


def _candidates(prepared: Prepared, answer: Answer, scale: int, deadline: float) -> Iterator[Found]:
    context = TermIndex(prepared)
    yield from choices(context, answer)
    for tag in prepared.tags:
        if tag.type is not Type.NUMBER and gives(tag.value, answer):
            yield Found(Symbol(tag.symbol), sum(context.nearness(tag.start, tag.end).values()))
    if answer.number is None or abs(answer.number) > _LARGEST_FLOAT:
        return
    goal = Goal(context, float(answer.number * scale), float(_step(answer, context.question) * scale))
    for search in _SEARCHES:
        for found in search(goal):
            yield found
            if time.monotonic() > deadline:
                return
