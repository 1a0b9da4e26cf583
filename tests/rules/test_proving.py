import json
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from nspdsl.cli.commands import app
from nspdsl.errors import InputError, LimitError
from nspdsl.rules import Theory, grounding, prove
from nspdsl.rules.counting import count_instances

FIGURE_2 = (
    "If someone sees the rabbit then they like the rabbit. The bear needs the tiger. "
    "If someone needs the tiger then the tiger sees the cat. "
    "If the tiger sees the cat then the cat chases the bear. "
    "If someone chases the bear then they need the lion."
)


def test_the_papers_example_has_both_intermediate_results():
    result = CliRunner().invoke(app, ["prove", "--context", FIGURE_2, "--claim", "The cat needs the lion."])
    assert result.stdout.splitlines() == [
        "true (depth 3)",
        "The cat needs the lion.  [result]",
        "├─ If someone chases the bear then they need the lion.  [rule]",
        "└─ The cat chases the bear.  [result]",
        "   ├─ If the tiger sees the cat then the cat chases the bear.  [rule]",
        "   └─ The tiger sees the cat.  [result]",
        "      ├─ If someone needs the tiger then the tiger sees the cat.  [rule]",
        "      └─ The bear needs the tiger.  [fact]",
    ]


def test_an_unprovable_claim_shows_the_condition_that_fails():
    conclusion = prove(FIGURE_2, "The bear likes the rabbit.")
    assert (conclusion.label, conclusion.is_proved) == (False, False)
    assert list(conclusion.tree())[-1] == "└─ The bear sees the rabbit.  [fails: no fact or rule gives it]"
    assert prove(FIGURE_2, "The bear does not like the rabbit.").label


def test_a_cycle_through_negation_proves_neither_side_nor_what_needs_one_to_be_false():
    theory = Theory(
        "If Al is not red then Al is big. If Al is not big then Al is red. If Al is not red then Al is odd."
    )
    assert not any(theory.prove(f"Al is {word}.").label for word in ("red", "big", "odd"))
    assert "cycle through negation" in theory.prove("Al is red.").proof[-1].reason


def test_a_rule_covers_an_entity_that_only_the_claim_names():
    assert prove("If someone is not red then they are green.", "Zed is green.").label


def test_a_contradiction_quotes_both_sentences():
    with pytest.raises(
        InputError, match=r'"Red things are big\." gives "Al is big\.", and "Al is not big\."'
    ):
        Theory("Al is red. Red things are big. Al is not big.")


def test_a_shared_result_is_one_node():
    conclusion = prove("Al is p. P things are q. Q things are r. Q, r things are t.", "Al is t.")
    assert [node.premises for node in conclusion.proof] == [(), (0,), (1,), (1, 2)]


@pytest.mark.parametrize("negation", ["", "not "])
def test_a_chain_of_ten_thousand_rules_needs_no_recursion(negation):
    rules = [f"If Al is {negation}a{n} then Al is a{n + 1}." for n in range(10_000)]
    conclusion = prove(" ".join(["Al is a0.", *reversed(rules)]), "Al is a10000.")
    assert conclusion.label and conclusion.depth == (1 if negation else 10_000)
    assert max(map(len, conclusion.tree())) < 200


def test_rules_that_apply_in_too_many_ways_are_refused(monkeypatch):
    monkeypatch.setattr(grounding, "MAX_RULE_INSTANCES", 100)
    with pytest.raises(LimitError, match="instances"):
        Theory(" ".join(f"B{n} is red." for n in range(20)) + " Everyone likes everything.")


def test_a_large_theory_is_refused_before_any_instance_is_built(monkeypatch):
    row = json.loads((Path(__file__).parents[1] / "cases" / "faults" / "large_theory.jsonl").read_text())
    monkeypatch.delattr(grounding, "Instance")
    with pytest.raises(LimitError, match="500,000 instances"):
        prove(**row)


def test_many_entities_are_no_reason_to_refuse_rules_that_apply_in_few_ways():
    facts = " ".join(f"B{n} likes B{n + 1}." for n in range(1000))
    assert prove(f"{facts} If someone likes something then it sees them.", "B8 sees B7.").label


def test_a_file_goes_on_after_a_bad_row_and_may_be_in_ruletakers_layout(tmp_path):
    asked = {"id": "q", "text": "The cat chases the bear.", "label": True, "meta": {"QDep": 2}}
    rows = [
        {"context": "Al is red or big.", "claim": "Al is red."},
        {"context": FIGURE_2, "questions": [asked]},
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    bad, good = map(
        json.loads,
        CliRunner().invoke(app, ["prove", "--file", str(tmp_path / "rows.jsonl")]).stdout.splitlines(),
    )
    assert bad["label"] is None and "red or big" in bad["error"]
    assert (good["id"], good["label"], good["depth"], len(good["proof"])) == ("q", True, 2, 3)


NAMES = "Al", "Bo"
VARIABLES = "someone", "something"


def atoms(terms):
    terms = st.sampled_from(terms)
    attributes = st.tuples(terms, st.sampled_from(["red", "big", "odd"]), st.just(""))
    return attributes | st.tuples(terms, st.just("like"), terms)


def clause(atom, positive=True):
    subject, word, object_ = atom
    if not object_:
        return f"{subject} is {'' if positive else 'not '}{word}"
    return f"{subject} {'likes' if positive else 'does not like'} {object_}"


def naive_depths(facts, rules):
    """The alternating fixed point over every ground instance, a round at a time."""
    ground = [
        (
            [(tuple(names.get(t, t) for t in atom), sign) for atom, sign in conditions],
            tuple(names.get(t, t) for t in head),
        )
        for conditions, head in rules
        for names in (dict(zip(VARIABLES, values, strict=True)) for values in product(NAMES, repeat=2))
    ]

    def closure(blocked):
        depths = dict.fromkeys(facts, 0)
        for depth in range(1, 12):
            fired = [
                h for body, h in ground if all(a in depths if sign else a not in blocked for a, sign in body)
            ]
            depths = dict.fromkeys(fired, depth) | depths
        return depths

    true = {}
    for _ in range(12):
        true = closure(closure(true))
    return true


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(atoms(NAMES), max_size=3),
    st.lists(
        st.tuples(
            st.lists(st.tuples(atoms(NAMES + VARIABLES), st.booleans()), min_size=1, max_size=3),
            atoms(NAMES + VARIABLES),
        ),
        min_size=1,
        max_size=8,
    ),
)
def test_labels_and_depths_agree_with_a_naive_evaluator(facts, rules):
    sentences = [f"{clause(fact)}." for fact in facts]
    for body, head in rules:
        known = {term for atom, _ in body for term in atom}
        worded = [term if term in known else term.replace("some", "every") for term in head]
        sentences.append(f"If {' and '.join(clause(*each) for each in body)} then {clause(worded)}.")
    theory, expected = Theory(" ".join(["Al is here. Bo is here.", *sentences])), naive_depths(facts, rules)
    entities = list(theory.lexicon.entities)
    count = len(grounding.ground(theory.rules, entities))
    assert count_instances(theory.rules, entities, 10_000) == count
    assert count_instances(theory.rules, entities, count - 1) is None
    for atom in *product(NAMES, ["red", "big", "odd"], [""]), *product(NAMES, ["like"], NAMES):
        conclusion = theory.prove(clause(atom))
        assert (conclusion.depth if conclusion.label else None) == expected.get(atom)
