"""The one form in which a decoder learns each computation."""

import re
from fractions import Fraction
from typing import Final

from nspdsl.evidence.grids import grids_of
from nspdsl.evidence.headers import cell_match
from nspdsl.language import Call, Language, Literal, Node, NullWord, Symbol, run, unparse, walk
from nspdsl.language.rewriting import call, normalise, rewritten, symbols_in
from nspdsl.questions.formatting import scale_asked
from nspdsl.tagging import Prepared
from nspdsl.tagging.directions import directions_in
from nspdsl.tagging.years import is_bare_year
from nspdsl.text.gaps import GAP
from nspdsl.values import Date, Duration, Value
from nspdsl.writers.shorthand import Shorthand, ShorthandError

# These choose which rows teach `abs`. The decoder then learns from all their wordings.
_A_GAP: Final = re.compile(
    r"\b(?:than|difference|gap|margin|apart|how (?:many|much) (?:\w+ )?(?:more|fewer|less|\w+er)"
    r"|how many (?:\w+ )?(?:year|month|week|day|point|yard)s|how (?:old|far))\b",
    re.IGNORECASE,
)
_HUNDRED: Final = Literal(100)
_LENGTHS: Final = "year", "month", "day", "convert"


def canonical(program: Node) -> Node:
    """With `percent`, `growth` and `avg` wherever the program spells them out."""

    def rewrite(node: Call) -> Node:
        match node:
            case (
                Call("mul", (Call("div", (part, whole)), Literal(100)))
                | Call("mul", (Literal(100), Call("div", (part, whole))))
                | Call("div", (Call("mul", (part, Literal(100))), whole))
            ):
                return rewrite(call("percent", part, whole))
            case Call("percent", (Call("diff" | "sub", (new, old)), base)) if old == base:
                return call("growth", new, old)
            case Call("mul", (Call("diff" | "sub", (Call("div", sides), Literal(1))), Literal(100))):
                return call("growth", *sides)
            case Call("div", (Call("add", terms), Literal(count))) if count == len(_terms(node.arguments[0])):
                return call("avg", *(each for term in terms for each in _terms(term)))
            case Call("mul", (Call("div", (rate, Literal(100))), amount)) | Call(
                "mul", (amount, Call("div", (rate, Literal(100))))
            ):
                return call("div", call("mul", amount, rate), _HUNDRED)
        return node

    return rewritten(program, rewrite)


def as_a_fall(program: Node) -> Node:
    """The signed change, for a program that gives the size of a fall."""
    match program:
        case Call("abs", (change,)):
            return change
        case Call("convert", (change, unit)):
            return call("convert", as_a_fall(change), unit)
        case Call("diff", (old, new)):
            return call("diff", new, old)
        case Call("percent", (Call("diff", (old, new)), base)) if old == base:
            return call("growth", new, old)
    return program


def training_form(program: Node, prepared: Prepared, language: Language | None = None) -> Node:
    """A decoder points at figures without seeing their values, so its programs mustn't depend on them.

    Either side of a gap between years may be a date, and a gap with no direction has no sign. The answer's
    scale is left out. A text that is no header of a table is the predictors' to find.
    """
    question = prepared.sources[1]

    def value_of(node: Node) -> object:
        return run(unparse(node), prepared, language=language)

    match program:
        case Call("div", (whole, Literal(scale))) if scale == scale_asked(question) != 1:
            program = whole
    # The order of a sum's terms settles its unit, and a date can't stand just anywhere among them.
    if value_of(normal := normalise(canonical(normalise(program)))) == value_of(program):
        program = normal
    program = rewritten(program, lambda node: _by_years(node, prepared))
    if GAP not in question and _is_positive(value_of(program)):
        program = _unsigned(program, question, prepared)
    shorthand = Shorthand(prepared, language)
    short = shorthand.shortened(_with_headers(program, prepared))
    try:
        expanded = shorthand.expanded(short)
    except ShorthandError:
        return program
    return (
        short
        if isinstance(value := value_of(expanded), str) or short == NullWord() or value == value_of(program)
        else program
    )


def _terms(node: Node) -> list[Node]:
    is_sum = isinstance(node, Call) and node.name == "add"
    return [each for term in node.arguments for each in _terms(term)] if is_sum else [node]  # type: ignore[union-attr]


def _by_years(node: Call, prepared: Prepared) -> Node:
    def in_year(part: Node) -> Node | None:
        if isinstance(part, Call):
            return (
                part.arguments[0] if part.name == "year" and isinstance(part.arguments[0], Symbol) else None
            )
        tag = prepared.tag_of(part.name) if isinstance(part, Symbol) else None
        return part if tag and is_bare_year(tag, prepared.sources[tag.symbol[0] == "Q"]) else None

    if node.name == "diff" and all(map(in_year, node.arguments)):
        return call("diff", *(call("year", in_year(each) or each) for each in node.arguments))
    return call("kv", *(in_year(each) or each for each in node.arguments)) if node.name == "kv" else node


def _is_positive(value: object) -> bool:
    return isinstance(value, int | Fraction) and value > 0 if not isinstance(value, Duration) else True


def _unsigned(program: Node, question: str, prepared: Prepared) -> Node:
    is_fall = directions_in(question) == {-1}
    values: list[Value] = [prepared.bindings[symbol] for symbol in symbols_in(program)]
    match program:
        case Call("percent") if is_fall and (fall := as_a_fall(program)) != program:
            return call("abs", fall)
        case Call("diff", sides) if (is_fall or _A_GAP.search(question)) and not any(
            isinstance(each, Literal) for each in sides
        ):
            is_shift = (
                isinstance(sides[0], Symbol) and len({type(each) in (int, Fraction) for each in values}) > 1
            )
            return program if is_shift else call("abs", program)
        case Call(name, (Call("diff"), *_)) if name in _LENGTHS and all(
            isinstance(each, Date) for each in values
        ):
            return call("abs", program)
    return program


def _with_headers(program: Node, prepared: Prepared) -> Node:
    """An answer in quotes as the headers of cells, or else NULL."""
    is_list = isinstance(program, Call) and program.name == "list"
    parts = program.arguments if isinstance(program, Call) and is_list else (program,)
    found = [
        _header(each.value, prepared) if isinstance(each, Literal) and isinstance(each.value, str) else each
        for each in parts
    ]
    if any(isinstance(node, NullWord) for each in found for node in walk(each)):
        return NullWord()
    return call("list", *found) if is_list else found[0]


def _header(text: str, prepared: Prepared) -> Node:
    document, question = prepared.documents[0], prepared.sources[1]
    cells = [cell for cell in grids_of(document).cells.values() if cell.column >= cell.row.source.labelled]
    asked = {tag.value for tag in prepared.documents[1].tags}
    is_compared = any(
        not is_bare_year(tag, question) and not isinstance(tag.value, Date)
        for tag in prepared.documents[1].tags
    )
    for name in "label", "heading":
        if own := [
            cell for cell in cells if getattr(cell, name).lower().strip(" :") == text.lower().strip(" :")
        ]:
            year = next(
                (tag for tag in document.tags if tag.row is None and tag.column and text in tag.text), None
            )
            if (
                name == "heading"
                and year
                and text.isdecimal()
                and not is_compared
                and not directions_in(question)
            ):
                return call("year", Symbol(year.symbol))
            best = max(own, key=lambda cell: cell_match(cell, question) + (cell.tag.value in asked))
            return call(name, Symbol(best.tag.symbol))
    return NullWord()
