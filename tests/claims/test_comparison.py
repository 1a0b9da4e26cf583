import pytest

import nspdsl
from nspdsl.claims.comparison import compare
from nspdsl.claims.gaps import gaps_in
from nspdsl.claims.labels import label_from
from nspdsl.language import parse, unparse
from nspdsl.text.words import Span

S, R, U = "supported", "refuted", "unsupported"
SALES = "Sales went from $371.7 million to $412.6 million."


def compared(premise, claim, program):
    """With the claim's first figure. Its two programs must give its status when they are run."""
    prepared = nspdsl.prepare(premise=premise, hypothesis=claim)
    found = compare(parse(program), gaps_in(prepared.documents[1], Span(0, len(claim)))[0], prepared)
    label = label_from(*(nspdsl.run(unparse(each), prepared) for each in found.programs))
    assert {"entailment": S, "contradiction": R}.get(label, U) == found.status
    return found


@pytest.mark.parametrize(
    ("entailed", "contradicted", "label"),
    [
        (True, True, None),
        (True, False, "entailment"),
        (False, True, "contradiction"),
        (False, False, "neutral"),
        (True, nspdsl.run("NULL"), None),
        (1, 0, None),
    ],
)
def test_the_papers_table_3(entailed, contradicted, label):
    assert label_from(entailed, contradicted) == label


@pytest.mark.parametrize(
    ("premise", "claim", "program", "status"),
    [
        (SALES, "Sales were $413 million.", "M2", S),
        (SALES, "Sales were $412 million.", "M2", R),
        (SALES, "Sales were $0.4 billion.", "M2", S),
        (SALES, "Sales were $412.6 billion.", "M2", R),
        (SALES, "Sales rose 11%.", "growth(M2,M1)", S),
        (SALES, "Sales rose 11.5%.", "growth(M2,M1)", R),
        ("Claim up to $300 for food.", "The food limit is $300.", "M1", S),
        ("It takes up to 150 kg.", "It takes up to 1,500 kg.", "M1", R),
        ("It takes up to 150 kg.", "It takes up to 100 kg.", "M1", R),
        ("It takes at most 150 kg.", "It takes up to 150 kg.", "M1", S),
        ("Ship | Passengers\nGannet | 450\nTern | 90", "Gannet carries up to 540 passengers.", "M1", R),
        ("It killed 28 people.", "It killed up to 30 people.", "M1", S),
        ("No more than 20 starts an hour.", "It should not start more than 20 times an hour.", "M1", S),
        ("Up to 300 people came.", "300 people came.", "M1", U),
        ("It was 17% wet, and we accept no more than 14%.", "It was 3 points too wet.", "diff(M1,M2)", S),
        ("Wheat took 64 hectares.", "It grew over 64 hectares.", "M1", S),
        ("They last won in 1991.", "They had not won since 1991.", "M1", S),
        ("A missed visit costs $35.", "A no-show can cost $35.", "M1", S),
        ("48,312 came.", "48,000 came.", "M1", S),
        ("46,000 came.", "50,000 came.", "M1", R),
        ("The fee is EUR 45,90.", "The fee is EUR 45.", "M1", R),
        ("It opened in 1851.", "It opened in 1850.", "M1", R),
        ("It opened in June 2010.", "It opened in 201.", "M1", R),
        ("It opened in June 2010.", "It has 201.", "M1", U),
        ("It opened on January 29.", "It opened on January 35.", "M1", R),
        ("It fell 51%.", "It lost half.", "M1", S),
        ("9 of 40 wells were bad.", "A third of them were bad.", "div(M1,M2)", R),
        ("It was 40, then 82.", "It doubled.", "div(M2,M1)", S),
        ("It was 40, then 60.", "It doubled.", "div(M2,M1)", R),
    ],
)
def test_a_figure_is_compared_at_its_own_precision(premise, claim, program, status):
    assert compared(premise, claim, program).status == status


