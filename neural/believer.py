"""Any Hugging Face classifier or one from `train rules`, asked whether claims are true of their contexts."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from nspdsl.batching import in_batches
from nspdsl.errors import InputError
from nspdsl.settings import ClassifierSettings, RulesSettings, updated

from .models.classifier import Classifier
from .models.rule_classifier import RuleClassifier
from .runtime.adapters import merge_adapter
from .runtime.folder import ModelFolder
from .runtime.precision import computing_in, quantize_for_inference
from .runtime.pretrained import Pretrained, choose_device
from .runtime.process import keeping_random_state

_TRUE_LABELS = "true", "entailment", "entailed", "yes"
_BATCH = 16


class Believer:
    """`true_label` is the name or the index of the label that says true, if its name doesn't tell.

    It works in fp32, since KL hangs on probabilities near 0 and 1. `bf16` is faster where the device has it.
    """

    @keeping_random_state()
    def __init__(
        self,
        model: str | Path,
        *,
        true_label: str | None = None,
        device: str | None = None,
        bf16: bool = False,
    ) -> None:
        chosen, precision = choose_device(device), "bf16" if bf16 else "fp32"
        self._computing = partial(computing_in, precision, chosen)
        self._believe: Callable[[Sequence[tuple[str, str]]], list[float]]
        pretrained = Pretrained(str(model))
        if "format_version" in pretrained.config_dict():
            folder = ModelFolder.open(model, "rules")
            settings = updated(RulesSettings(), folder.config["settings"]).classifier
            trained = RuleClassifier(settings, for_training=False)
            merge_adapter(trained, folder.weights("classifier") or {}, settings)
            quantize_for_inference(trained, precision, chosen, lambda *_: None)
            self._believe = trained.beliefs
            return
        config = pretrained.config()
        if not any(name.endswith("ForSequenceClassification") for name in config.architectures or ()):
            raise InputError(f"{model} is no classifier: it has no trained head for pairs of texts")
        names = [config.id2label[index] for index in range(config.num_labels)]
        self._true = _true_index(names, true_label, model)
        self.classifier = Classifier(ClassifierSettings(str(model)), adapted=False, any_labels=True)
        self.classifier.to(chosen).eval()
        self._believe = self._classify

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The probability of the true label, for each pair of a context and a claim."""
        with self._computing():
            return self._believe(pairs)

    def _classify(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        rows = in_batches(pairs, lambda pair: sum(map(len, pair)), self.classifier.distributions, _BATCH)
        return [row[self._true] for row in rows]


def _true_index(names: list[str], wanted: str | None, model: str | Path) -> int:
    lowered = [name.lower() for name in names]
    if len(names) < 2:
        raise InputError(f"{model} gives a single score, and not the probabilities of labels")
    for name in _TRUE_LABELS if wanted is None else [wanted.lower()]:
        if name in lowered:
            return lowered.index(name)
    if wanted is None and lowered == ["label_0", "label_1"]:
        return 1
    if wanted and wanted in map(str, range(len(names))):
        return int(wanted)
    raise InputError(f"say which of {model}'s labels means true, with --true-label: {', '.join(names)}")
