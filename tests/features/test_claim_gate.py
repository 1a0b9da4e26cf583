import pytest

import nspdsl
from nspdsl.claims.gate import ClaimGate
from nspdsl.features.v1.claim_gate import wording_features


@pytest.mark.parametrize(
    ("premise", "claim", "doubts"),
    [
        ("20 own a cat and 10 a dog.", "Five own both.", {"overlap"}),
        ("One costs $20 and one $10.", "Both cost $30 together.", set()),
        ("She hopes to sell 20 and then 10.", "She sold 30.", {"plan"}),
        ("She hopes to sell 20 and then 10.", "She aims to sell 30.", set()),
        ("He bought three boxes.", "He has 72 tiles.", {"lone_figure"}),
    ],
)
def test_the_wording_raises_its_doubts(premise, claim, doubts):
    found = wording_features(nspdsl.prepare(premise=premise, hypothesis=claim))
    assert {name for name, value in found.items() if value} == doubts


def test_a_gate_ignores_features_that_it_has_no_weight_for():
    gate = ClaimGate({"null": 1.0})
    assert gate.is_decided({"null": -1.0, "overlap": 1.0}) and not gate.prefers_classifier(
        {"null": -1.0, "overlap": 1.0}
    )
