import math

import pytest

import nspdsl
from nspdsl.claims.figures import status_inputs
from nspdsl.claims.gates import ClaimGate, ClaimGates
from nspdsl.claims.labels import Label
from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.claims.verdict import Policy
from nspdsl.features.v2.claim_gates import is_crowded
from nspdsl.writers import Draft, Drafts

SAM = "Sam had 98 pennies and spent 93 of them."
SALES = "Sales were $200 in 2022. They were $250 in 2023."


class Scripted:
    """Gives the next of its sets of drafts to each input."""

    max_tokens = 400

    def __init__(self, *drafts):
        self.drafts, self.asked = iter(drafts), []

    def count_tokens(self, text):
        return len(text.split())

    def write(self, inputs):
        self.asked += [prepared.sources[1] for prepared in inputs]
        written = [next(self.drafts, {}) for _ in inputs]
        return [Drafts(1 - sum(own.values()), tuple(map(Draft, own, own.values()))) for own in written]


def verify(premise, hypothesis, *drafts, min_score=0.5):
    return ClaimPipeline(Scripted(*drafts), min_score=min_score).predict(premise, hypothesis)


def with_classifier(answer, *drafts):
    pipeline, read = ClaimPipeline(Scripted(*drafts)), []
    pipeline.policy = Policy.PROGRAMS_FIRST
    pipeline.classify = lambda pairs: [
        read.append(pair) or dict(zip(Label, answer, strict=True)) for pair in pairs
    ]
    return pipeline, read


def test_a_refuted_figure_has_the_sources_value_and_its_place():
    hypothesis = "Sales rose 20% to $250."
    verdict = verify(SALES, hypothesis, {"growth(N3,N1)": 0.9}, {"N3": 0.8})
    wrong, right = verdict.to_json()["claims"][0]["figures"]
    assert verdict.label == "contradiction"
    assert {key: wrong[key] for key in ("text", "value", "status", "expected", "program", "score")} == {
        "text": "20%",
        "value": 20,
        "status": "refuted",
        "expected": 25,
        "program": "growth(M3,M1)",
        "score": 0.9,
    }
    assert hypothesis[wrong["start"] : wrong["end"]] == "20%" and right["status"] == "supported"
    assert [SALES[each["start"] : each["end"]] for each in right["evidence"]] == ["They were $250 in 2023."]
    prepared = nspdsl.prepare(premise=SALES, hypothesis=hypothesis)
    assert [nspdsl.run(each, prepared) for each in (verdict.e_program, verdict.c_program)] == [False, True]


def test_the_writer_never_sees_the_figure_that_it_is_asked_for():
    writer = Scripted()
    ClaimPipeline(writer).predict(SAM, "He has 517 pennies and 733 dimes.")
    assert [("517" in each, "733" in each) for each in writer.asked] == [(False, True), (True, False)]


def test_an_unlikely_draft_that_reaches_the_claimed_figure_does_not_save_it():
    drafts = {"add(N1,N2)": 0.8, "diff(N1,N2)": 0.14}
    [figure] = verify("It had 7,300, and 450 more came.", "That makes 6,850.", drafts).figures
    assert (figure.status, figure.expected) == ("refuted", 7750)


@pytest.mark.parametrize(
    "drafts",
    [
        {},
        {"div(N1,0)": 1.0},
        {"add(2,3)": 1.0},
        {"diff(N1,": 1.0},
        {"N1": 0.35, "N2": 0.3, "add(N1,N2)": 0.3},
    ],
)
def test_a_figure_that_no_likely_program_settles_leaves_the_claim_neutral(drafts):
    [claim] = verify(SAM, "He has 5 pennies.", drafts).claims
    assert (claim.label, claim.figures[0].status, claim.figures[0].expected) == (
        "neutral",
        "unsupported",
        None,
    )
    assert '"5"' in claim.reason


@pytest.mark.parametrize(("min_score", "status"), [(0.5, "supported"), (0.8, "unsupported")])
def test_a_status_needs_the_minimum_score(min_score, status):
    assert verify(SAM, "He has 5.", {"diff(N1,N2)": 0.7}, min_score=min_score).figures[0].status == status


def test_a_clash_of_currencies_is_named():
    [claim] = verify("It costs $50.", "It costs €50.", {"N1": 1.0}).claims
    assert claim.label == "neutral" and "USD" in claim.reason and "EUR" in claim.reason


