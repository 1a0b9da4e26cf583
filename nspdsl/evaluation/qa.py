"""Scoring a question answerer, with each expert alone beside it."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from nspdsl.data.qa import QaExample, Unanswered, naming
from nspdsl.errors import LimitError
from nspdsl.evaluation.accuracy import percent
from nspdsl.evaluation.answers import score_of
from nspdsl.evaluation.calibration import calibration_error, coverage_curve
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
        inputs = []
        for example in examples:
            with naming(example):
                inputs.append(answerer.checked(example.prepare()))
        self.outputs = in_chunks("answering", answerer.run_experts, inputs)
        self._program_types: list[str] = []

    def responses(self) -> list[Response]:
        return [self.answerer.response(each) for each in self.outputs]

    def scores(self) -> dict[str, Any]:
        """From 0 to 100, over the questions that have answers."""
        answered = self.answered()
        counts = {"unanswered": len(self.examples) - len(answered)} | count_drafts(
            [each.votes for each in self.outputs]
        )
        answerable = [pair for pair in answered if pair[0].answer.spans]
        if not answerable:
            return {"count": 0, "em": None, "f1": None, **counts} | _abstention(answered)
        examples, responses = zip(*answerable, strict=True)
        self._program_types = self._program_types or [self._program_type(each) for each in examples]
        return report(examples, responses, self._program_types) | counts | _abstention(answered)

    def predictions(self) -> dict[str, str | list[str]]:
        """DROP's predictions file: each best guess by its question's id, or else by its row's number."""
        answers = (response.guess.bare_answer for response in self.responses())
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


def _abstention(answered: Sequence[tuple[QaExample, Response]]) -> dict[str, Any]:
    """What the minimum score does. An answer to a question that has none counts as wrong."""
    if not answered:
        return {}
    right = [score_of(response.guess, example)[1] for example, response in answered]
    given = [own for own, (_, response) in zip(right, answered, strict=True) if response.answer]
    declined = [not response.answer for example, response in answered if not example.answer.spans]
    scores = [response.score for _, response in answered if response.score is not None]
    is_scored = len(scores) == len(right)
    return {
        "coverage": round(100 * len(given) / len(right), 2),
        "f1_when_answered": round(100 * fmean(given), 2) if given else None,
        "unanswerable": len(declined),
        "unanswerable_declined": percent(declined) if declined else None,
        "calibration_error": calibration_error(scores, right) if is_scored else None,
        "coverage_curve": coverage_curve(scores, right) if is_scored else [],
    }
