"""The model-written documents in `documents/`, in the format of `docs/generating.md`."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Final, NamedTuple

from nspdsl.claims.gaps import Gap, gaps_in
from nspdsl.data.qa import QaExample
from nspdsl.errors import InputError
from nspdsl.language import Node, parse
from nspdsl.language.rewriting import rename, symbols_in
from nspdsl.questions.answers import NO_ANSWER
from nspdsl.search.nli_supervision import gap_question, with_any_direction
from nspdsl.synthesis.answered import answered
from nspdsl.tagging import Prepared, Tag, prepare
from nspdsl.tagging.document import tagged
from nspdsl.text.words import Span

_REFERENCE: Final = re.compile(r"\{(?P<own>q:)?(?P<text>[^{}|#]+)(?:\|(?P<hint>[^{}]+)|#(?P<nth>\d+))?\}")
_FIGURE: Final = re.compile(r"\[\[(.+?) => (.+?)\]\]")


class WrittenFigure(NamedTuple):
    start: int
    end: int
    program: str


@dataclass(frozen=True, slots=True)
class WrittenDocument:
    """Each of the `lines` is a question ("Q: ") or a claim ("C: ")."""

    text: str
    lines: tuple[str, ...]

    def examples(self, rng: random.Random) -> Iterator[QaExample]:
        """Its questions, and one for each gap in its claims."""
        yield from self.questions()
        for prepared, programs in self.claims():
            found = (gap_question(prepared, gap, [program]) for gap, program in programs.items())
            yield from (with_any_direction(each, rng) for each in found if each)

    def questions(self) -> Iterator[QaExample]:
        for question, program, _ in map(self.question, (line for line in self.lines if line[0] == "Q")):
            if program == "NULL":
                yield QaExample(self.text, question, NO_ANSWER)
            elif example := answered(prepare(passage=self.text, question=question), program):
                yield example

    def claims(self) -> Iterator[tuple[Prepared, dict[Gap, Node]]]:
        return (self.gaps(line) for line in self.lines if line[0] == "C")

    def gaps(self, line: str) -> tuple[Prepared, dict[Gap, Node]]:
        """The claim as a hypothesis, and the program for each gap that the line gives one."""
        claim, figures = self.claim(line)
        prepared = prepare(premise=self.text, hypothesis=claim)
        programs = {}
        for gap in gaps_in(prepared.documents[1], Span(0, len(claim))):
            for start, end, source in figures:
                if start < gap.figure.end and gap.figure.start < end:
                    tree = parse(source)
                    names = {name: {"N": "M", "Q": "N"}[name[0]] + name[1:] for name in symbols_in(tree)}
                    programs[gap] = rename(tree, names)
        return prepared, programs

    def question(self, line: str) -> tuple[str, str, str]:
        """The question, its program and its answer."""
        if len(parts := line[3:].split(" => ")) != 3:
            raise InputError("expected a question, a program and an answer, with => between them")
        return parts[0], self._with_symbols(parts[1], parts[0]), parts[2]

    def claim(self, line: str) -> tuple[str, list[WrittenFigure]]:
        """The claim, and the program for each of its figures. Its own figures are Q symbols in them."""
        claim, figures = _FIGURE.sub(r"\1", line[3:]), []
        for found in _FIGURE.finditer(line, 3):
            start = len(_FIGURE.sub(r"\1", line[3 : found.start()]))
            figures.append(WrittenFigure(start, start + len(found[1]), self._with_symbols(found[2], claim)))
        return claim, figures

    def tags_named(self, line: str) -> list[Tag]:
        """The document's figures that the line's programs use."""
        tags = tagged(self.text, "N").tags
        return [_tag_named(each, self.text, tags) for each in _REFERENCE.finditer(line) if not each["own"]]

    def _with_symbols(self, program: str, question: str) -> str:
        def symbol(reference: re.Match[str]) -> str:
            source = question if reference["own"] else self.text
            return _tag_named(reference, source, tagged(source, "Q" if reference["own"] else "N").tags).symbol

        return _REFERENCE.sub(symbol, program)


def read_documents(content: str) -> Iterator[WrittenDocument]:
    for block in re.split(r"^=== .*\n", content, flags=re.MULTILINE)[1:]:
        text, _, lines = block.rpartition("\n---\n")
        yield WrittenDocument(text, tuple(line for line in lines.splitlines() if line.strip()))


def bundled_documents() -> list[WrittenDocument]:
    paths = sorted((files("nspdsl.synthesis") / "documents").iterdir(), key=lambda path: path.name)
    return [document for path in paths for document in read_documents(path.read_text(encoding="utf-8"))]


def _tag_named(reference: re.Match[str], source: str, tags: Sequence[Tag]) -> Tag:
    """The tag that is the text, or else one that overlaps it. Of several, the hint's nearest, or the nth."""
    text, hint = reference["text"], reference["hint"]
    places = [each.span() for each in re.finditer(rf"(?<![\d.]){re.escape(text)}(?![.,]?\d)", source)]
    found = [each for each in tags if each.text == text]
    overlapping = [each for each in tags if any(a < each.end and each.start < b for a, b in places)]
    found = overlapping if hint or not found else found
    if found and hint:
        found = [min(found, key=lambda each: _distance(each, hint.lower(), source.lower()))]
    nth = int(reference["nth"] or 1)
    if nth > len(found) or (len(found) > 1 and not reference["nth"]):
        raise InputError(f"{reference[0]} fits {len(found)} figures")
    return found[nth - 1]


def _distance(figure: Tag, hint: str, source: str) -> tuple[int, int]:
    headers = (figure.cell or "").lower()
    places = (each.start() for each in re.finditer(re.escape(hint), source))
    gaps = (max(figure.start - place - len(hint), 2 * (place - figure.end)) for place in places)
    return -sum(word in headers for word in hint.split()), min(gaps, default=len(source))
