"""Measures the table reader and the choice of evidence on real tables.

python benchmarks/tables.py tatqa.json [--finqa train.jsonl] [--tabfact tables.jsonl.gz] [--failures]
"""

import argparse
import gzip
import json
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import nspdsl
from nspdsl.evidence.excerpts import excerpt_of
from nspdsl.text.tables.writing import FORMS, Rows, markdown

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
NUMBER = re.compile(r"\d[\d,]*\.\d+|\d[\d,]*\d|\d|\.\d+")
YEAR = re.compile(r"(?:19|20)\d\d")
NO_HEADER = re.compile(
    r"[\W_]*(?:N/?[AM]|n/?[am]|n\.[am]\.|nil)?[\W_]*"
    r"|\(.*(?:thousands|millions|naudited).*\)|[Ii]n (?:thous|mill).*"
)
FIGURE = re.compile(
    r"(?:[^\w]|US|RMB|S(?=\$))*\d[\d,. ]*(?:\W|\(\w\)|[a-z]{1,3}\b|[mb]illion|years?|cents|points?)*"
)
EVIDENCE_CHARACTERS = 2000
PAGES_JOINED = 20


def tidy(rows: Rows) -> Rows:
    return [[" ".join(cell.split()) for cell in row] for row in rows]


def size(digits: str) -> Fraction:
    return Fraction(digits.replace(",", ""))


class Page:
    """A page of TAT-QA as Markdown, with its paragraphs before the table or after it."""

    def __init__(self, page: dict[str, Any], table_first: bool) -> None:
        self.rows, prose = (
            tidy(page["table"]["table"]),
            "\n\n".join(each["text"] for each in page["paragraphs"]),
        )
        table = markdown(self.rows)
        self.text = f"{table}\n\n{prose}" if table_first else f"{prose}\n\n{table}"
        self.questions = [each for each in page["questions"] if each["answer_type"] == "arithmetic"]
        self.cells, position = {}, self.text.index(table)
        for index, row in enumerate(self.rows):
            for column, cell in enumerate(row):
                position = self.text.index("| " + cell.replace("|", "\\|") + " |", position) + 2
                self.cells[index, column] = position, position + len(cell)
                position += len(cell)

    def operands(self, question: dict[str, Any]) -> list[tuple[Fraction, list[tuple[int, int]]]]:
        """Each number of the derivation but for the usual constants, with the places where it stands."""
        numbers = {size(digits) for digits in NUMBER.findall(question["derivation"])} - {1, 2, 3, 4, 100}
        places = [(size(found[0]), found.span()) for found in NUMBER.finditer(self.text)]
        found = [(number, [span for own, span in places if own == number]) for number in sorted(numbers)]
        return [each for each in found if each[1]]

    def cells_with(self, number: Fraction) -> list[tuple[int, int]]:
        return [
            (row, column)
            for row, column in self.cells
            if column
            and is_figure(cell := self.rows[row][column])
            and size(NUMBER.findall(cell)[0]) == number
        ]

    def header_over(self, row: int, column: int) -> str:
        """The nearest text up the column that is no figure, dash or scale."""
        above = (own[column] for own in reversed(self.rows[:row]))
        return next((cell for cell in above if not is_figure(cell) and not NO_HEADER.fullmatch(cell)), "")


def is_figure(cell: str) -> bool:
    return (
        FIGURE.fullmatch(cell) is not None
        and not YEAR.fullmatch(NUMBER.findall(cell)[0])
        and "000" not in cell[:5].strip("0123456789,")
    )


