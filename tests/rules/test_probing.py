import math
import random
from itertools import product
from xml.etree import ElementTree

import pytest

from nspdsl.reports.plot import plot
from nspdsl.rules import prove
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.probing import Probe, divergence, implied
from nspdsl.rules.steps import extended

DIAMOND = "Al is p. P things are q. Q things are r. If something is q and r and not s then it is t."
EXAMPLES = [RuleExample(DIAMOND, "Al is t."), RuleExample(DIAMOND, "Al is u.")]


def test_p_star_agrees_with_enumerating_every_world_where_steps_share_an_ancestor():
    proof, rng = prove(DIAMOND, "Al is t.").proof, random.Random(0)
    beliefs = {node.rule or node.text: rng.uniform(0.2, 0.9) for node in proof}
    totals = [0.0] * len(proof)
    for values in product([False, True], repeat=len(beliefs)):
        world, true = dict(zip(beliefs, values, strict=True)), []
        for node in proof:
            true.append(world[node.rule or node.text] and all(true[each] for each in node.premises))
            totals[node.id] += true[-1] * math.prod(
                p if world[text] else 1 - p for text, p in beliefs.items()
            )
    assert "Al is not s." in beliefs and implied(proof, beliefs) == pytest.approx(totals)


def measure(beliefs, otherwise):
    return Probe(EXAMPLES).measure(lambda pairs: [beliefs.get(claim, otherwise) for _, claim in pairs])


def test_a_model_that_follows_the_logic_scores_zero():
    result = measure({"Al is q.": 0.9**2, "Al is r.": 0.9**3, "Al is t.": 0.9**5, "Al is u.": 0.1}, 0.9)
    assert (result["accuracy"], result["kl"], result["cases"]) == (100, {"1": 0, "2": 0, "3": 0}, [])


def test_a_model_that_is_sure_of_the_conclusion_alone_scores_high_and_is_listed():
    result = measure({"Al is t.": 0.999}, 0.2)
    assert result["kl"]["3"] == pytest.approx(divergence(0.999, 0.2**5), abs=1e-4) and result["kl"]["3"] > 7
    assert result["step_accuracy"] == {"1": 0, "2": 0, "3": 100}
    [case] = result["cases"]
    assert [(step["text"], step["p"]) for step in case["steps"]] == [
        ("Al is q.", 0.2),
        ("Al is r.", 0.2),
        ("Al is t.", 0.999),
    ]


@pytest.mark.parametrize("always", [0, 1])
def test_a_model_with_one_answer_has_no_divergence_and_is_at_chance_on_the_steps(always):
    result = measure({}, always)
    assert set(result["kl"].values()) == {0} and set(result["balanced_accuracy"].values()) == {50}


def test_a_step_is_wholly_right_when_its_negation_is_disbelieved():
    result = measure({"Al is not q.": 0.1, "Al is t.": 0.1}, 0.9)
    assert result["balanced_accuracy"] == {"1": 100, "2": 50, "3": 0}


def test_the_interval_holds_the_mean_and_narrows_with_more_contexts():
    def interval(count):
        rng = random.Random(0)
        rows = [RuleExample(f"B{n} is p. P things are q.", f"B{n} is q.") for n in range(count)]
        result = Probe(rows).measure(
            lambda pairs: [0 if "not" in claim else rng.uniform(0.5, 1) for _, claim in pairs]
        )
        low, high = result["kl_intervals"]["1"]
        assert low < result["kl"]["1"] < high
        return high - low

    assert interval(200) < interval(20) / 2


def test_certainty_gives_a_finite_divergence():
    assert divergence(1, 0) == pytest.approx(math.log(1e6), rel=1e-4)


def test_the_plot_keeps_a_models_name_as_text():
    picture = ElementTree.fromstring(plot({"<a&b>": measure({}, 0.7), "c": measure({}, 0.9)}))
    assert "● <a&b>" in picture.itertext() and len(picture.findall("{*}polyline")) == 4


def test_the_extended_rows_have_every_step_with_its_negation():
    rows = {row["claim"]: (row["label"], row["depth"], row["kind"]) for row in extended(EXAMPLES)}
    assert len(rows) == 16
    assert (rows["Al is r."], rows["Al is not r."]) == ((True, 2, "result"), (False, 2, "result"))
    assert (rows["Al is not s."], rows["P things are not q."]) == ((True, 0, "assumed"), (False, 0, "rule"))
    assert len(list(extended(EXAMPLES, rules=False))) == 10
