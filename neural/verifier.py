"""Checks claims against a premise: programs first, and a classifier where they abstain."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

from nspdsl.claims.choice import Candidates
from nspdsl.claims.evidence import Case, split_cases
from nspdsl.claims.gate import Gate, Probabilities
from nspdsl.claims.panel import Pair, Panel
from nspdsl.claims.verdict import Policy, Verdict, verdicts_of
from nspdsl.errors import InputError
from nspdsl.language import Language
from nspdsl.settings import NliSettings, updated
from nspdsl.tagging import Prepared, prepare
from nspdsl.values import Type

from .adapters import fold_in
from .batching import in_batches
from .classifier import Classifier
from .decoder import ProgramDecoder
from .folder import ModelFolder
from .precision import choose_precision, computing_in, freeze
from .pretrained import choose_device

_DECODER_BATCH = 32
_CLASSIFIER_BATCH = 16


class Verifier:
    """Make one with `from_pretrained`. The classifier is loaded when it is first needed."""

    def __init__(
        self,
        folder: ModelFolder,
        *,
        device: str | None = None,
        expert: Policy | str = Policy.PROGRAMS_FIRST,
        language: Language | None = None,
        precision: str = "auto",
    ) -> None:
        self.folder = folder
        self.device = choose_device(device)
        self.precision = choose_precision(precision, self.device)
        self.language = language or Language()
        self.settings = updated(NliSettings(), folder.config["settings"])
        self.policy = self._resolve(expert)
        self.gate = Gate(**folder.config["gate"])
        self.decoder = ProgramDecoder(
            self.settings.decoder,
            folder.signatures(self.language),
            Type.BOOLEAN,
            folder.config["quotes"],
            for_training=False,
        )
        fold_in(self.decoder, folder.weights("decoder") or {}, self.settings.decoder)
        freeze(self.decoder, self.precision, self.device, self.decoder.rehearse)

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        device: str | None = None,
        expert: Policy | str = Policy.PROGRAMS_FIRST,
        language: Language | None = None,
        precision: str = "auto",
    ) -> Verifier:
        """`model` is a folder or a hub name, and by default the shipped model.

        `expert` is "programs-first", "development" (the paper's rule), "program" or "classifier".
        `precision` is "auto", "int8", "bf16" or "fp32".
        """
        return cls(
            ModelFolder.open(model, "nli"),
            device=device,
            expert=expert,
            language=language,
            precision=precision,
        )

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
        cases = [case for each in inputs for case in each]
        claims = (
            [Candidates(case) for case in cases] if self.policy is Policy.CLASSIFIER else self.draft(cases)
        )
        verdicts = verdicts_of(self.panel().decide(claims, self.policy), map(len, inputs))
        return [
            verdict.with_workings(own[0].whole, self.language) if own[0].whole else verdict
            for verdict, own in zip(verdicts, inputs, strict=True)
        ]

    def draft(self, cases: Sequence[Case]) -> list[Candidates]:
        """The decoder's programs for each claim, with what they find."""
        inputs = [case.local for case in cases]
        with computing_in(self.precision, self.device):
            write = partial(self.decoder.write, count=2)
            drafts = in_batches(inputs, lambda each: len(each.text), write, _DECODER_BATCH)
        return [Candidates.of(case, each, self.language) for case, each in zip(cases, drafts, strict=True)]

    def panel(self) -> Panel:
        return Panel(self.gate, self._classify)

    @cached_property
    def classifier(self) -> Classifier:
        weights = self.folder.weights("classifier")
        classifier = Classifier(self.settings.classifier, adapted=weights is not None, for_training=False)
        if weights is not None:
            fold_in(classifier, weights, self.settings.classifier)
        freeze(classifier, self.precision, self.device, lambda *pair: classifier.distributions([pair]))
        return classifier

    def _classify(self, pairs: list[Pair]) -> Sequence[Probabilities]:
        classify = self.classifier.probabilities
        with computing_in(self.precision, self.device):
            return in_batches(pairs, lambda pair: sum(map(len, pair)), classify, _CLASSIFIER_BATCH)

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
