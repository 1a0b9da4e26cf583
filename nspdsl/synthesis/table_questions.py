"""Questions, gaps and conditions on a table, worded from the templates in `table_questions.txt`."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Final, NamedTuple

from nspdsl.data.qa import QaExample
from nspdsl.evidence.grids import GridCell, GridRow, grids_of
from nspdsl.language import parse, run, unparse
from nspdsl.language.rewriting import quotes_in
from nspdsl.printing import format_quantity, format_value
from nspdsl.questions.answers import NO_ANSWER
from nspdsl.synthesis.answered import answered
from nspdsl.synthesis.quantities import rounded
from nspdsl.synthesis.table_variants import TableVariant, table_variants
from nspdsl.tagging import Tag, prepare
from nspdsl.tagging.document import tagged
from nspdsl.text.gaps import GAP
from nspdsl.values import Type, magnitude
from nspdsl.writers.shorthand import Shorthand, ShorthandError

_CHOICE: Final = re.compile(r"\{([^{}]*)\}")
_SLOT: Final = re.compile(r"<(\w+)>")
_HIDDEN: Final = re.compile(r"\[\[(.?)\]\]")
_VARIABLE: Final = re.compile(r"\b[a-z]\b")
_ASIDE: Final = re.compile(r" ?\([^()]*\)|[*†:]+|(?<=[a-z]{3})\d$")
_UNANSWERABLE_SHARE: Final = 0.1
_ATTEMPTS: Final = 6
_LONGEST_NAME: Final = 12


class _Template(NamedTuple):
    kind: str
    program: str
    wording: str


def table_questions(passage: str, count: int, rng: random.Random) -> Iterator[QaExample]:
    """Up to `count` on each of the passage's tables, which is first shuffled and cut."""
    for variant in table_variants(passage, rng):
        grids = grids_of(tagged(variant.passage, "N"))
        if len(grids.tables) == 1 and (asker := _Asker(variant, grids.tables[0], grids.cells, rng)).templates:
            found = filter(None, (asker.ask() for _ in range(_ATTEMPTS * count)))
            questions: dict[str, QaExample] = {}
            while len(questions) < count and (example := next(found, None)):
                questions[example.question] = example
            yield from questions.values()


@cache
def _templates() -> list[_Template]:
    _, *blocks = (
        (files("nspdsl.synthesis") / "table_questions.txt").read_text(encoding="utf-8").strip().split("\n\n")
    )
    lines = [block.splitlines() for block in blocks]
    return [_Template(*head.split(": "), wording) for head, *wordings in lines for wording in wordings]  # type: ignore[call-arg]


