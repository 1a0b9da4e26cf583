"""The inputs of the answerer's gate: the experts' confidences, and how far their answers agree."""

import math
from collections.abc import Sequence

from nspdsl.text.f1 import score

_LEAST = 1e-3
# Brings a log-probability to about the size of a probability.
_LOG_SCALE = 0.3
# Three for each of the five experts, and seven more.
ANSWER_FEATURES = 22


def answer_features(
    answers: Sequence[Sequence[str]],
    confidences: Sequence[float],
    null_probability: float,
    program: str,
    is_text: bool,
) -> list[float]:
    """The last three answers are sequence labelling's, the digit's and the program's."""
    *_, labelled, digit, computed = answers
    agreements = (
        max(score(answer, other)[1] for at, other in enumerate(answers) if at != index)
        for index, answer in enumerate(answers)
    )
    flags = len(labelled) > 1, is_text, program.startswith("count"), 'count("' in program, computed == digit
    return [*with_logs(confidences), *agreements, *with_logs([null_probability]), *map(float, flags)]


def with_logs(probabilities: Sequence[float]) -> list[float]:
    return [*probabilities, *(_LOG_SCALE * floored_log(probability) for probability in probabilities)]


def floored_log(probability: float) -> float:
    return math.log(max(probability, _LEAST))
