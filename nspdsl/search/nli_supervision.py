"""What a labelled claim teaches a decoder: for each figure, the programs that belong in its gap."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import permutations, product

from nspdsl.claims.cases import asked_of
from nspdsl.claims.changes import is_a_change
from nspdsl.claims.comparison import compare
from nspdsl.claims.gaps import Gap, condition_question, gaps_in
from nspdsl.claims.labels import Label, Status, label_from
from nspdsl.data.nli import NliExample
from nspdsl.data.qa import QaExample
from nspdsl.evidence.likeness import likenesses
from nspdsl.language import Call, Language, Node, NullWord, Symbol, compile, parse, run, unparse, walk
from nspdsl.language.bounds import NEVER
from nspdsl.language.rewriting import call, negate, normalise, rename, symbols_in
from nspdsl.language.syntax import COMPARISONS
from nspdsl.printing import format_value
from nspdsl.questions.answers import NO_ANSWER, Answer, AnswerType
from nspdsl.search.forms import as_a_fall, canonical
from nspdsl.tagging import Prepared
from nspdsl.tagging.directions import OPPOSITES, direction_word
from nspdsl.tagging.document import tagged
from nspdsl.text.gaps import GAP
from nspdsl.text.words import Span
from nspdsl.values import Null, Type

_OPERATIONS = "add", "diff", "mul", "div"
_MOST_NUMBERS_SEARCHED = 6
_MOST_COPIES = 3
_FEW = 12
_OPPOSITE_SHARE = 0.3


@dataclass(slots=True)
class Supervision:
    """`mismatches` has a line for each row whose own programs were set aside."""

    rows: list[QaExample] = field(default_factory=list)
    sources: Counter[str] = field(default_factory=Counter)
    mismatches: list[str] = field(default_factory=list)


def supervise_claims(examples: Sequence[NliExample], language: Language | None = None) -> Supervision:
    """Questions with programs: from a row's own E- and C-programs if they give its label, or a search."""
    supervision, twins = Supervision(), dict[tuple[str, str], list[Node]]()
    # A refuted claim shows nothing of its arithmetic, but an entailed twin with another value does.
    for number, example in sorted(
        enumerate(examples, 1), key=lambda each: each[1].label is not Label.ENTAILMENT
    ):
        prepared = example.prepare()
        gaps = gaps_in(prepared.documents[1], Span(0, len(example.hypothesis)))
        if example.e_program or example.c_program:
            programs = _completed(example, language)
            if fault := _fault(programs, prepared, example.label, language):
                supervision.mismatches.append(f"row {example.id or number}: {fault}")
                source, rows = "with programs that don't give their label", []
            else:
                source, rows = "supplied", list(_supplied(programs, prepared, gaps, language))
        elif not gaps:
            source, rows = "needing none", [_condition(prepared, NullWord(), language)]
        else:
            found = {gap: _found(gap, gaps, example, prepared, twins) for gap in gaps}
            rows = [row for gap, own in found.items() if (row := gap_question(prepared, gap, own, language))]
            source = "found by search" if rows else "without programs"
        supervision.rows += rows
        supervision.sources[source] += 1
    return supervision


def gap_question(
    prepared: Prepared, gap: Gap, programs: Sequence[Node], language: Language | None = None
) -> QaExample | None:
    """The gap as a question, for programs in the symbols of the premise and the hypothesis."""
    premise, hypothesis = prepared.documents
    asked = asked_of(premise, gap.question)
    names = {tag.symbol: f"N{tag.symbol[1:]}" for tag in premise.tags}
    stated = {tag.value: tag.symbol for tag in asked.documents[1].tags}
    names |= {
        tag.symbol: stated[tag.value] for tag in hypothesis.tags if tag.value in stated and tag != gap.figure
    }
    usable = [rename(each, names) for each in programs if names.keys() >= set(symbols_in(each))]
    return (
        _question(asked, [signed(each, gap, asked, language) for each in usable], language)
        if usable
        else None
    )


def with_any_direction(example: QaExample, rng: random.Random) -> QaExample:
    """At times with "rose" for "fell", so that a decoder can't tell a change's sign from the claim."""
    if GAP not in example.question or not example.programs or not is_a_change(parse(example.programs[0])):
        return example
    stated = example.question.replace(GAP, "7" * len(GAP))
    figure = next(
        (tag for tag in tagged(stated, "Q").tags if tag.start <= example.question.index(GAP) < tag.end), None
    )
    place = figure and direction_word(figure, stated)
    if not place or rng.random() > _OPPOSITE_SHARE:
        return example
    start, end = place
    question = example.question
    return replace(
        example, question=question[:start] + OPPOSITES[question[start:end].lower()] + question[end:]
    )


def signed(program: Node, gap: Gap, asked: Prepared, language: Language | None = None) -> Node:
    """A change is always the new less the old, so that the claim's "fell" is checked and not copied."""
    program, value = canonical(program), run(unparse(program), asked, language=language)
    is_size = isinstance(value, int | Fraction) and value > 0
    return as_a_fall(program) if gap.direction < 0 and is_size else program


def _question(asked: Prepared, programs: Sequence[Node], language: Language | None) -> QaExample | None:
    value = run(unparse(programs[0]), asked, language=language)
    if isinstance(value, Null):
        return QaExample(asked.sources[0], asked.sources[1], NO_ANSWER) if programs[0] == NullWord() else None
    text = format_value(value)
    answer = Answer.read({"true": "yes", "false": "no"}.get(text, text)) or Answer((text,), AnswerType.SPAN)
    is_saved = asked.documents[0].tags != tagged(asked.sources[0], "N").tags
    tags = [tag.to_json() for tag in asked.tags] if is_saved else None
    return QaExample(asked.sources[0], asked.sources[1], answer, tuple(map(unparse, programs)), tags)


