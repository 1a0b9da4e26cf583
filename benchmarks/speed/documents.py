"""What a long document costs: to tag and index it, and then for each question."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nspdsl
from nspdsl.evidence.excerpts import excerpt_of

from .timing import peak_memory, race

_SENTENCE = "On 3 May 1942, mill {0} paid ${0},250 to forty-two workers, or 12.5% of them. "
_PAGE = (
    "{0}\n\nCosts of mill {1} (in thousands):\n\n| | 2025 | 2024 |\n|---|---|---|\n"
    "| Wages | $1,{1:03} | $975 |\n| Coal | {1}.5 | (12) |\n| Rent | 4{1} | 3{1} |\n\n"
)
_SELECT = (
    "import sys, pathlib, nspdsl; from nspdsl.evidence.excerpts import excerpt_of; "
    "excerpt_of(nspdsl.prepare(passage=pathlib.Path(sys.argv[1]).read_text(), question='Wages?'), 2000, len)"
)
_QUESTIONS = 20
_SIZES = 100_000, 1_000_000


def measure(rounds: int) -> None:
    def select(characters: int, question: int, number: int) -> None:
        text = texts[characters, number]
        excerpt_of(
            nspdsl.prepare(passage=text, question=f"What were the wages of mill {question}?"), 2000, len
        )

    def further(characters: int, _round: int) -> None:
        for question in range(_QUESTIONS):
            select(characters, question, rounds)

    # First, since a child's peak memory starts from its parent's.
    least, *peaks = map(_peak_memory, (1, *_SIZES))
    print(
        "  Peak memory, over that for one character: " + " and ".join(f"{p - least:,.0f} MB" for p in peaks)
    )
    texts = {(size, number): _document(size, number) for size in _SIZES for number in range(1, rounds + 1)}
    sides = {f"{size:,}": partial(select, size, 0) for size in _SIZES}
    race("Characters to tag and index, in CPU time", sides, rounds, clock=time.process_time)
    sides = {f"{size:,}": partial(further, size) for size in _SIZES}
    race("Each further question on them, in CPU time", sides, rounds, _QUESTIONS, time.process_time)


def _document(characters: int, number: int) -> str:
    """Pages of prose and tables. Each round's differ, since a document is tagged only once."""
    pages = (
        _PAGE.format(_SENTENCE.format(page + number) * 6, page) for page in range(characters // len(_PAGE))
    )
    return "".join(pages)[:characters]


def _peak_memory(characters: int) -> float:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "document.txt")).write_text(_document(characters, 1) or "A", encoding="utf-8")
        return peak_memory("-c", _SELECT, str(path))
