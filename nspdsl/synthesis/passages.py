"""The model-written passages in `passages/`, with their questions. `docs/generating.md` has the format."""

import re
from collections.abc import Iterator
from importlib.resources import files

from nspdsl.data.qa import QaExample
from nspdsl.errors import InputError
from nspdsl.language import compile
from nspdsl.questions.answers import Answer
from nspdsl.questions.formatting import answer_text
from nspdsl.tagging import Prepared, prepare
from nspdsl.values import Null

_REFERENCE = re.compile(r"\[(?P<question>q:)?(?P<text>[^\]#]+)(?:#(?P<nth>\d+))?\]")


def bundled_passages() -> list[list[str]]:
    """Each passage's lines: the passage, then its questions."""
    paths = sorted((files("nspdsl.synthesis") / "passages").iterdir(), key=lambda path: path.name)
    blocks = (block for path in paths for block in path.read_text(encoding="utf-8").strip().split("\n\n"))
    return [block.strip().splitlines() for block in blocks]


def examples_of(lines: list[str]) -> Iterator[QaExample]:
    passage = lines[0].removeprefix("P ")
    return (read_question(passage, line) for line in lines[1:])


def read_question(passage: str, line: str) -> QaExample:
    head, question = line[2:].rsplit(" | ", 1)
    if line[0] == "=":
        prepared = prepare(passage=passage, question=question)
        program = compile(_REFERENCE.sub(lambda found: _symbol(found, prepared), head))
        if isinstance(value := program(prepared), Null):
            raise InputError(value.reason)
        given, programs = [answer_text(value, question)], (str(program),)
    else:
        given, programs = head.split(" ; "), ("NULL",)
    if (answer := Answer.read(given)) is None:
        raise InputError("the answer is empty")
    return QaExample(passage, question, answer, programs)


def _symbol(reference: re.Match[str], prepared: Prepared) -> str:
    """The tag that is the text, or failing that holds it."""
    text, prefix = reference["text"], "Q" if reference["question"] else "N"
    tags = [tag for tag in prepared.tags if tag.symbol[0] == prefix]
    within = re.compile(rf"(?<![\w.,]){re.escape(text)}(?![.,]?\d|\w)")
    found = [tag for tag in tags if tag.text == text] or [tag for tag in tags if within.search(tag.text)]
    if not found or (reference["nth"] is None and len(found) > 1) or int(reference["nth"] or 1) > len(found):
        raise InputError(f"{reference[0]} fits {len(found)} tags: {', '.join(tag.text for tag in found)}")
    return found[int(reference["nth"] or 1) - 1].symbol
