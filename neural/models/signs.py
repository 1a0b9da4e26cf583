"""The paper's NA-RoBERTa baseline: the predictors give each number a sign, in place of a decoder."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from nspdsl.batching import in_batches
from nspdsl.evidence.tokens import covering
from nspdsl.language import parse, unparse
from nspdsl.questions.answers import AnswerType
from nspdsl.search.qa_supervision import SupervisedQuestion
from nspdsl.search.signs import addends, signed_sum, signs_giving
from nspdsl.settings import PredictorSettings
from nspdsl.tagging import Prepared
from nspdsl.writers import Draft, Drafts

from .predictors import Logits, PredictorInput, Predictors

_SIGNS = 0, 1, -1
_HIDDEN = 256
_BATCH = 4


class SignPredictors(Predictors):
    """Also a `ProgramWriter`, whose one draft is the sum that the signs make."""

    def __init__(self, settings: PredictorSettings, for_training: bool = True) -> None:
        super().__init__(settings, for_training)
        self.max_tokens = settings.training_tokens
        self.signs = torch.nn.Sequential(
            torch.nn.Linear(self.summary_width * 3 // 2, _HIDDEN),
            torch.nn.GELU(),
            torch.nn.Linear(_HIDDEN, len(_SIGNS)),
        )

    def example(self, row: SupervisedQuestion) -> PredictorInput | None:
        """It learns from the answer alone: of the row's programs, only a sum of signed numbers stands."""
        number = row.answer.number if row.answer.type is AnswerType.NUMBER else None
        terms = addends(row.prepared)
        ways = [] if number is None else signs_giving(number, terms)
        example = super().example(
            replace(row, programs=tuple(parse(signed_sum(terms, way)) for way in ways[:1]))
        )
        if example and ways and number is not None:
            return replace(example, signs=signs_giving(number, addends(example.excerpt.local)))
        return example

    def loss(self, example: PredictorInput, logits: Logits) -> torch.Tensor:
        log_probs = self._log_probs(example, logits)
        loss = super().loss(example, logits) + 0 * log_probs.sum()
        if not example.signs:
            return loss
        chosen = torch.tensor([list(map(_SIGNS.index, way)) for way in example.signs], device=loss.device)
        return loss - log_probs.gather(1, chosen.T).sum(0).logsumexp(0)

    @torch.inference_mode()
    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        return in_batches(list(map(self.input, inputs)), len, self._drafts, _BATCH)

    def _drafts(self, examples: list[PredictorInput]) -> list[Drafts]:
        drafts = []
        for example, logits in zip(examples, self.logits(examples), strict=True):
            best, places = self._log_probs(example, logits).max(1)
            program = signed_sum(addends(example.excerpt.local), [_SIGNS[at] for at in places.tolist()])
            whole = unparse(example.excerpt.in_whole(parse(program)))
            drafts.append(Drafts(0.0, (Draft(whole, best.sum().exp().item()),)))
        return drafts

    def _log_probs(self, example: PredictorInput, logits: Logits) -> torch.Tensor:
        """By addend and sign. The 100 stands nowhere, so it goes by the summary alone."""
        tags = filter(None, (term.tag for term in addends(example.excerpt.local)))
        last = len(example.passage) - 1
        places = [min(covering(example.passage, tag.start, tag.end).start, last) for tag in tags]
        states = torch.nn.functional.pad(logits.states[places], (0, 0, 1, 0))
        scores: torch.Tensor = self.signs(torch.cat([states, logits.summary.expand(len(states), -1)], 1))
        return scores.float().log_softmax(1)


def predictors_for(settings: PredictorSettings, for_training: bool = True) -> Predictors:
    return (SignPredictors if settings.signs else Predictors)(settings, for_training)
