"""What each expert should learn from a question and its answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nspdsl.data.qa import QaExample
from nspdsl.language import Language, Node, NullWord, Symbol, parse, walk
from nspdsl.language.rewriting import quotes_in
from nspdsl.questions.answers import Answer, AnswerType
from nspdsl.search import annotate
from nspdsl.search.annotation import ProgramSource
from nspdsl.search.forms import training_form
from nspdsl.tagging import Prepared
from nspdsl.text.words import Span

DIGITS = 10


@dataclass(frozen=True, slots=True)
class SupervisedQuestion:
    """`programs` are best first. There are none for a number that no program gives."""

    prepared: Prepared
    answer: Answer
    programs: tuple[Node, ...]
    source: ProgramSource
    mismatches: tuple[str, ...]

    @property
    def has_program(self) -> bool:
        return bool(self.programs) and not isinstance(self.programs[0], NullWord)

    @property
    def digit(self) -> int | None:
        number = self.answer.number if self.answer.type is AnswerType.NUMBER else None
        return int(number) if number is not None and number in range(DIGITS) else None


def supervise_question(example: QaExample, most: int, language: Language | None = None) -> SupervisedQuestion:
    """The row's own programs if they give its answer, or else those of a search."""
    annotation, prepared = annotate(example, most=most, language=language), example.prepare()
    programs = dict.fromkeys(
        training_form(parse(program), prepared, language) for program in annotation.programs
    )
    return SupervisedQuestion(
        prepared, example.answer, tuple(programs), annotation.source, annotation.mismatches
    )


def occurrences(text: str, source: str) -> list[Span]:
    """Where the text stands as whole words, whatever its case, its blanks and the marks between its words."""
    words = re.findall(r"\d[\d,.]*\d|\w+", text)
    pattern = r"(?<!\w)(?<!\d[.,])" + r"\W{0,3}".join(map(re.escape, words)) + r"(?!\w|[.,]\d)"
    return [Span(*found.span()) for found in re.finditer(pattern, source, re.IGNORECASE)] if words else []


def answer_places(answer: Answer, prepared: Prepared, text: int) -> list[list[Span]]:
    """For each of the answer's spans, its occurrences in the passage (0) or the question (1)."""
    places = [occurrences(span, prepared.sources[text]) for span in answer.spans]
    if answer.type is AnswerType.DATE and not places[0]:
        tags = (tag for tag in prepared.tags if tag.symbol[0] == prepared.prefixes[text])
        return [[Span(tag.start, tag.end) for tag in tags if str(tag.value) == answer.spans[0]]]
    return places


def places_used(programs: Sequence[Node], prepared: Prepared) -> list[Span]:
    """The figures and quotes that the programs take from the passage."""
    nodes = [node for program in programs for node in walk(program)]
    names = {node.name for node in nodes if isinstance(node, Symbol) and node.name[0] == "N"}
    quotes = (quote for program in programs for quote in quotes_in(program))
    found = ((prepared.sources[0].find(quote), quote) for quote in quotes)
    return [
        *(Span(tag.start, tag.end) for tag in prepared.tags if tag.symbol in names),
        *(Span(start, start + len(quote)) for start, quote in found if start >= 0),
    ]
