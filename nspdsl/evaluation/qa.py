"""Scoring a question answerer, with each expert alone beside it."""

from collections.abc import Sequence
from typing import Any

from nspdsl.data.qa import QaExample, Unanswered, naming
from nspdsl.errors import LimitError
from nspdsl.evaluation.drop import program_type, report
from nspdsl.progress import in_chunks
from nspdsl.questions.pipeline import QuestionPipeline
from nspdsl.questions.response import Response
from nspdsl.search import annotate
from nspdsl.viewable import Viewable
from nspdsl.writers.choice import count_drafts


class QaEvaluation(Viewable):
    """Runs an answerer over questions, of which any may lack an answer."""

    def __init__(self, answerer: QuestionPipeline, examples: Sequence[QaExample | Unanswered]) -> None:
        self.answerer, self.examples = answerer, examples
        self.ids = [str(number if each.id is None else each.id) for number, each in enumerate(examples, 1)]
        self._inputs = []
        for example in examples:
            with naming(example):
                self._inputs.append(answerer.checked(example.prepare()))
        self.outputs = in_chunks("answering", answerer.run_experts, self._inputs)
        self._program_types: list[str] = []

    def responses(self) -> list[Response]:
        return [self.answerer.response(*each) for each in zip(self._inputs, self.outputs, strict=True)]

    def scores(self) -> dict[str, Any]:
        """From 0 to 100, over the questions that have answers."""
        answered = self.answered()
        counts = {"unanswered": len(self.examples) - len(answered)} | count_drafts(
            [each.votes for each in self.outputs]
        )
        if not answered:
            return {"count": 0, "em": None, "f1": None, **counts}
        examples, responses = zip(*answered, strict=True)
        self._program_types = self._program_types or [self._program_type(each) for each in examples]
        return report(examples, responses, self._program_types) | counts

    def predictions(self) -> dict[str, str | list[str]]:
        """DROP's predictions file: each answer by its question's id, or else by its row's number."""
        answers = (response.bare_answer for response in self.responses())
        return {
            name: each[0] if len(each) == 1 else list(each)
            for name, each in zip(self.ids, answers, strict=True)
        }

    def answered(self) -> list[tuple[QaExample, Response]]:
        pairs = zip(self.examples, self.responses(), strict=True)
        return [(example, response) for example, response in pairs if isinstance(example, QaExample)]

    def _program_type(self, example: QaExample) -> str:
        try:
            return program_type(annotate(example, most=1, language=self.answerer.language).programs)
        except LimitError:
            return "not searched"
