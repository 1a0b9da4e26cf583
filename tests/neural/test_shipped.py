import json
from pathlib import Path

import pytest

import nspdsl
from nspdsl.neural import Verifier

SAM = "Sam had 98 pennies and spent 93 of them."
CASES = list(map(json.loads, (Path(__file__).parents[1] / "cases/claims.jsonl").read_bytes().splitlines()))


@pytest.fixture(scope="module")
def verifier():
    return Verifier.from_pretrained(device="cpu")


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        ("Ivy bought four notebooks at $3.50 each.", "She spent $14 on notebooks.", "entailment"),
        ("The 84 pupils were split equally into 7 teams.", "Each team had 77 pupils.", "contradiction"),
        ("Sales rose from 200 units to 250 units.", "Sales rose by 25%.", "entailment"),
        ("The city has 4,112,000 residents.", "The city has about 4.1 million residents.", "entailment"),
        (
            "More than 300 people came to the show.",
            "Fewer than 200 people came to the show.",
            "contradiction",
        ),
        ("More than 300 people came to the show.", "450 people came to the show.", "neutral"),
        (SAM, "He has 6 pennies now.", "contradiction"),
        (
            "The town had 7,300 residents, and 450 more moved in.",
            "It now has 6,850 residents.",
            "contradiction",
        ),
        ("The bakery baked 120 loaves on Monday and sold 85 of them.", "It sold 95 loaves.", "contradiction"),
        (SAM, "His sister owns 5 bicycles.", "neutral"),
        (SAM, "Sam spent some money.", "entailment"),
        ("Ann had $50 and spent $20.", "Ann has €30 left.", "neutral"),
    ],
)
def test_everyday_claims(verifier, premise, hypothesis, label):
    assert verifier.predict(premise=premise, hypothesis=hypothesis).label == label


def test_a_long_premise_and_two_claims_keep_the_whole_inputs_symbols(verifier):
    filler = " ".join(f"Ferry {number} left the quay on time." for number in range(100, 300))
    texts = {"premise": f"{filler} {SAM}", "hypothesis": "Sam has 5 pennies now. Sam has 6 pennies now."}
    verdict = verifier.predict(**texts)
    assert [claim.label for claim in verdict.claims] == ["entailment", "contradiction"]
    assert verdict.claims[0].e_program == "diff(M201,M202)=N1"
    assert nspdsl.run(verdict.c_program, nspdsl.prepare(**texts)) is True
    assert json.loads(json.dumps(verdict.to_json()))["label"] == "contradiction"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_figures_as_documents_write_them(verifier, case):
    assert verifier.predict(case["premise"], case["hypothesis"]).label == case["expect"]


def test_a_wrong_copy_in_a_long_premise_is_refuted(verifier):
    filler = " ".join(f"Ferry {number} left the quay on time." for number in range(100, 300))
    assert verifier.predict(f"{filler} {SAM}", "Sam spent 90 pennies.").label == "contradiction"