@pytest.mark.parametrize(
    ("premise", "claim", "program", "label"),
    [
        ("A took 4 and B took 5.", "The two shops took 9.", "add(N1,N2)", "entailment"),
        ("A took 4 and B took 5.", "The three shops took 9.", "add(N1,N2)", "neutral"),
        ("A ticket costs $12.", "Three tickets cost $36.", "mul(N1,Q1)", "entailment"),
    ],
)
def test_one_figures_program_may_account_for_another(premise, claim, program, label):
    assert verify(premise, claim, {}, {program: 1.0}).label == label


@pytest.mark.parametrize(
    ("second", "drafts", "label"),
    [
        ("He had 191 in all.", {"add(N1,N2)": 1.0}, "entailment"),
        ("He had 190 in all.", {"add(N1,N2)": 1.0}, "contradiction"),
        ("He is 9.", {}, "neutral"),
    ],
)
def test_each_sentence_is_a_claim_in_the_whole_inputs_symbols(second, drafts, label):
    verdict = verify(SAM, f"He has 5 pennies now.  {second}", {"diff(N1,N2)": 1.0}, drafts)
    assert verdict.label == label
    assert [claim.text for claim in verdict.claims] == ["He has 5 pennies now.", second]
    assert [claim.e_program for claim in verdict.claims] == [
        "diff(M1,M2)=N1",
        "add(M1,M2)=N2" if drafts else "NULL",
    ]


@pytest.mark.parametrize(("condition", "label"), [("N3>N1", "entailment"), ("N3<N1", "contradiction")])
def test_a_comparison_in_words_is_a_condition(condition, label):
    assert verify(SALES, "Sales moved that way.", {condition: 0.9}).label == label


@pytest.mark.parametrize(("answer", "label"), [((0.9, 0.1, 0), "entailment"), ((0.02, 0.9, 0.08), "neutral")])
def test_a_right_figure_about_the_wrong_thing_is_not_entailed(answer, label):
    pipeline, read = with_classifier(answer, {"N1": 1.0})
    verdict = pipeline.predict("350 fans came.", "More than 300 officers came.")
    assert (verdict.label, verdict.figures[0].status) == (label, "supported")
    assert read == [("350 fans came.", "350 officers came.")]


def test_the_classifier_reads_no_computed_figure_and_reads_a_row_as_prose():
    pipeline, read = with_classifier((0.1, 0.8, 0.1), {"add(N1,N2)": 1.0})
    table = "| Shop | North | South |\n|---|---|---|\n| Sales | $4 | $5 |"
    assert pipeline.predict(table, "Sales were $9 in all.").label == "entailment"
    assert read == [("Sales: $4 (North), $5 (South).", "Sales were a certain amount in all.")]


@pytest.mark.parametrize(
    ("premise", "claim", "program", "shown"),
    [
        ("It weighs 2.5 kg.", "It weighs 2,500 grams now.", "N1", "It weighs 2.5 kg now."),
        ("It went from 5.5% to 5%.", "It fell 50 basis points.", "diff(N2,N1)", "It fell a certain amount."),
    ],
)
def test_the_classifier_is_left_no_unit_to_convert(premise, claim, program, shown):
    pipeline, read = with_classifier((0.9, 0.1, 0), {program: 1.0})
    assert pipeline.predict(premise, claim).label == "entailment"
    assert read == [(premise, shown)]


@pytest.mark.parametrize(
    ("premise", "level"),
    [
        ("Staff went from 80 to 92.", "N2"),
        ("| | 2024 | 2023 | 2022 |\n|---|---|---|---|\n| Staff | 92 | 80 | 99 |", "N4"),
    ],
)
def test_a_right_level_that_moved_the_other_way_is_a_contradiction(premise, level):
    assert verify(premise, "Staff rose to 92.", {level: 1.0}).label == "entailment"
    verdict = verify(premise, "Staff fell to 92.", {level: 1.0})
    assert (verdict.label, verdict.claims[0].reason) == ("contradiction", "it moved the other way")
    assert (
        nspdsl.run(verdict.c_program, nspdsl.prepare(premise=premise, hypothesis="Staff fell to 92.")) is True
    )


@pytest.mark.parametrize(
    "claim", ["It has __25__ staff.", "It has _25 staff_.", "## Staff hit 25\n\nIt is new."]
)
def test_a_figure_in_underscores_or_a_heading_is_checked(claim):
    assert verify("It has 92 staff.", claim, {"N1": 1.0}).label == "contradiction"