@pytest.mark.parametrize(
    ("premise", "claim", "program", "status"),
    [
        ("He had 9 and won 3.", "He has over 10.", "add(M1,M2)", S),
        ("It is 49.", "It is about 50.", "M1", S),
        ("More than 200 came.", "Over 350 came.", "M1", U),
        ("More than 200 came.", "150 came.", "M1", R),
        ("At least 200 came.", "Over 150 came.", "M1", S),
        ("Of 9, more than 3 left.", "Under 7 remain.", "diff(M1,M2)", S),
        ("He ran 60 km over 3 days.", "He ran 20 km a day.", "div(M1,M2)", S),
        ("It holds 350.", "It doesn't hold more than 400.", "M1", S),
        ("It holds 350.", "It holds no more than 300.", "M1", R),
        ("Sales were 350.", "Sales topped 300.", "M1", S),
        ("It can hold at most 8.", "It can hold 12.", "M1", R),
        ("Over 200 men and 300 women came.", "Over 500 came.", "add(M1,M2)", S),
        ("It was repaid over 6 months.", "It was repaid in 6 months.", "M1", S),
        ("It took 6 months.", "It was repaid over 6 months.", "M1", S),
        ("About 500 came.", "503 came.", "M1", U),
        ("About 500 came.", "700 came.", "M1", R),
        ("It is due within 30 days.", "It is due within 45 days.", "M1", R),
        ("It holds 350.", "It holds between 360 and 400.", "M1", R),
        (
            "It was sent on 3 May 2024 and paid on 28 May 2024.",
            "It was paid within 30 days.",
            "diff(M2,M1)",
            S,
        ),
    ],
)
def test_a_comparison_follows_the_qualifiers_in_both_texts(premise, claim, program, status):
    assert compared(premise, claim, program).status == status


@pytest.mark.parametrize(
    ("premise", "claim", "program", "status"),
    [
        ("It cost $5.", "It cost €5.", "M1", U),
        ("It cost £5.", "It cost five pounds.", "M1", S),
        ("She paid $5 and €3.", "She paid $8.", "add(M1,M2)", U),
        ("She bought 4 at $5.", "She paid £20.", "mul(M1,M2)", U),
        ("She bought 4 pounds at $5.", "She paid $20.", "mul(M1,M2)", S),
        ("She saves $5 of her $20.", "She saves 25%.", "div(M1,M2)", S),
        ("It rose from 40% to 45%.", "It rose 5 percentage points.", "diff(M2,M1)", S),
        ("It went from 5.5% to 5.0%.", "It was cut by 50 basis points.", "diff(M2,M1)", S),
        ("He ran 5 km.", "He ran 3.1 miles.", "M1", S),
        ("He ran 5 km and 3 km.", "He ran 8 miles.", "add(M1,M2)", R),
        ("It took 36 months.", "It took three years.", "M1", S),
        ("It took 30 days.", "It took 1 month.", "M1", U),
        ("3 pens at 50 cents.", "He spent $1.50.", "mul(M1,M2)", S),
        ("It is 5 cents.", "It is 5 centimetres.", "M1", U),
        ("It was on 3 May 2020.", "It was in May 2020.", "M1", S),
        ("It was on 3 May 2020.", "It was in 2021.", "M1", R),
        ("It was in May 2020.", "It was on 3 May 2020.", "M1", U),
    ],
)
def test_a_figure_is_compared_in_its_own_unit(premise, claim, program, status):
    assert compared(premise, claim, program).status == status


