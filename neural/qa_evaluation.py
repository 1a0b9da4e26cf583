"""Scoring a question answerer, with each expert alone beside it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nspdsl.data.qa import QaExample, Unanswered, naming
from nspdsl.errors import LimitError
from nspdsl.progress import Progress
from nspdsl.questions.report import program_type, report
from nspdsl.questions.response import Response
from nspdsl.search import annotate

from .answerer import QuestionAnswerer
from .gate import Opinions

_CHUNK = 128


class QaEvaluation:
    """Runs an answerer over questions, of which any may lack an answer."""

    def __init__(self, answerer: QuestionAnswerer, examples: Sequence[QaExample | Unanswered]) -> None:
        self.answerer, self.examples = answerer, examples
        self.ids = [str(number if each.id is None else each.id) for number, each in enumerate(examples, 1)]
        inputs = []
        for example in examples:
            with naming(example):
                inputs.append(answerer.checked(example.prepare()))
        self.opinions: list[Opinions] = []
        with Progress("answering", len(inputs)) as progress:
            for start in range(0, len(inputs), _CHUNK):
                self.opinions += answerer.consult(inputs[start : start + _CHUNK])
                progress.advance(len(self.opinions) - start)

    def responses(self) -> list[Response]:
        return [Response.of(self.answerer.gate.scored(each)) for each in self.opinions]

    def scores(self) -> dict[str, Any]:
        """From 0 to 100, over the questions that have answers."""
        pairs = zip(self.examples, self.responses(), strict=True)
        answered = [(example, response) for example, response in pairs if isinstance(example, QaExample)]
        counts = {
            "unanswered": len(self.examples) - len(answered),
            "programs": sum(each.drafts for each in self.opinions),
            "invalid_programs": sum(each.invalid_drafts for each in self.opinions),
        }
        if not answered:
            return {"count": 0, "em": None, "f1": None, **counts}
        examples, responses = zip(*answered, strict=True)
        return report(examples, responses, [self._program_type(each) for each in examples]) | counts

    def predictions(self) -> dict[str, str | list[str]]:
        """DROP's predictions file: each answer by its question's id, or else by its row's number."""
        answers = (response.answer for response in self.responses())
        return {
            name: each[0] if len(each) == 1 else list(each)
            for name, each in zip(self.ids, answers, strict=True)
        }

    def _program_type(self, example: QaExample) -> str:
        try:
            return program_type(annotate(example, most=1, language=self.answerer.language).programs)
        except LimitError:
            return "not searched"