def test_the_classifier_cannot_entail_a_figure_that_nothing_checked():
    pipeline, _ = with_classifier((0.98, 0.01, 0.01))
    assert pipeline.predict(SAM, "He had 95.").label == "neutral"
    assert pipeline.predict(SAM, "He had pennies.").label == "entailment"


def with_a_gate(premise, claim, drafts, odds, **options):
    """One that gives the statuses those odds, whatever it sees."""
    pipeline = ClaimPipeline(Scripted(drafts), **options)
    [reading] = pipeline.read(pipeline.cases(nspdsl.prepare(premise=premise, hypothesis=claim)))
    blank = [0.0] * len(status_inputs(reading, reading.figures[0], None))
    pipeline.gates = ClaimGates(ClaimGate([[*blank, math.log(each)] for each in odds]))
    pipeline.writer = Scripted(drafts)
    return pipeline.predict(premise, claim).figures[0]


def test_a_status_needs_a_program_however_sure_the_gate_is():
    figure = with_a_gate(SAM, "He has 7.", {"diff(N1,N2)": 0.7}, (90, 2, 8))
    assert (figure.status, figure.score) == ("unsupported", pytest.approx(0.02))


@pytest.mark.parametrize(
    ("more", "options", "status"),
    [(0, {}, "refuted"), (9, {}, "unsupported"), (9, {"min_score": 0.5}, "refuted")],
)
def test_among_many_figures_a_status_needs_a_higher_score(more, options, status):
    premise = SAM + " Ann had 40." * more
    assert with_a_gate(premise, "He has 7.", {"diff(N1,N2)": 0.7}, (2, 1, 7), **options).status == status


def test_a_damaged_gate_is_refused():
    with pytest.raises(nspdsl.InputError, match="damaged"):
        ClaimGate([[1.0, 0.0]] * 3).probabilities([1.0, 2.0])
    with pytest.raises(nspdsl.InputError, match="damaged"):
        ClaimGates.read({"figures": {"rows": []}})


@pytest.mark.parametrize(
    ("claim", "questions"),
    [
        ("Notice is thirty (30) days.", ["Notice is ___ days."] * 2),
        ("It cost $4.2 million ($4,200,000).", ["It cost $___."] * 2),
        ("It sold 40 (40%) of them.", ["It sold ___ (40%) of them.", "It sold 40 (___%) of them."]),
    ],
)
def test_a_figure_is_hidden_with_its_restatement(claim, questions):
    [case] = ClaimPipeline(Scripted()).cases(nspdsl.prepare(premise=SAM, hypothesis=claim))
    assert [gap.question for gap in case.gaps] == questions


def test_the_claim_that_a_pronoun_leans_on_leaves_its_figures_behind():
    text = "About 57 units were sold by South. They were 57 in all."
    cases = ClaimPipeline(Scripted()).cases(nspdsl.prepare(premise=SAM, hypothesis=text))
    assert cases[1].questions[0].local.sources[1] == "About units were sold by South. They were ___ in all."


@pytest.mark.parametrize("program", ["diff(N{},N{})", "diff(N{1},N{0})"])
@pytest.mark.parametrize(
    ("premise", "symbols"),
    [
        ("It went from 55 units to 50.", (1, 2)),
        ("It went to 50, down from 55.", (1, 2)),
        ("| Item | 2024 | 2023 |\n|---|---|---|\n| Units | 50 | 55 |", (3, 4)),
    ],
)
def test_a_change_runs_forward_in_time_whatever_the_draft(premise, symbols, program):
    drafts = {program.format(*symbols): 0.9}
    assert verify(premise, "It fell by 5.", drafts).label == "entailment"
    assert verify(premise, "It rose by 5.", drafts).label == "contradiction"


def test_a_comparison_keeps_its_drafts_order():
    verdict = verify("It went from 55 to 50.", "At first it was 5 higher.", {"diff(N1,N2)": 0.9})
    assert verdict.label == "entailment"


@pytest.mark.parametrize(("weight", "label"), [(0.6, "entailment"), (0.95, "contradiction")])
def test_without_figures_only_a_sure_program_overrules_a_sure_classifier(weight, label):
    pipeline, _ = with_classifier((0.98, 0.01, 0.01), {"N1<N2": weight})
    assert pipeline.predict(SAM, "He spent more than he had.").label == label