def _condition(prepared: Prepared, program: Node, language: Language | None) -> QaExample:
    premise, hypothesis = prepared.sources
    asked = asked_of(prepared.documents[0], condition_question(hypothesis))
    names = {tag.symbol: f"N{tag.symbol[1:]}" for tag in prepared.documents[0].tags}
    known = names.keys() >= set(symbols_in(program))
    row = _question(asked, [rename(program, names)], language) if known else None
    return row or QaExample(premise, asked.sources[1], NO_ANSWER)


def _completed(example: NliExample, language: Language | None) -> tuple[str, str]:
    """One that is missing is the other's negation."""
    given = compile(example.e_program or example.c_program or "", language=language)
    opposite = str(given) if given.tree in (None, NullWord()) else unparse(negate(given.tree or NullWord()))
    return example.e_program or opposite, example.c_program or opposite


def _fault(
    programs: tuple[str, str], prepared: Prepared, label: Label, language: Language | None
) -> str | None:
    if all(compile(program, language=language).tree == NullWord() for program in programs):
        return None
    results = [run(program, prepared, language=language) for program in programs]
    for program, result in zip(programs, results, strict=True):
        if isinstance(result, Null):
            return f"{program} is NULL: {result.reason}"
    given = label_from(*results)
    return None if given is label else f"{' and '.join(programs)} give {given or 'no label'}, not {label}"


def _supplied(
    programs: tuple[str, str], prepared: Prepared, gaps: Sequence[Gap], language: Language | None
) -> Iterator[QaExample]:
    """A gap's program is what the E-program, or else the C-program, compares with its figure."""
    entailed, contradicted = (compile(each, language=language).tree or NullWord() for each in programs)
    condition = contradicted if entailed == NEVER else entailed
    if not gaps:
        yield _condition(prepared, entailed, language)
    compared = (
        node.arguments for node in walk(condition) if isinstance(node, Call) and node.name in COMPARISONS
    )
    quantities = {one: other for sides in compared for other, one in (sides[::-1], sides)}
    for gap in gaps:
        figure, copies = Symbol(gap.figure.symbol), _copies(gap, prepared)
        if figure in quantities and any(symbol[0] == "M" for symbol in symbols_in(quantities[figure])):
            own = [quantities[figure]]
        else:
            # A figure that the program only takes in is a supposition, as in "three tickets cost $36".
            own = copies or ([NullWord()] if condition == NullWord() or figure in walk(condition) else [])
        if row := gap_question(prepared, gap, own, language):
            yield row


def _found(
    gap: Gap,
    gaps: Sequence[Gap],
    example: NliExample,
    prepared: Prepared,
    twins: dict[tuple[str, str], list[Node]],
) -> list[Node]:
    key = example.premise, re.sub(rf"\S*{GAP}\S*", GAP, gap.question)
    is_marked = any(start < gap.figure.end and gap.figure.start < end for start, end in example.marked or ())
    if example.label is Label.ENTAILMENT or (example.marked and not is_marked):
        twins[key] = _copies(gap, prepared) or _search(gap, prepared)
    elif example.label is Label.NEUTRAL and (is_marked or len(gaps) == 1) and not _copies(gap, prepared):
        return [NullWord()]
    return twins.get(key, [])


def _copies(gap: Gap, prepared: Prepared) -> list[Node]:
    """The premise's figures that agree with the claimed one, the likest first."""
    alike = likenesses(prepared.documents[0], gap.question)
    agreeing = [
        tag
        for tag in sorted(prepared.documents[0].tags, key=lambda tag: -alike[tag.symbol].overall)
        if compare(Symbol(tag.symbol), gap, prepared).status is Status.SUPPORTED
        # In a long text, a small number or a bound finds a match by chance.
        and (gap.figure.value == tag.value or gap.figure.qualifier in (None, "about"))
        and (alike[tag.symbol].overall > 0 or len(alike) < _FEW)
    ]
    return [Symbol(tag.symbol) for tag in agreeing[:_MOST_COPIES]]


def _search(gap: Gap, prepared: Prepared) -> list[Node]:
    """The only shortest program of up to two operations that gives the exact figure."""
    known: list[Node] = [Symbol(tag.symbol) for tag in prepared.documents[0].tags if tag.type is Type.NUMBER]
    if gap.figure.qualifier or not gap.figure.symbol or len(known) > _MOST_NUMBERS_SEARCHED:
        return []
    for size in 2, 3:
        programs = {unparse(each): each for each in map(normalise, _expressions(known, size))}
        if true := sorted(each for each in programs if run(f"{each}={gap.figure.symbol}", prepared) is True):
            # Orders of the same operations, such as a + b - c and a - c + b, are one answer.
            return [programs[true[0]]] if len({"".join(sorted(each)) for each in true}) == 1 else []
    return []


def _expressions(symbols: list[Node], size: int) -> Iterator[Node]:
    for (first, *rest), operations in product(
        permutations(symbols, size), product(_OPERATIONS, repeat=size - 1)
    ):
        expression = first
        for operation, symbol in zip(operations, rest, strict=True):
            expression = call(operation, expression, symbol)
        yield expression
