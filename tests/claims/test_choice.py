import random

import pytest

import nspdsl
from nspdsl.claims.cases import split_cases
from nspdsl.claims.choice import ClaimDrafts
from nspdsl.claims.gate import ClaimGate
from nspdsl.claims.judge import ClaimJudge
from nspdsl.claims.labels import Label
from nspdsl.claims.rewording import topic
from nspdsl.claims.verdict import Policy
from nspdsl.features.v1.claim_gate import gate_features
from nspdsl.language import parse, unparse
from nspdsl.language.rewriting import negate
from nspdsl.writers import Draft, Drafts

SAM = "Sam had 98 pennies and spent 93."
UNSURE = dict(zip(Label, (0.2, 0.5, 0.3), strict=True))


def candidates(premise, hypothesis, drafts, null=0.0):
    [case] = split_cases(nspdsl.prepare(premise=premise, hypothesis=hypothesis), 280, len)
    pairs = [(e, unparse(negate(parse(e)))) if isinstance(e, str) else e for e in drafts]
    return ClaimDrafts.of(case, Drafts(null, tuple(map(Draft, pairs, drafts.values()))))


@pytest.mark.parametrize(
    ("premise", "hypothesis", "draft", "programs", "label"),
    [
        (
            "He had 9 and won 3.",
            "He has over 10.",
            "add(M1,M2)<N1",
            ("add(M1,M2)>N1", "add(M1,M2)<=N1"),
            "entailment",
        ),
        ("It is 49.", "It is about 50.", "M1=N1", ("approx(M1,N1)", "not(approx(M1,N1))"), "entailment"),
        ("More than 200 came.", "Over 350 came.", "M1>N1", ("M1>=N1", "1=0"), "neutral"),
        ("More than 200 came.", "200 came.", "M1=N1", ("1=0", "M1>=N1"), "contradiction"),
        ("At least 200 came.", "Over 150 came.", ("1=0", "M1>=N1"), ("M1>N1", "1=0"), "entailment"),
        (
            "Of 9, more than 3 left.",
            "Under 7 remain.",
            "diff(M1,M2)<N1",
            ("diff(M1,M2)<=N1", "1=0"),
            "entailment",
        ),
        ("He ran 60 km over 3 days.", "He ran 20 km a day.", "div(M1,M2)=N1", None, "entailment"),
        ("It holds 350.", "It doesn't hold more than 400.", "M1<=N1", None, "entailment"),
        ("It holds 350.", "It holds no more than 400.", "M1>N1", ("M1<=N1", "M1>N1"), "entailment"),
        ("Sales were 350.", "Sales topped 300.", "M1>N1", None, "entailment"),
        ("Ann has 3 and Bob 4.", "Neither has more than 5.", "max(M1,M2)<=N1", None, "entailment"),
        (
            "It can't hold more than 8.",
            "It can hold 12.",
            ("1=0", "M1<N1"),
            ("1=0", "M1<N1"),
            "contradiction",
        ),
        (
            "Over 200 men and 300 women came.",
            "Over 500 came.",
            "add(M1,M2)>N1",
            ("add(M1,M2)>=N1", "1=0"),
            "entailment",
        ),
        ("It was repaid over 6 months.", "It was repaid in 6 months.", "M1=N1", None, "entailment"),
        ("It took 6 months.", "It was repaid over 6 months.", "M1=N1", None, "entailment"),
        ("Tea was $8 and cake $2.", "The total comes up to $12.", "add(M1,M2)=N1", None, "contradiction"),
        ("About 500 came.", "503 came.", "M1=N1", ("M1=N1", "not(approx(N1,M1))"), "neutral"),
        ("About 500 came.", "700 came.", "M1=N1", ("M1=N1", "not(approx(N1,M1))"), "contradiction"),
        ("It opened in 1850.", "It opened around 2000.", "M1=N1", ("M1=N1", "not(approx(M1,N1))"), "neutral"),
        ("More than 200 came.", "Between 300 and 400 came.", "M1>=N1&M1<=N2", ("1=0", "1=0"), None),
        ("Inflation hit 2.3%.", "Inflation tops 2%.", "M1=N1", ("M1>N1", "M1<=N1"), "entailment"),
        (
            "It fell 51%.",
            "It lost half.",
            "M1=N1",
            ("approx(div(M1,100),N1)", "not(approx(div(M1,100),N1))"),
            "entailment",
        ),
        ("It is beyond 40.", "It is 50.", ("1=0", "M1>=N1"), ("1=0", "M1>=N1"), "neutral"),
    ],
)
def test_a_comparison_follows_the_qualifiers_in_both_texts(premise, hypothesis, draft, programs, label):
    finding, _ = candidates(premise, hypothesis, {draft: 1.0}).choose(1)
    assert finding.programs == (programs or (draft, unparse(negate(parse(draft)))))
    assert finding.label == label


@pytest.mark.parametrize(("count", "label"), [("The two", "entailment"), ("The three", None), ("Two", None)])
def test_a_count_of_the_terms_is_checked_too(count, label):
    finding, _ = candidates(
        "A took 4 and B took 5.", f"{count} shops took 9.", {"add(M1,M2)=N2": 1.0}
    ).choose(1)
    assert finding.label == label
    assert ("count(M1,M2)=N1" in finding.programs[0]) == bool(label)


def test_a_match_outweighs_a_likelier_draft_only_by_the_match_odds():
    drafts = candidates(SAM, "He has 5.", {"add(M1,M2)=N1": 0.6, "diff(M1,M2)=N1": 0.2})
    assert drafts.choose(2)[0].label == "contradiction"
    assert drafts.choose(4)[0].programs[0] == "diff(M1,M2)=N1"


