"""The four neural experts for questions, and the answer's type: heads over one RoBERTa encoder."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch.nn.functional import layer_norm, softplus
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForQuestionAnswering

from nspdsl.evidence.excerpts import Excerpt, excerpt_of
from nspdsl.evidence.tokens import Token, covering, tokens_of
from nspdsl.features.v1.figures import FIGURE_FEATURES
from nspdsl.features.v1.spans import WORD_FEATURES
from nspdsl.language import Symbol
from nspdsl.questions.response import Amount, AnswerExpert, Candidate
from nspdsl.questions.slices import slice_candidate, slices_of
from nspdsl.search.qa_supervision import DIGITS, SupervisedQuestion, answer_places, places_used
from nspdsl.settings import PredictorSettings
from nspdsl.tagging import Prepared, prepare
from nspdsl.text.words import Span

from ..runtime.adapters import make_trainable
from ..runtime.agreement import refusing
from ..runtime.pretrained import Pretrained
from .features import nearest_figure_features, span_feature_tensors
from .spans import best_span, labelled_spans, labelling_loss, span_loss

# Four special tokens, and RoBERTa's first two positions, which are reserved.
_RESERVED_POSITIONS = 6
_TOKEN_SCORES = 4
_WORD_SCORES = 6
# The labelling loss has a term for every token, and would drown the others.
_LABELLING_WEIGHT = 0.3
_ABSENCE_PRIOR = -2.5


@dataclass(frozen=True, slots=True)
class PredictorInput:
    """One input, and for training what each head should give. Places count tokens within their own text."""

    excerpt: Excerpt
    passage: tuple[Token, ...]
    question: tuple[Token, ...]
    in_passage: list[list[range]] = field(default_factory=list)
    in_question: list[range] = field(default_factory=list)
    digit: int | None = None
    experts: tuple[AnswerExpert, ...] = ()
    signs: Sequence[Sequence[int]] = ()

    def __len__(self) -> int:
        return len(self.passage) + len(self.question)


class PredictorOutput(NamedTuple):
    """`types` and `absence` are the probabilities of each answer type, and of no answer."""

    candidates: list[Candidate]
    types: list[float]
    summary: torch.Tensor
    absence: float


class Logits(NamedTuple):
    passage_span: torch.Tensor
    question_span: torch.Tensor
    labels: torch.Tensor
    digits: torch.Tensor
    types: torch.Tensor
    summary: torch.Tensor
    absence: torch.Tensor
    states: torch.Tensor


class Predictors(torch.nn.Module):
    def __init__(self, settings: PredictorSettings, for_training: bool = True) -> None:
        super().__init__()
        self.settings = settings
        base = Pretrained(settings.base_model, settings.revision)
        config = base.config(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
        config.num_labels = 2
        self.tokenizer = base.tokenizer()
        model = base.model(AutoModelForQuestionAnswering, config)
        with refusing(settings.base_model, "the predictors"):
            make_trainable(model, settings, for_training)
            self._add_heads(model)
            if for_training:
                # The pass is the model's own, so it only has to run.
                self.calibrate("Ann had 12 pens, and lost 5.", "How many are left?")

    def _add_heads(self, model: Any) -> None:
        config = model.config
        self.encoder = model.base_model
        self.summary_width = 2 * config.hidden_size
        # All three start from the base model's own span head, which a SQuAD model has trained.
        self.passage_span, self.question_span, self.labels = (
            copy.deepcopy(model.qa_outputs).requires_grad_() for _ in range(3)
        )
        self.digits = torch.nn.Linear(self.summary_width, DIGITS)
        self.types = torch.nn.Linear(self.summary_width, len(AnswerExpert))
        self.traits = torch.nn.Linear(self.summary_width, FIGURE_FEATURES * _TOKEN_SCORES)
        self.hints = torch.nn.Linear(self.summary_width, WORD_FEATURES * _WORD_SCORES + 1)
        self.absence = torch.nn.Linear(self.summary_width, 2)
        for head in self.digits, self.types, self.traits, self.hints, self.absence:
            torch.nn.init.zeros_(head.weight)
            torch.nn.init.zeros_(head.bias)
        self._limit: int = config.max_position_embeddings - _RESERVED_POSITIONS

    def count_tokens(self, text: str) -> int:
        return len(tokens_of(self.tokenizer, text))

    def input(
        self, prepared: Prepared, limit: int | None = None, needed: Sequence[Span] = ()
    ) -> PredictorInput:
        question = tokens_of(self.tokenizer, prepared.sources[1])
        room = self._limit - len(question)
        excerpt = excerpt_of(prepared, min(limit or room, room), self.count_tokens, needed)
        if self.count_tokens(excerpt.local.sources[0]) > room:
            excerpt = excerpt_of(prepared, room, self.count_tokens)
        return PredictorInput(excerpt, tokens_of(self.tokenizer, excerpt.local.sources[0]), question)

    def example(self, row: SupervisedQuestion) -> PredictorInput | None:
        """None if there is an answer, but no expert can give it."""
        if not row.answer.spans:
            return self.input(row.prepared, self.settings.training_tokens)
        first = [places[0] for places in answer_places(row.answer, row.prepared, 0) if places]
        needed = places_used(row.programs[:1], row.prepared) if row.has_program else []
        is_computed = (
            row.has_program and row.answer.number is not None and not isinstance(row.programs[0], Symbol)
        )
        unseen = self.input(
            row.prepared, self.settings.training_tokens, needed if is_computed else needed + first
        )
        in_passage, in_question = (
            [
                [covering(tokens, *place) for place in places]
                for places in answer_places(row.answer, unseen.excerpt.local, text)
            ]
            for text, tokens in enumerate((unseen.passage, unseen.question))
        )
        # That a count or a sum also stands in the text is chance.
        in_passage = in_passage if all(in_passage) and not is_computed else []
        asked = in_question[0] if len(in_question) == 1 and not is_computed else []
        able = {
            AnswerExpert.PASSAGE_SPAN: len(in_passage) == 1,
            AnswerExpert.QUESTION_SPAN: bool(asked),
            AnswerExpert.SEQUENCE_LABELLING: len(in_passage) > 1,
            AnswerExpert.DIGIT: row.digit is not None and not row.has_program,
            AnswerExpert.PROGRAM: row.has_program,
        }
        experts = tuple(expert for expert in AnswerExpert if able[expert])
        example = PredictorInput(
            unseen.excerpt, unseen.passage, unseen.question, in_passage, asked, row.digit, experts
        )
        return example if experts else None

    def forward(self, examples: Sequence[PredictorInput]) -> torch.Tensor:
        return torch.stack(list(map(self.loss, examples, self.logits(examples))))

    def loss(self, example: PredictorInput, logits: Logits) -> torch.Tensor:
        """The sum over the heads that can give its answer, and the type's."""
        # Every head needs a gradient in every batch, for processes to exchange.
        loss = 0 * sum(each.sum() for each in logits) + softplus(
            logits.absence if example.experts else -logits.absence
        )
        if example.experts:
            able = [list(AnswerExpert).index(each) for each in example.experts]
            loss = loss - logits.types.log_softmax(0)[able].mean()
        if len(example.in_passage) == 1:
            loss = loss + span_loss(logits.passage_span, example.in_passage[0])
        if example.in_passage:
            loss = loss + _LABELLING_WEIGHT * labelling_loss(logits.labels, example.in_passage)
        if example.in_question:
            loss = loss + span_loss(logits.question_span, example.in_question)
        if example.digit is not None:
            loss = loss - logits.digits.log_softmax(0)[example.digit]
        return loss

    @torch.inference_mode()
    def read(self, examples: Sequence[PredictorInput]) -> list[PredictorOutput]:
        outputs = []
        for example, on_device in zip(examples, self.logits(examples), strict=True):
            logits, excerpt = Logits(*(each.cpu() for each in on_device)), example.excerpt
            types, absence = logits.types.softmax(0).tolist(), logits.absence.sigmoid().item()
            labelled = labelled_spans(logits.labels, list_probability(types) > 0.5)
            found = {
                AnswerExpert.PASSAGE_SPAN: (best_span(logits.passage_span), example.passage, "passage"),
                AnswerExpert.QUESTION_SPAN: (best_span(logits.question_span), example.question, "question"),
                AnswerExpert.SEQUENCE_LABELLING: (labelled, example.passage, "passage"),
            }
            candidates = []
            for expert, ((places, confidence), tokens, source) in found.items():
                slices = slices_of(places, tokens, source, excerpt)
                candidates.append(slice_candidate(expert, slices, confidence, excerpt))
            probability, digit = (each.item() for each in logits.digits.softmax(0).max(0))
            amounts = (Amount(int(digit), None),)
            candidates.append(
                Candidate(
                    AnswerExpert.DIGIT,
                    (str(digit),),
                    probability,
                    excerpt.evidence,
                    int(digit),
                    amounts=amounts,
                )
            )
            outputs.append(PredictorOutput(candidates, types, logits.summary, absence))
        return outputs

    def calibrate(self, passage: str, question: str) -> None:
        self.read([self.input(prepare(passage=passage, question=question))])

    def logits(self, examples: Sequence[PredictorInput]) -> list[Logits]:
        opening, end, device = (
            self.tokenizer.cls_token_id,
            self.tokenizer.sep_token_id,
            self.digits.weight.device,
        )
        rows = [
            torch.tensor(
                [opening, *(t.id for t in each.question), end, end, *(t.id for t in each.passage), end]
            )
            for each in examples
        ]
        ids = pad_sequence(rows, True, self.tokenizer.pad_token_id).to(device)
        mask = pad_sequence([torch.ones_like(row) for row in rows], True).to(device)
        logits = []
        for example, states in zip(
            examples, self.encoder(ids, attention_mask=mask).last_hidden_state, strict=True
        ):
            question = states[1 : 1 + len(example.question)]
            passage = states[3 + len(example.question) :][: len(example.passage)]
            summary = layer_norm(torch.cat([states[0], question.mean(0)]), (self.summary_width,))
            local = example.excerpt.local
            by_figure = nearest_figure_features(local, example.passage).to(passage) @ self.traits(
                summary
            ).view(FIGURE_FEATURES, _TOKEN_SCORES)
            in_passage, in_question, counted = (
                each.to(passage) for each in span_feature_tensors(local, example.passage, example.question)
            )
            trust, weights = self.hints(summary).split([1, WORD_FEATURES * _WORD_SCORES])
            weights = weights.view(WORD_FEATURES, _WORD_SCORES)
            # A SQuAD 2.0 model points at its first token where it finds no answer.
            spans = self.passage_span(torch.cat([states[:1], passage])).float()
            bias, trusted = self.absence(summary)
            heads = (
                self.passage_span(passage) + by_figure[:, :2] + in_passage @ weights[:, :2],
                self.question_span(question) + in_question @ weights[:, 2:4],
                self.labels(passage) + by_figure[:, 2:] + in_passage @ weights[:, 4:],
                self.digits(summary) + trust * counted,
                self.types(summary),
                summary,
                bias + trusted * (spans[0] - spans[1:].logsumexp(0)).sum().detach() / 10 + _ABSENCE_PRIOR,
                passage,
            )
            logits.append(Logits(*(each.float() for each in heads)))
        return logits


def list_probability(types: Sequence[float]) -> float:
    return types[list(AnswerExpert).index(AnswerExpert.SEQUENCE_LABELLING)]
