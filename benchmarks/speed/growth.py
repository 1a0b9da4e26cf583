"""What ten times the work costs."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nspdsl
from nspdsl.decoding import Scope, TokenMasks, Vocabulary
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
_MASKS = TokenMasks(Vocabulary({byte: bytes([byte]) for byte in range(256)}))


def measure(rounds: int) -> None:
    _tenfold("terms in a program", 800, _program, rounds)
    _tenfold("sentences to tag", 500, _tagging, rounds)
    _tenfold("tags in a passage to constrain", 500, _masking, rounds)
    with TemporaryDirectory() as folder:
        _documents(Path(folder), rounds)
        run = ["run"], lambda n: {"program": f"diff(N{n},{n})", "bindings": {f"N{n}": 7}}
        _rows("rows for run", 5_000, *run, Path(folder), rounds)
        ask = ["ask"], lambda n: {"passage": _SENTENCE.format(n), "question": "How many were not paid?"}
        _rows("rows for ask, with its start", 32, *ask, Path(folder), 1)


def _tenfold(things: str, count: int, make: Callable[[int], Callable[[int], object]], rounds: int) -> None:
    race(f"Ten times the {things}", {f"{size:,}": make(size) for size in (count, 10 * count)}, rounds)


def _program(terms: int) -> Callable[[int], object]:
    source = f"add({','.join(['diff(N1,2)'] * terms)})"
    return lambda _: nspdsl.run(source, {"N1": 3})


def _tagging(sentences: int) -> Callable[[int], object]:
    text = "".join(map(_SENTENCE.format, range(1, sentences + 1)))
    return lambda _: nspdsl.tag(text)


def _document(characters: int, number: int) -> str:
    """Pages of prose and tables. Each round's differ, since a document is tagged only once."""
    pages = (
        _PAGE.format(_SENTENCE.format(page + number) * 6, page) for page in range(characters // len(_PAGE))
    )
    return "".join(pages)[:characters]


def _documents(folder: Path, rounds: int) -> None:
    def select(characters: int, question: int, number: int) -> None:
        text = texts[characters, number]
        excerpt_of(
            nspdsl.prepare(passage=text, question=f"What were the wages of mill {question}?"), 2000, len
        )

    def further(characters: int, _round: int) -> None:
        for question in range(_QUESTIONS):
            select(characters, question, rounds)

    sizes = 100_000, 1_000_000
    texts = {(size, number): _document(size, number) for size in sizes for number in range(1, rounds + 1)}
    race("Characters to tag and index", {f"{size:,}": partial(select, size, 0) for size in sizes}, rounds)
    peaks = []
    for size in 1, *sizes:
        (path := folder / "document.txt").write_text(_document(size, 1) or "A", encoding="utf-8")
        peaks.append(peak_memory("-c", _SELECT, str(path)))
    print(
        "    peak memory, over that for one character: "
        + " and ".join(f"{peak - peaks[0]:,.0f} MB" for peak in peaks[1:])
    )
    race(
        "Each further question on them",
        {f"{size:,}": partial(further, size) for size in sizes},
        rounds,
        _QUESTIONS,
    )


def _masking(tags: int) -> Callable[[int], object]:
    def mask(number: int) -> None:
        # Each round has other symbols, so that none is cached.
        scope = Scope.of(nspdsl.prepare(passage="It had 7 cats. " * (tags + number)))
        cursor = _MASKS.start(scope, 64)
        for byte in b'count(N12,"cats")':
            assert byte in cursor.allowed()
            cursor = cursor.advance(byte)

    return mask


def _rows(
    things: str, count: int, command: list[str], row: Callable[[int], object], folder: Path, rounds: int
) -> None:
    peaks = {}

    def answer(path: Path, _round: int) -> None:
        peaks[path.stem] = peak_memory("-m", "nspdsl", *command, "--file", str(path))

    def make(size: int) -> Callable[[int], object]:
        path = folder / f"{size}.jsonl"
        path.write_text("".join(json.dumps(row(n)) + "\n" for n in range(1, size + 1)))
        return partial(answer, path)

    _tenfold(things, count, make, rounds)
    print("    peak memory: " + " and ".join(f"{peak:,.0f} MB" for peak in peaks.values()))