def test_a_true_bound_is_no_match():
    drafts = candidates(SAM, "He has over 50.", {"diff(M1,M2)>N1": 0.6, "add(M1,M2)>N1": 0.2})
    assert drafts.choose(100)[0].label == "contradiction"


@pytest.mark.parametrize("guess", ["diff(M2,M1)=N1", "add(M1,M1)=N1"])
def test_a_draft_with_the_wrong_sign_or_a_repeated_figure_counts_for_little(guess):
    assert (
        candidates(SAM, "He has 5.", {guess: 0.7, "diff(M1,M2)=N1": 0.2}).choose(1)[0].label == "entailment"
    )


def test_the_classifier_is_asked_only_when_it_could_change_the_outcome():
    asked = []
    gate = ClaimGate(ClaimGate().weights | {"neutral": 0.5})
    judge = ClaimJudge(gate, lambda pairs: [asked.append(pair[1]) or UNSURE for pair in pairs])
    claims = [
        candidates(SAM, hypothesis, {"diff(M1,M2)=N1": 1 - null}, null)
        for hypothesis, null in (("He has 5.", 0.001), ("He keeps 5.", 0.3), ("He is 5.", 0.95))
    ]
    decided = judge.decide(claims, Policy.PROGRAMS_FIRST)
    assert [(claim.expert, claim.e_program) for claim in decided] == [
        ("program", "diff(M1,M2)=N1"),
        ("program", "diff(M1,M2)=N1"),
        ("classifier", "NULL"),
    ]
    assert asked == ["He keeps 5.", "He keeps a certain number.", "He is 5."]


def test_the_gate_learns_which_feature_tells_the_experts_apart():
    rng = random.Random(0)

    def features(neutral):
        answer = (1 - neutral) / 2, neutral, (1 - neutral) / 2
        return gate_features(True, rng.uniform(0.2, 0.8), 0.5, [answer, (0.2, 0.5, 0.2)])

    gate = ClaimGate().fitted([(features(neutral), neutral > 0.5) for neutral in (0.05, 0.95) * 30])
    assert [gate.prefers_classifier(features(neutral)) for neutral in (0.05, 0.95) * 10] == [False, True] * 10
    assert ClaimGate().fitted([]) == ClaimGate()


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("More than 5 of the 98 are left.", "A certain number of the 98 are left."),
        ("He spent exactly 93 pennies.", "He spent a number of pennies."),
        (
            "In May 2020 he saved about $40, or 5%.",
            "In May 2020 he saved a certain amount, or a certain percentage.",
        ),
        ("He spent it all.", "He spent it all."),
    ],
)
def test_a_topic_is_the_claim_without_its_own_figures(claim, expected):
    assert topic(nspdsl.prepare(premise=SAM, hypothesis=claim)) == expected


def test_a_claim_of_a_fall_is_not_saved_by_the_draft_for_a_rise():
    drafts = {"diff(M1,M2)=N1": 0.9, "diff(M2,M1)=N1": 0.05}
    assert (
        candidates("It was $40, then $50.", "It fell by $10.", drafts).choose(4)[0].label == "contradiction"
    )


def test_a_comparison_in_the_claims_own_words_is_not_reworded():
    finding, _ = candidates("It opened in 1990.", "It opened before 2000.", {"M1<N1": 1.0}).choose(1)
    assert (finding.label, finding.rewording) == ("entailment", None)


def test_the_gate_does_not_hand_a_clash_of_currencies_to_the_classifier():
    judge = ClaimJudge(
        ClaimGate(), lambda pairs: [dict(zip(Label, (1.0, 0.0, 0.0), strict=True)) for _ in pairs]
    )
    claim = candidates("It costs $50.", "It costs €50.", {"M1=N1": 0.4}, null=0.6)
    assert judge.decide([claim], Policy.PROGRAMS_FIRST)[0].label == "neutral"


@pytest.mark.parametrize(
    ("premise", "hypothesis", "guess", "right"),
    [
        (
            "The $200 fee rose by 6%.",
            "It is $188.",
            "div(mul(M1,diff(100,M2)),100)=N1",
            "div(mul(M1,add(M2,100)),100)=N1",
        ),
        ("He got 42 of 50.", "He got 42%.", "M1=N1", "mul(div(M1,M2),100)=N1"),
        ("9 of 40 wells were bad.", "Over a quarter of them were bad.", "M1>N1", "div(M1,M2)>N1"),
        ("60% of 50 agreed.", "60 agreed.", "div(mul(M1,100),100)=N1", "div(mul(M1,M2),100)=N1"),
    ],
)
def test_a_draft_that_misuses_a_percentage_or_a_share_counts_for_little(premise, hypothesis, guess, right):
    assert candidates(premise, hypothesis, {guess: 0.6, right: 0.3}).choose(2)[0].label == "contradiction"


@pytest.mark.parametrize(
    ("claim", "label"),
    [("He had 95.", "neutral"), ("He had about 100.", "entailment"), ("He had 98.", "entailment")],
)
def test_the_classifier_cannot_entail_an_exact_figure_that_nothing_checked(claim, label):
    judge = ClaimJudge(
        ClaimGate(), lambda pairs: [dict(zip(Label, (0.8, 0.15, 0.05), strict=True)) for _ in pairs]
    )
    assert judge.decide([candidates(SAM, claim, {}, null=1.0)], Policy.PROGRAMS_FIRST)[0].label == label
