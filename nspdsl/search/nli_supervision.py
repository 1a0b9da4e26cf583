"""The programs that each training row teaches: its own if they give its label, or else ones found for it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations, product

from nspdsl.claims.labels import Label, label_from
from nspdsl.data.nli import NliExample
from nspdsl.language import Language, Node, NullWord, Symbol, compile, run, unparse
from nspdsl.language.rewriting import call, negate, normalise
from nspdsl.tagging import Prepared
from nspdsl.values import Null, Type

NULL = unparse(NullWord())

_OPERATIONS = "add", "diff", "mul", "div"
_MOST_NUMBERS_SEARCHED = 6


@dataclass(frozen=True, slots=True)
class SupervisedClaim:
    prepared: Prepared
    e_program: str
    c_program: str

    @property
    def c_is_negation(self) -> bool:
        tree = compile(self.e_program).tree
        return self.e_program == self.c_program or (
            tree is not None and unparse(negate(tree)) == self.c_program
        )


@dataclass(slots=True)
class Supervision:
    """`mismatches` has a line for each row whose own programs were set aside."""

    rows: list[SupervisedClaim] = field(default_factory=list)
    sources: Counter[str] = field(default_factory=Counter)
    mismatches: list[str] = field(default_factory=list)


def supervise_claims(examples: Sequence[NliExample], language: Language | None = None) -> Supervision:
    prepared = [example.prepare() for example in examples]
    # A refuted claim shows nothing of its arithmetic, but an entailed twin with another value does.
    found = {
        _twin_key(each): _search(each)
        for example, each in zip(examples, prepared, strict=True)
        if example.label is Label.ENTAILMENT and not (example.e_program or example.c_program)
    }
    supervision = Supervision()
    for number, (example, each) in enumerate(zip(examples, prepared, strict=True), 1):
        if example.e_program or example.c_program:
            source, programs = "supplied", (example.e_program, example.c_program)
        elif example.label is Label.NEUTRAL or not any(tag.symbol.startswith("N") for tag in each.tags):
            source, programs = "needing none", (NULL, NULL)
        elif program := found.get(_twin_key(each)):
            source, programs = "found by search", (program, None)
        else:
            supervision.sources["without programs"] += 1
            continue
        row = SupervisedClaim(each, *_completed(*programs, language))
        if fault := _fault(row, example.label, language):
            source = "with programs that don't give their label"
            supervision.mismatches.append(f"row {example.id or number}: {fault}")
        else:
            supervision.rows.append(row)
        supervision.sources[source] += 1
    return supervision


def _completed(e_program: str | None, c_program: str | None, language: Language | None) -> tuple[str, str]:
    """Both in canonical form. One that is missing is the other's negation."""
    given = compile(e_program or c_program or "", language=language)
    opposite = str(given) if given.tree in (None, NullWord()) else unparse(negate(given.tree or NullWord()))
    e_source, c_source = (
        str(compile(each or opposite, language=language)) for each in (e_program, c_program)
    )
    return e_source, c_source


def _fault(row: SupervisedClaim, label: Label, language: Language | None) -> str | None:
    if row.e_program == row.c_program == NULL:
        return None
    results = [run(program, row.prepared, language=language) for program in (row.e_program, row.c_program)]
    for program, result in zip((row.e_program, row.c_program), results, strict=True):
        if isinstance(result, Null):
            return f"{program} is NULL: {result.reason}"
    given = label_from(*results)
    return (
        None
        if given is label
        else f"{row.e_program} and {row.c_program} give {given or 'no label'}, not {label}"
    )


def _twin_key(prepared: Prepared) -> tuple[str, str]:
    hypothesis = prepared.sources[1]
    for tag in reversed([tag for tag in prepared.tags if tag.symbol.startswith("N")]):
        hypothesis = f"{hypothesis[: tag.start]}#{hypothesis[tag.end :]}"
    return prepared.sources[0], re.sub(r"\s+", " ", hypothesis)


def _search(prepared: Prepared) -> str | None:
    """The only shortest program of up to two operations that gives the claim's only new, exact number."""
    numbers = [tag for tag in prepared.tags if tag.type is Type.NUMBER]
    known = [tag for tag in numbers if tag.symbol.startswith("M")]
    stated = [tag for tag in numbers if tag.symbol.startswith("N")]
    claimed = (
        stated if len(stated) == 1 else [tag for tag in stated if all(tag.value != k.value for k in known)]
    )
    if len(claimed) != 1 or claimed[0].qualifier or len(known) > _MOST_NUMBERS_SEARCHED:
        return None
    for size in 1, 2, 3:
        expressions = _expressions([Symbol(tag.symbol) for tag in known], size)
        programs = {unparse(call("=", normalise(each), Symbol(claimed[0].symbol))) for each in expressions}
        if true := sorted(program for program in programs if run(program, prepared) is True):
            # Orders of the same operations, such as a + b - c and a - c + b, are one answer.
            return true[0] if len({"".join(sorted(program)) for program in true}) == 1 else None
    return None


def _expressions(symbols: list[Symbol], size: int) -> Iterator[Node]:
    for (first, *rest), operations in product(
        permutations(symbols, size), product(_OPERATIONS, repeat=size - 1)
    ):
        expression: Node = first
        for operation, symbol in zip(operations, rest, strict=True):
            expression = call(operation, expression, symbol)
        yield expression
