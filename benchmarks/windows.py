"""The usual way to check a claim against a long source: a large classifier, on each window of it."""

from nspdsl.claims.labels import Label
from nspdsl.neural.models.classifier import Classifier
from nspdsl.neural.runtime.precision import choose_precision, computing_in, quantize_for_inference
from nspdsl.neural.runtime.pretrained import choose_device
from nspdsl.settings import ClassifierSettings

WINDOW, OVERLAP = 400, 50


class WindowClassifier:
    """In the same precision as nspdsl's models. A claim is entailed if any window entails it."""

    def __init__(self, device: str | None = None) -> None:
        self._device = choose_device(device)
        self._precision = choose_precision("auto", self._device)
        model = Classifier(
            ClassifierSettings("FacebookAI/roberta-large-mnli"), adapted=False, for_training=False
        )
        quantize_for_inference(
            model, self._precision, self._device, lambda *pair: model.distributions([pair])
        )
        self._model = model

    def label(self, premise: str, claim: str) -> Label:
        tokenizer = self._model.tokenizer
        ids = tokenizer(premise, add_special_tokens=False, verbose=False).input_ids
        starts = range(0, max(len(ids) - OVERLAP, 1), WINDOW - OVERLAP)
        with computing_in(self._precision, self._device):
            found = self._model.probabilities(
                [(tokenizer.decode(ids[at : at + WINDOW]), claim) for at in starts]
            )
        labels = {max(each, key=each.__getitem__) for each in found}
        return next(each for each in (Label.ENTAILMENT, Label.CONTRADICTION, Label.NEUTRAL) if each in labels)