def measure_cells(pages: Sequence[Page], show: bool) -> tuple[list[bool], list[bool]]:
    """Whether each table operand has its row and column, and whether each answer has its scale."""
    placed, scaled = [], []
    for page in pages:
        tags = nspdsl.tag(page.text)
        for question in page.questions:
            factors = []
            for number, spans in page.operands(question):
                own = [
                    tag for tag in tags if any(tag.start < end and start < tag.end for start, end in spans)
                ]
                own = [tag for tag in own if isinstance(tag.value, int | Fraction)]
                if number and not YEAR.fullmatch(str(number)):
                    factors.append({abs(tag.value) / number for tag in own})
                if (cells := page.cells_with(number)) and "table" in question["answer_from"]:
                    placed.append(any(is_placed(page, cell, tag) for cell in cells for tag in own))
                    if show and not placed[-1]:
                        print(
                            "cell:",
                            page.rows[cells[0][0]][0],
                            "|",
                            page.header_over(*cells[0]),
                            [(t.row, t.column) for t in own[:1]],
                        )
            if question["scale"] in SCALES and factors:
                scaled.append(all(SCALES[question["scale"]] in each for each in factors))
                if show and not scaled[-1]:
                    print(
                        "scale:",
                        question["uid"],
                        question["derivation"],
                        question["scale"],
                        [list(map(str, each)) for each in factors],
                    )
    return placed, scaled


def is_placed(page: Page, cell: tuple[int, int], tag: nspdsl.Tag) -> bool:
    start, end = page.cells[cell]
    is_named = page.rows[cell[0]][0] in (tag.row or "") and page.header_over(*cell) in (tag.column or "")
    return start <= tag.start < end and is_named


def measure_evidence(pages: Sequence[Page], joined: int) -> Iterator[bool]:
    """Whether the evidence holds every operand, from the question's own page."""
    for first in range(0, len(pages), joined):
        group = pages[first : first + joined]
        group = group if len(group) == joined else pages[-joined:]
        text, offset = "\n\n".join(page.text for page in group), 0
        for page in group:
            for question in page.questions if page in pages[first:] else ():
                prepared = nspdsl.prepare(passage=text, question=question["question"])
                evidence = excerpt_of(prepared, EVIDENCE_CHARACTERS, len).evidence
                yield all(
                    any(
                        low <= offset + start and offset + end <= high
                        for start, end in spans
                        for low, high in evidence
                    )
                    for _, spans in page.operands(question)
                )
            offset += len(page.text) + 2


def forms_agree(rows: Rows) -> bool:
    tags = (
        [(t.value, t.unit, t.row, t.column) for t in nspdsl.tag(write(tidy(rows)))]
        for write in FORMS.values()
    )
    first, *others = tags
    return all(other == first for other in others)


def report(title: str, flags: Sequence[bool]) -> None:
    print(f"{title}: {100 * sum(flags) / len(flags):.1f}% ({sum(flags):,} of {len(flags):,})")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tatqa", type=Path)
    parser.add_argument("--finqa", type=Path)
    parser.add_argument("--tabfact", type=Path)
    parser.add_argument("--failures", action="store_true")
    arguments = parser.parse_args()
    read = json.loads(arguments.tatqa.read_text(encoding="utf-8"))
    for table_first in False, True:
        print("The table first" if table_first else "The paragraphs first")
        pages = [Page(page, table_first) for page in read]
        placed, scaled = measure_cells(pages, arguments.failures and not table_first)
        report("  operands with their row and column", placed)
        report("  answers with their scale", scaled)
        for joined in 1, PAGES_JOINED:
            report(f"  evidence with every operand, {joined} joined", list(measure_evidence(pages, joined)))
    tables = {"TAT-QA": [page["table"]["table"] for page in read]}
    if arguments.finqa:
        lines = arguments.finqa.read_text(encoding="utf-8").splitlines()
        tables["FinQA"] = list({str(rows := json.loads(line)["table"]): rows for line in lines}.values())
    if arguments.tabfact:
        with gzip.open(arguments.tabfact, "rt", encoding="utf-8") as file:
            texts = (json.loads(line)["table"] for line in file)
            tables["TabFact"] = [[line.split("#") for line in text.strip().splitlines()] for text in texts]
    for name, own in tables.items():
        report(f"{name}'s tables whose four forms agree", list(map(forms_agree, own)))


if __name__ == "__main__":
    main()