class _Asker:
    """The cells a, b and c lie in one row, d and e under a and b, f under d, and t is a's total.

    s opens a's row, and u and v open the columns of a and b.
    """

    def __init__(
        self, variant: TableVariant, rows: list[GridRow], cells: dict[str, GridCell], rng: random.Random
    ) -> None:
        self._variant, self._cells, self._rng = variant, cells, rng
        names = Counter(row.source.name for row in rows)
        self._labels = Counter(row.source.label for row in rows)
        self._all = rows
        self._rows = [
            row
            for row in rows
            if names[row.source.name] == 1
            and re.search(r"[A-Za-z]{2}", row.source.label)
            and len(row.source.label.split()) < _LONGEST_NAME
            and self._figures(row)
        ]
        self._headings = {at: tag for row in self._rows for at, tag in self._figures(row).items()}
        periods = {
            at: tag.period
            for at, tag in self._headings.items()
            if tag.period and tag.period.year and tag.unit != "percent"
        }
        dated = sorted(periods, key=lambda at: (periods[at].year, periods[at].part or ""), reverse=True)
        is_dated = 1 < len(dated) == len(set(periods.values()))
        is_dated = is_dated and not any(
            re.search(r"(?:19|20)\d\d", row.source.name or "") for row in self._rows
        )
        columns = Counter(tag.column for tag in self._headings.values())
        self._columns = (
            dated
            if is_dated
            else [at for at, tag in self._headings.items() if tag.column and columns[tag.column] == 1]
        )
        self._is_dated = is_dated
        kinds = {"periods", "latest", "neighbours", "parts"} if is_dated else {"items"}
        if not is_dated and len({id(row.group) for row in rows}) == 1 and len(rows) > 2:
            kinds.add("flat")
        self.templates = (
            [each for each in _templates() if each.kind in kinds]
            if len(self._rows) > 1 and self._columns
            else []
        )

    def ask(self) -> QaExample | None:
        rng = self._rng
        kind, program, wording = rng.choice(self.templates)
        while _CHOICE.search(wording):
            wording = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), wording)
        rows, columns = rng.sample(self._rows, min(len(self._rows), 3)), self._chosen_columns(kind)
        places = dict(zip("abcdef", [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 0)], strict=True))
        tags = {
            name: tag
            for name, (row, column) in places.items()
            if row < len(rows)
            and column < len(columns)
            and (tag := self._figures(rows[row]).get(columns[column]))
        }
        if "a" not in tags:
            return None
        slots = {f"r{at}": self._row_name(row) for at, row in enumerate(rows, 1)}
        slots |= {f"c{at}": self._column_name(column) for at, column in enumerate(columns, 1)}
        slots |= {name: self._written(tag) for name, tag in tags.items()}
        tags |= self._runs(rows[0], columns, slots)
        if re.search(r"column|\bt\b", program) and (
            rows[0].is_total
            or (kind == "periods" and "column" in program and len({id(row.group) for row in self._all}) > 1)
        ):
            return None
        bound = self._bound(tags["a"])
        slots |= {
            "x": self._written(tags["a"], bound),
            "k": _cleaned(" ".join(rows[0].source.columns[0][-1:])).lower() or "row",
        }
        is_lacking = rng.random() < _UNANSWERABLE_SHARE and self._swap_in_what_is_lacking(slots, wording)
        if not slots.keys() >= set(_SLOT.findall(wording)) or not {*tags, "x"} >= set(
            _VARIABLE.findall(program)
        ):
            return None
        question = _HIDDEN.sub(
            lambda found: _gap(found[1], tags), _SLOT.sub(lambda found: slots[found[1]], wording)
        )
        question = question[0].upper() + question[1:] if rng.random() < 0.95 else question
        if is_lacking:
            return QaExample(self._variant.passage, question, NO_ANSWER)
        return self._answered(question, program, tags, slots["x"])

    def _answered(self, question: str, program: str, tags: dict[str, Tag], bound: str) -> QaExample | None:
        prepared = prepare(passage=self._variant.passage, question=question)
        symbols = {name: tag.symbol for name, tag in tags.items()}
        at = question.rfind(bound)
        symbols["x"] = next(
            (
                tag.symbol
                for tag in prepared.documents[1].tags
                if tag.start < at + len(bound) and at < tag.end
            ),
            "Q0",
        )
        if program in ("above", "below"):
            operator = ">" if program == "above" else "<"
            met = [
                tag
                for tag in self._cells[symbols["s"]].across()
                if run(f"{tag.symbol}{operator}{symbols['x']}", prepared) is True
            ]
            parts = ",".join(f"heading({tag.symbol})" for tag in met)
            program = f"list({parts})" if len(met) > 1 else parts or "NULL"
        try:
            tree = Shorthand(prepared).expanded(parse(_VARIABLE.sub(lambda name: symbols[name[0]], program)))
        except ShorthandError:
            return None
        names = quotes_in(tree)
        if not all(map(str.strip, names)) or len(set(names)) < len(names):
            return None
        return answered(prepared, unparse(tree))

    def _figures(self, row: GridRow) -> dict[int, Tag]:
        own = row.source
        return {
            at: tag
            for at, tag in row.cells.items()
            if at >= own.labelled
            and tag.type is Type.NUMBER
            and len(own.cells[at].text) <= len(tag.text) + 8
            and not re.search(r"\d\D+\d", re.sub(r"[,.]", "", own.cells[at].text))
        }

    def _chosen_columns(self, kind: str) -> list[int]:
        rng, columns = self._rng, self._columns
        if not self._is_dated:
            return rng.sample(columns, min(len(columns), 2))
        if kind == "latest" or rng.random() < 0.55:
            return columns[:3]
        if kind == "neighbours":
            return columns[rng.randrange(len(columns) - 1) :][:3]
        return sorted(rng.sample(columns, 2), key=columns.index) if rng.random() < 0.7 else columns[-1:]

    def _runs(self, row: GridRow, columns: Sequence[int], slots: dict[str, str]) -> dict[str, Tag]:
        first, total = row.group[0], row.group[-1]
        found = {"s": next((tag for at, tag in row.cells.items() if at in self._columns), None)}
        found |= {name: first.cells.get(column) for name, column in zip("uv", columns, strict=False)}
        if total.is_total and total is not row:
            found["t"], slots["t"] = total.cells.get(columns[0]), self._row_name(total)
        return {name: tag for name, tag in found.items() if tag}

    def _swap_in_what_is_lacking(self, slots: dict[str, str], wording: str) -> bool:
        """Names the row or the column that was taken out, or a year that the table never had."""
        _, label, heading = self._variant
        years = [tag.period.year or 0 for tag in self._headings.values() if tag.period]
        if self._is_dated:
            heading = str(self._rng.choice([min(years) - 1, min(years) - 2, max(years) + 1]))
        lacking = {"r": _cleaned(label or ""), "c": _cleaned(heading or "")}
        passage = self._variant.passage.lower()
        named = [
            slot
            for slot in _SLOT.findall(wording)
            if slot[1:].isdecimal() and lacking[slot[0]].lower() not in passage
        ]
        if named and not re.search(r"<[a-f]>", wording):
            slot = self._rng.choice(named)
            slots[slot] = lacking[slot[0]]
            return True
        return False

    def _row_name(self, row: GridRow) -> str:
        rng, label, section = self._rng, row.source.label, _cleaned(row.source.section)
        name = label if rng.random() < 0.15 else _cleaned(label) or label
        words = name.split()
        if len(words) > 3 and rng.random() < 0.3:
            shorter = " ".join(words[: rng.randint(2, len(words) - 1)]).rstrip(",")
            name = (
                shorter
                if sum(shorter in other for other in self._labels) == 1 and len(shorter.split()[-1]) > 3
                else name
            )
        if (
            section
            and len(section.split()) < 7
            and (self._labels[label] > 1 or name.lower() in ("other", "total") or rng.random() < 0.15)
        ):
            name = rng.choice(
                [f"{name} {section}", f"{section} {name}", f"{name} under {section}", f"{section} for {name}"]
            )
        return name.lower() if rng.random() < (0.55 if self._is_dated else 0.15) else name

    def _column_name(self, column: int) -> str:
        tag = self._headings[column]
        if self._is_dated and tag.period:
            return str(tag.period) if tag.period.part or self._rng.random() < 0.3 else str(tag.period.year)
        name = _cleaned(tag.column or "") or tag.column or ""
        return name.lower() if self._rng.random() < 0.8 else name

    def _bound(self, tag: Tag) -> Fraction:
        assert isinstance(tag.value, int | Fraction)
        return rounded(magnitude(tag.value) * Fraction(self._rng.uniform(0.8, 1.2)) + 1, 2)

    def _written(self, tag: Tag, value: Fraction | None = None) -> str:
        number = tag.value if value is None else value
        if isinstance(number, int | Fraction) and tag.unit:
            return format_quantity(number, tag.unit)
        return (
            f"{int(number):,}"
            if isinstance(number, int | Fraction) and magnitude(number) > 9999
            else format_value(number)
        )


def _cleaned(header: str) -> str:
    return _ASIDE.sub("", header).strip()


def _gap(kind: str, tags: dict[str, Tag]) -> str:
    if kind in tags and (unit := tags[kind].unit):
        return format_quantity(7, unit).replace("7", GAP)
    return GAP + {"%": "%", "/": " (fraction)"}.get(kind, "")
