"""What ten times the work costs."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nspdsl
from nspdsl.decoding import Scope, TokenMasks, Vocabulary

from .timing import peak_memory, race

_SENTENCE = "On 3 May 1942, mill {0} paid ${0},250 to forty-two workers, or 12.5% of them. "
_MASKS = TokenMasks(Vocabulary({byte: bytes([byte]) for byte in range(256)}))


def measure(rounds: int) -> None:
    _tenfold("terms in a program", 800, _program, rounds)
    _tenfold("sentences to tag", 500, _tagging, rounds)
    _tenfold("tags in a passage to constrain", 500, _masking, rounds)
    with TemporaryDirectory() as folder:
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
