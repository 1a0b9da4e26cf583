"""Checks claims against a premise: programs first, and a classifier where they abstain."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TypeVar

from nspdsl.claims.evidence import Case, split_cases
from nspdsl.claims.findings import Finding, weigh
from nspdsl.claims.judging import Probabilities, judge, question_for
from nspdsl.claims.verdict import Policy, Verdict
from nspdsl.errors import InputError
from nspdsl.language import Language
from nspdsl.settings import NliSettings, updated
from nspdsl.tagging import Prepared, prepare
from nspdsl.values import Type

from .adapters import merge_adapter, set_trained_weights
from .classifier import Classifier
from .decoder import ProgramDecoder
from .folder import ModelFolder
from .pretrained import choose_device

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")

_DECODER_BATCH = 32
_CLASSIFIER_BATCH = 8


class Verifier:
    """Make one with `from_pretrained`. The classifier is loaded when it is first needed."""

    def __init__(
        self,
        folder: ModelFolder,
        *,
        device: str | None = None,
        expert: Policy | str = Policy.PROGRAMS_FIRST,
        language: Language | None = None,
    ) -> None:
        self.folder = folder
        self.device = choose_device(device)
        self.language = language or Language()
        self.settings = updated(NliSettings(), folder.config["settings"])
        self.policy = self._resolve(expert)
        self.neutral_odds: float = folder.config["neutral_odds"]
        self.decoder = ProgramDecoder(
            self.settings.decoder, folder.signatures(self.language), Type.BOOLEAN, folder.config["quotes"]
        )
        set_trained_weights(self.decoder, folder.weights("decoder") or {})
        merge_adapter(self.decoder)
        self.decoder.to(self.device).eval()

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        device: str | None = None,
        expert: Policy | str = Policy.PROGRAMS_FIRST,
        language: Language | None = None,
    ) -> Verifier:
        """`model` is a folder or a hub name, and by default the shipped model.

        `expert` is "programs-first", "development" (the paper's rule), "program" or "classifier".
        """
        return cls(ModelFolder.open(model, "nli"), device=device, expert=expert, language=language)

    def predict(self, premise: str, hypothesis: str) -> Verdict:
        return self.predict_batch([(premise, hypothesis)])[0]

    def predict_batch(self, pairs: Iterable[tuple[str, str]]) -> list[Verdict]:
        """The verdicts on pairs of a premise and a hypothesis, in order."""
        return self.verdicts(
            [self.cases(prepare(premise=premise, hypothesis=claim)) for premise, claim in pairs]
        )

    def cases(self, prepared: Prepared) -> list[Case]:
        """One input's claims. Raises InputError if it can't be verified, so that it needn't spoil a batch."""
        return split_cases(prepared, lambda text: len(self.decoder.tokenize(text)))

    def verdicts(self, inputs: Sequence[Sequence[Case]]) -> list[Verdict]:
        return self.judge(self.examine(inputs, self.policy), self.policy, {})

    def examine(self, inputs: Sequence[Sequence[Case]], policy: Policy) -> list[list[Finding]]:
        """What the programs make of each input's claims."""
        cases = [case for each in inputs for case in each]
        if policy is Policy.CLASSIFIER:
            findings = [Finding(case) for case in cases]
        else:
            findings = _by_length(
                cases, lambda case: len(case.local.text), self._write_programs, _DECODER_BATCH
            )
        remaining = iter(findings)
        return [list(islice(remaining, len(each))) for each in inputs]

    def judge(
        self,
        inputs: Sequence[Sequence[Finding]],
        policy: Policy,
        answers: dict[tuple[str, str], Probabilities],
    ) -> list[Verdict]:
        """`answers` holds what the classifier has said so far, and is added to."""
        if policy is Policy.CLASSIFIER:
            inputs = [[Finding(finding.case) for finding in each] for each in inputs]
        questions = [[question_for(finding, policy) for finding in each] for each in inputs]
        unasked = list(dict.fromkeys(q for each in questions for q in each if q and q not in answers))
        if unasked:
            said = _by_length(
                unasked, lambda pair: sum(map(len, pair)), self.classifier.probabilities, _CLASSIFIER_BATCH
            )
            answers.update(zip(unasked, said, strict=True))
        return [
            Verdict.of(
                [judge(f, q and answers[q], self.neutral_odds) for f, q in zip(each, asked, strict=True)]
            )
            for each, asked in zip(inputs, questions, strict=True)
        ]

    @cached_property
    def classifier(self) -> Classifier:
        weights = self.folder.weights("classifier")
        classifier = Classifier(self.settings.classifier, adapted=weights is not None)
        if weights is not None:
            set_trained_weights(classifier, weights)
            merge_adapter(classifier)
        return classifier.to(self.device).eval()

    def _write_programs(self, cases: Sequence[Case]) -> list[Finding]:
        written = self.decoder.write([case.local for case in cases], 2, self.settings.decoder.abstain_above)
        return [
            weigh(case, e.source, c.source, e.probability * c.probability, self.language)
            for case, (e, c) in zip(cases, written, strict=True)
        ]

    def _resolve(self, expert: Policy | str) -> Policy:
        if expert not in tuple(Policy):
            raise InputError(f"unknown expert {expert!r}: the choices are {', '.join(Policy)}")
        if expert != Policy.DEVELOPMENT:
            return Policy(expert)
        scores = self.folder.config.get("development")
        if not scores:
            raise InputError("this model has no development scores: train it with --dev")
        # As in the paper, a NULL is never chosen, even where programs are the better expert.
        is_classifier_better = scores["classifier_only"] > scores["programs_only"]
        return Policy.CLASSIFIER if is_classifier_better else Policy.PROGRAMS_FIRST


def _by_length(
    inputs: Sequence[_Input],
    length: Callable[[_Input], int],
    answer: Callable[[list[_Input]], Sequence[_Output]],
    batch_size: int,
) -> list[_Output]:
    """The answers in the inputs' order, worked out in batches of like length, which need little padding."""
    order = sorted(range(len(inputs)), key=lambda index: length(inputs[index]))
    answers: dict[int, _Output] = {}
    for start in range(0, len(order), batch_size):
        batch = order[start : start + batch_size]
        answers.update(zip(batch, answer([inputs[index] for index in batch]), strict=True))
    return [answers[index] for index in range(len(inputs))]
