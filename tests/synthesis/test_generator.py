import itertools
import json
import operator
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

import nspdsl
from nspdsl.cli.commands import app
from nspdsl.data.duplicates import NearDuplicates
from nspdsl.data.nli import read_nli
from nspdsl.language import Symbol, unparse
from nspdsl.language.bounds import BOUNDS, programs_for
from nspdsl.search.nli_supervision import supervise_claims
from nspdsl.synthesis import generate_nli
from nspdsl.synthesis.claim_rows import Odds, fill
from nspdsl.synthesis.mawps import read_mawps
from nspdsl.synthesis.scenario import as_written, bundled_scenarios

HELD_OUT = Path(__file__).parents[2] / "benchmarks" / "data" / "everyday_test.jsonl"
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def test_generated_programs_give_their_labels_on_the_tagged_text():
    examples = list(generate_nli(400, seed=5))
    assert supervise_claims(examples).sources == {"supplied": 400}
    assert {example.label for example in examples} == {"entailment", "neutral", "contradiction"}
    assert examples[:20] == list(generate_nli(20, seed=5)) != list(generate_nli(20, seed=6))


def test_nearly_every_claim_of_every_scenario_can_be_filled():
    rng = random.Random(0)
    claims = [(scenario.premise, claim) for scenario in bundled_scenarios() for claim in scenario.claims]
    assert sum(fill(premise, claim, Odds(), rng) is None for premise, claim in claims) < 0.02 * len(claims)


def test_no_scenario_repeats_a_held_out_claim():
    held_out = NearDuplicates(example.premise for example in read_nli(HELD_OUT))
    assert [each.premise for each in bundled_scenarios() if as_written(each.premise) in held_out] == []


@pytest.mark.parametrize(("known", "stated"), list(itertools.product([None, *BOUNDS.values()], repeat=2)))
@pytest.mark.parametrize("claimed", [9, 10, 11])
def test_programs_for_bounds_agree_with_trying_every_value(known, stated, claimed):
    def holds(bound, value, figure):
        return RELATIONS[bound.operator](value, figure) if bound else value == figure

    outcomes = {holds(stated, half / 2, claimed) for half in range(41) if holds(known, half / 2, 10)}
    programs = programs_for(Symbol("M1"), Symbol("N1"), known, stated)
    results = [nspdsl.run(unparse(program), {"M1": 10, "N1": claimed}) for program in programs]
    assert results == [outcomes == {True}, outcomes == {False}]


@pytest.mark.parametrize(
    ("body", "question", "premise", "claim"),
    [
        (
            "Ida had number0 figs . If number1 rot ,",
            "how many figs does she have left ?",
            "Ida had {a:9} figs. {b:4} rot.",
            "She has {x} figs left.",
        ),
        (
            "Bo 's hat cost $ number0 , less $ number1 .",
            "How much did Bo pay ?",
            "Bo's hat cost ${a:9}, less ${b:4}.",
            "Bo paid ${x}.",
        ),
        (
            "Of number0 owls , number1 flew off .",
            "How many owls are left ?",
            "Of {a:9} owls, {b:4} flew off.",
            "{x} owls are left.",
        ),
    ],
)
def test_a_word_problem_becomes_a_claim(tmp_path, body, question, premise, claim):
    row = {"Body": body, "Ques_Statement": question, "Numbers": "9.0 4.0", "Equation": "- number0 number1"}
    (tmp_path / "problems.jsonl").write_text(json.dumps(row))
    [scenario] = read_mawps(tmp_path / "problems.jsonl")
    assert (scenario.premise, scenario.claims[0].text) == (premise, claim)


def test_the_command_leaves_out_what_repeats_an_excluded_file(tmp_path):
    first = CliRunner().invoke(app, ["generate", "nli", "--count", "30"]).stdout
    (tmp_path / "first.jsonl").write_text(first)
    second = CliRunner().invoke(
        app, ["generate", "nli", "--count", "30", "--exclude", str(tmp_path / "first.jsonl")]
    )
    seen = NearDuplicates(json.loads(line)["premise"] for line in first.splitlines())
    assert [json.loads(line)["premise"] in seen for line in second.stdout.splitlines()] == [False] * 30