@pytest.mark.parametrize(
    ("premise", "claim", "program", "status", "expected"),
    [
        ("It was $40, then $50.", "It fell by $10.", "diff(M2,M1)", R, -10),
        ("It was $50, then $40.", "It fell by $10.", "diff(M2,M1)", S, 10),
        ("It was $50, then $40.", "It rose 20%.", "growth(M2,M1)", R, -20),
        ("Sales fell 6%.", "Sales rose 6%.", "M1", R, -6),
        ("We planned $50, and spent $44.", "It was $6 over budget.", "diff(M2,M1)", R, -6),
        ("We planned $50, and spent $44.", "It was $6 under its budget.", "diff(M2,M1)", S, 6),
        ("Of $8, $3 is held back.", "Schools get $5 under the new budget.", "diff(M1,M2)", S, 5),
        ("Of $8, $3 is held back.", "Schools get $5 under the budget.", "diff(M1,M2)", S, 5),
        ("Costs will fall by $40.", "It saves $40 over its budget period.", "M1", S, 40),
        ("It was $6 short of its sales target.", "It was $6 ahead of plan.", "M1", R, -6),
        ("Sales fell 6%.", "Sales changed 6% over the year.", "M1", S, 6),
        ("It took 9 days, and now takes 7.", "That shortened it by 2 days.", "diff(M2,M1)", S, 2),
        ("Net income was $(1,240).", "Net income was $1,240.", "M1", R, -1240),
        ("Net income was $(1,240).", "It lost $1,240.", "M1", S, 1240),
        ("Deposit received: -£750", "The deposit was £750.", "M1", S, 750),
        ("He ran 2 hours.", "He ran 100 minutes.", "M1", R, 120),
    ],
)
def test_the_direction_is_claimed_too_and_expected_is_in_the_claims_terms(
    premise, claim, program, status, expected
):
    found = compared(premise, claim, program)
    assert (found.status, found.expected) == (status, expected)


@pytest.mark.parametrize(
    ("premise", "claim", "status"),
    [
        ("It opened in 1974.", "It opened in the 1970s.", S),
        ("It opened on 3 May 1974.", "It opened in the 1970s.", S),
        ("It opened in 1984.", "It opened in the 1970s.", R),
        ("It opened in the 1970s.", "It opened in the 1970s.", S),
        ("It opened in the 1970s.", "It opened in the 1980s.", R),
        ("It opened in the 1970s.", "It opened in 1974.", U),
        ("It opened in the 1970s.", "It opened in 1984.", R),
        ("It ends on April 26.", "It ends on April 407.", R),
        ("It ends on 26 April.", "It ends on 54 April.", R),
        ("It opened in 2019.", "It opened in the 2000s.", R),
        ("It opened in 1974.", "It opened in the '70s.", S),
        ("It opened in 1978.", "It opened in the late 70s.", S),
        ("It opened in 1971.", "It opened in the late 1970s.", U),
        ("It opened in 1965.", "It opened before the 1970s.", U),
        ("It is from the 18th century.", "It is from the 1700s.", U),
        ("The crash came in 1929.", "The crash came in '29.", S),
        ("The timeout is 35 seconds.", "The timeout is 30s.", R),
        ("Fans bought 1.3m tour tickets.", "It sold 1.3 million tickets.", S),
        ("It sold more than 1.3 million tickets.", "Fans bought 1.3m tour tickets.", U),
        ("It costs $20.", "The price without shipping is $20.", S),
        ("It scored 2 goals.", "It ended without ever scoring 3 goals.", S),
        ("Take 400 mg per day.", "Take 400 mg per hour.", U),
        ("It gets 5,000 visitors a month.", "It gets 5,000 visitors a day.", U),
        ("It is $40 per person per month.", "It is $40 per person per week.", U),
        ("The annual plan is $8 per user per month.", "It costs $8 per month.", S),
        ("He gets £275,000 a year.", "His weekly column earns him £275,000.", S),
        ("It is from the 18th century.", "It is from the 9th century.", R),
        ("She is 34.", "She is in her 30s.", S),
        ("It was made in 1714.", "It is an 18th-century violin.", S),
        ("It was made in 1714.", "It is from the 17th century.", R),
        ("It is from the 18th century.", "It is from the 18th century.", S),
        ("It is the best since 2008.", "It is the best since '08.", S),
        ("It sold 1.3 million tickets.", "Fans bought 1.3m tour tickets.", S),
        ("It sold 1.3 million tickets.", "Fans bought 1.8m tour tickets.", R),
        ("She took home $31.6 million.", "She was paid north of $30M.", S),
        ("It has 230 mg.", "A serving without milk has 2,300 mg.", R),
        ("It has 230 mg.", "A serving without milk has 230 mg.", S),
    ],
)
def test_looser_wordings_of_a_copied_figure(premise, claim, status):
    assert compared(premise, claim, "M1").status == status
