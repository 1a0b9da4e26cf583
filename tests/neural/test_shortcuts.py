import nspdsl
from nspdsl.neural.models import classifier

SAM = "Sam had 98 pennies and spent 93."


def test_the_verifiers_networks_are_loaded_once_for_any_writers(monkeypatch):
    assert nspdsl.verify(SAM, "Sam has 5 pennies left.", writer=lambda _: "diff(N1,N2)").label == "entailment"
    monkeypatch.delattr(classifier.Classifier, "__init__")
    assert nspdsl.verify(SAM, "Sam spent 98 pennies.", writer=lambda _: "N2").label == "contradiction"
