"""Scoring a question answerer, with each expert alone beside it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nspdsl.data.qa import QaExample, Unanswered, naming
from nspdsl.errors import LimitError
from nspdsl.progress import in_chunks
from nspdsl.questions.report import program_type, report, score_of
from nspdsl.questions.response import Response
from nspdsl.reports.answers import spelled
from nspdsl.reports.lists import Item
from nspdsl.reports.markup import Html
from nspdsl.reports.scores import scores_view
from nspdsl.search import annotate
from nspdsl.viewable import Viewable

from .answerer import QuestionAnswerer


class QaEvaluation(Viewable):
    """Runs an answerer over questions, of which any may lack an answer."""

    def __init__(self, answerer: QuestionAnswerer, examples: Sequence[QaExample | Unanswered]) -> None:
        self.answerer, self.examples = answerer, examples
        self.ids = [str(number if each.id is None else each.id) for number, each in enumerate(examples, 1)]
        self._inputs = []
        for example in examples:
            with naming(example):
                self._inputs.append(answerer.checked(example.prepare()))
        self.opinions = in_chunks("answering", answerer.consult, self._inputs)
        self._program_types: list[str] = []

    def responses(self) -> list[Response]:
        return [self.answerer.response(*each) for each in zip(self._inputs, self.opinions, strict=True)]

    def scores(self) -> dict[str, Any]:
        """From 0 to 100, over the questions that have answers."""
        answered = self._answered()
        counts = {
            "unanswered": len(self.examples) - len(answered),
            "programs": sum(each.drafts for each in self.opinions),
            "invalid_programs": sum(each.invalid_drafts for each in self.opinions),
        }
        if not answered:
            return {"count": 0, "em": None, "f1": None, **counts}
        examples, responses = zip(*answered, strict=True)
        self._program_types = self._program_types or [self._program_type(each) for each in examples]
        return report(examples, responses, self._program_types) | counts

    def predictions(self) -> dict[str, str | list[str]]:
        """DROP's predictions file: each answer by its question's id, or else by its row's number."""
        answers = (response.answer for response in self.responses())
        return {
            name: each[0] if len(each) == 1 else list(each)
            for name, each in zip(self.ids, answers, strict=True)
        }

    def view(self) -> Html:
        errors = [
            Item(
                example.question,
                f"said {spelled(response)}; expected {'; '.join(example.answer.spans)}",
                (f"answer: {example.answer.type}", f"expert: {response.expert}"),
                response.view,
            )
            for example, response in self._answered()
            if not score_of(response, example)[0]
        ]
        return scores_view(self.scores(), errors)

    def _answered(self) -> list[tuple[QaExample, Response]]:
        pairs = zip(self.examples, self.responses(), strict=True)
        return [(example, response) for example, response in pairs if isinstance(example, QaExample)]

    def _program_type(self, example: QaExample) -> str:
        try:
            return program_type(annotate(example, most=1, language=self.answerer.language).programs)
        except LimitError:
            return "not searched"