@pytest.mark.parametrize("program", ["diff(N1,N2)", "diff(N2,N1)", "abs(diff(N1,N2))"])
@pytest.mark.parametrize(
    "premise",
    [
        "The budget was $50, and it cost $44.",
        "| Item | Actual | Budget |\n|---|---|---|\n| Fuel | $44 | $50 |",
    ],
)
@pytest.mark.parametrize(
    ("claim", "label"),
    [
        ("It was under budget by $6.", "entailment"),
        ("It came in $6 under budget.", "entailment"),
        ("It was over budget by $6.", "contradiction"),
        ("It exceeded its budget by about $6.", "contradiction"),
        ("It is $6 over the approved fuel budget.", "contradiction"),
        ("It came in $6 above budget.", "contradiction"),
    ],
)
def test_a_gap_runs_from_its_budget_whatever_the_draft(premise, program, claim, label):
    assert verify(premise, claim, {program: 0.9}).label == label


@pytest.mark.parametrize(
    ("premise", "claim", "reason"),
    [
        ("Rent is £2,300 per month.", "Rent is £2,300 a week.", "per month"),
        ("The monthly rent is £2,300.", "Rent is £2,300/week.", "per month"),
        ("Rent is £2,300 pcm.", "The annual rent is £2,300.", "per month"),
        ("| Flat | Rent per week |\n|---|---|\n| Top | £2,300 |", "Rent is £2,300 a month.", "per week"),
        ("The monthly rent is £2,300.", "Rent is £2,300 a month.", None),
        ("Rent is £2,300.", "Rent is £2,300 a month.", None),
        ("The monthly rent is £2,300.", "Rent was £2,300 a year ago.", None),
        ("The annual lease is paid in sums of £2,300.", "Rent is £2,300 a month.", None),
    ],
)
def test_a_rate_is_claimed_with_its_period(premise, claim, reason):
    (checked,) = verify(premise, claim, {"N1": 0.9}).claims
    assert checked.label == ("neutral" if reason else "entailment")
    assert checked.reason.endswith(reason or "not the words")


@pytest.mark.parametrize(
    ("name", "is_known"),
    [
        ("INV-2024-0417", True),
        ("inv-0417", True),
        ("KF-02", True),
        ("INV-2024-0418", False),
        ("KF-07", False),
        ("R650", False),
        ("INV-00417", True),
        ("report_2031.pdf", True),
    ],
)
def test_a_claim_cannot_bring_an_identifier_that_the_source_lacks(name, is_known):
    premise = "Invoice INV-2024-0417, for van KF-02, comes to $90."
    (checked,) = verify(premise, f"The bill for {name} is $90 [120].", {"N1": 0.9}).claims
    assert checked.label == ("entailment" if is_known else "neutral")
    assert is_known or checked.reason == f'the source has no "{name}"'


def test_a_gap_in_percentage_points_is_corrected_in_them():
    verdict = verify("It went from 10% to 14%.", "It rose by 3 percentage points.", {"diff(N2,N1)": 0.9})
    assert verdict.figures[0].expected_text == "4 percentage points"


@pytest.mark.parametrize(
    ("program", "claims"), [("N2", ["He spent 93."]), ("N1", ["He spent 98.", "He spent 93."])]
)
def test_the_classifier_also_reads_a_doubted_claim_as_it_stands(program, claims):
    pipeline, read = with_classifier((0.9, 0.05, 0.05), {program: 0.9})
    pipeline.predict(SAM, "He spent 93.")
    assert [claim for _, claim in read] == claims


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It had 1, 2 and 3. " * 2, False),
        ("It had 1, 2 and 3. " * 3, True),
        (("It had 1, 2 and 3. " + "Nothing else happened. " * 15) * 3, False),
    ],
)
def test_a_source_is_crowded_if_its_figures_are_many_and_close(text, expected):
    assert is_crowded(nspdsl.prepare(premise=text, hypothesis="It had 1.").documents[0]) is expected


@pytest.mark.parametrize(
    ("premise", "claim", "program"),
    [
        ("It was to cost $50, but went over budget at $56.", "It was $6 over budget.", "diff(N2,N1)"),
        ("They approved $50. The cost is estimated at $56.", "It is $6 over budget.", "diff(N2,N1)"),
        ("You pay $50 now, and the new plan costs $44.", "You save $6 under the new plan.", "diff(N1,N2)"),
    ],
)
def test_an_outcome_is_not_taken_for_the_budget(premise, claim, program):
    assert verify(premise, claim, {program: 0.9}).label == "entailment"
