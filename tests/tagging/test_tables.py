import csv
import io
import json
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nspdsl
from nspdsl.tagging.periods import find_periods

CASES = (Path(__file__).parents[1] / "cases" / "tables.jsonl").read_text(encoding="utf-8").splitlines()


def markdown(rows, rule=True):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], *(["|" + "---|" * len(rows[0])] * rule), *lines[1:]])


def separated(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def aligned(rows, pad):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(pad, row[1:], widths[1:])]).rstrip() for row in rows
    )


FORMS = {
    "markdown": markdown,
    "no rule": lambda rows: markdown(rows, rule=False),
    "tsv": lambda rows: "\n".join(map("\t".join, rows)),
    "csv": lambda rows: separated(rows, ","),
    "semicolons": lambda rows: separated(rows, ";"),
    "left": lambda rows: aligned(rows, str.ljust),
    "right": lambda rows: aligned(rows, str.rjust),
}
in_every_form = pytest.mark.parametrize("write", FORMS.values(), ids=FORMS)


def grid(*lines):
    return [line.split("|") for line in lines]


def cells(text):
    return {(tag.row, tag.column): tag.value for tag in nspdsl.tag(text) if tag.row}


def amounts(text):
    return [(tag.value, tag.unit) for tag in nspdsl.tag(text) if tag.row]


@pytest.mark.parametrize("case", map(json.loads, CASES))
def test_a_cell_has_its_value_row_and_column(case):
    tags = nspdsl.tag(case["text"])
    for cell in case["cells"]:
        [tag] = [tag for tag in tags if tag.row == cell["row"] and cell["column"] in tag.column]
        assert cell["text"] in tag.text == case["text"][tag.start : tag.end]
        assert tag.value == Fraction(str(cell["value"]))


@in_every_form
def test_headers_of_several_rows_sections_and_totals(write):
    rows = grid(
        "|Europe||Asia|",
        "|2025|2024|2025|2024",
        "Sales:||||",
        "Pumps|1,200|1,100|300|(20)",
        "Valves (1)|50|–|7*|8(2)",
        "|1,250|1,100|307|(12)",
        "Tax|9|8|7|6",
    )
    found = cells(write(rows))
    assert len(found) == 15
    assert found["Sales: Pumps", "Asia 2024"] == -20
    assert (found["Sales: Valves (1)", "Asia 2025"], found["Sales: Valves (1)", "Asia 2024"]) == (7, 8)
    assert (found["Sales: Total", "Europe 2025"], found["Tax", "Europe 2024"]) == (1250, 8)


@in_every_form
def test_signs_in_cells_of_their_own(write):
    rows = grid("Item||2025|||Change|", "Sales|$|1,402|||12.5|%", "Loss|$|(75|)||(3.1|)%")
    assert amounts(write(rows)) == [
        (1402, "USD"),
        (Fraction(25, 2), "percent"),
        (-75, "USD"),
        (Fraction(-31, 10), "percent"),
    ]
    assert list(cells(write(rows)))[:2] == [("Sales", "2025"), ("Sales", "Change")]


def test_an_empty_header_row_is_passed_over():
    assert cells(markdown(grid("||", "Site|Plan|Done", "Leeds|3|4"))) == {
        ("Leeds", "Plan"): 3,
        ("Leeds", "Done"): 4,
    }


@in_every_form
@pytest.mark.parametrize("between", ["\n\f\n", "\n\nPage 2 of 3\n\n", "\n\n- 7 -\nAcme plc (continued)\n\n"])
@pytest.mark.parametrize("repeats", [False, True])
def test_a_table_goes_on_after_a_page_break(write, between, repeats):
    header = grid("Site|2025|2024")
    first, second = (
        write(header + grid("Leeds|1.5|2.5")),
        write(header * repeats + grid("Oslo|3|4", "Bern|5|6")),
    )
    found = cells(f"Sales (in millions)\n\n{first}{between}{second}")
    assert (len(found), found["Oslo", "2025"], found["Bern", "2024"]) == (6, 3_000_000, 6_000_000)


@in_every_form
def test_stacked_tables_have_their_own_headers(write):
    rows = grid("|2025|2024", "Sales|1.5|2.5", "|2023|2022", "Sales|3.5|4.5")
    assert [column for _, column in cells(write(rows))] == ["2025", "2024", "2023", "2022"]


@pytest.mark.parametrize(
    "text",
    [
        "In May, we sold 1,200 pens, and lost 5.\nIn June, we sold 1,300 pens, and lost 7.",
        "Revenue was $1,200\nCosts were $3,400",
        "Monday, March 3, 2025\nTuesday, March 4, 2025\nFriday, March 7, 2025",
        "Leeds, with 320 staff, grew\nOslo, with 85 staff, shrank",
        "Bread 2,50 €\nMilk 1,20 €\nEggs 3,10 €",
        "\tHe paid 5 dollars.\n\tShe paid 7.",
        "1.\tPay within 30 days\n2.\tKeep 3 copies",
        "1.  Pay the sum within 30 days\n2.  Keep at least 3 copies of it",
        "It rose by 5 in all.  Then it fell by 3 again.\nIt rose by 6 in all.  Then it fell by 4 again.",
        "Either a | b holds for 3 of them.\nThe other 4 failed.",
        '  "stars": 5.0,\n  "votes": 12,\n  "text": "good, cheap"',
        "Included: 15,000 km a year, pooled\nExcess: CHF 0.35 per km\nUnused: refunded, up to 8,000 km",
        "First part: $2,360.00, due 10/31/2025\nSecond part: $2,360.00, due 04/30/2026",
        "He paid 5; she paid 7.\nThey paid 9; we paid 2.",
    ],
)
def test_prose_is_no_table(text):
    tags = nspdsl.tag(text)
    assert tags and not any(tag.row or tag.column for tag in tags)


@pytest.mark.parametrize(
    ("caption", "value", "unit"),
    [
        ("(in thousands)", 12_000, None),
        ("The costs were as follows (dollars in millions):", 12 * 10**6, "USD"),
        ("All amounts are in millions of euros.", 12 * 10**6, "EUR"),
        ("Costs, £'000", 12_000, "GBP"),
        ("Costs ($m)", 12 * 10**6, "USD"),
        ("Costs in EUR bn", 12 * 10**9, "EUR"),
        ("(₹ in crore)", 12 * 10**7, "INR"),
        ("Costs (TEUR)", 12_000, "EUR"),
        ("Costs, RMB’Million", 12 * 10**6, "CNY"),
        ("(Thousands of Canadian dollars)", 12_000, "CAD"),
        ("(in 000’s)", 12_000, None),
        ("It is used in millions of homes.", 12, None),
        ("We lost $5 million, and then millions of dollars more.", 12, None),
        ("It cost $2,000.", 12, None),
        ("Thousands, if not millions, came.", 12, None),
        ("It cost 4.1\nmillion", 12, None),
    ],
)
def test_a_caption_gives_a_scale_and_a_currency(caption, value, unit):
    assert amounts(f"{caption}\n\n" + markdown(grid("Item|Cost", "Rent|12"))) == [(value, unit)]


def test_a_scale_leaves_what_it_does_not_govern():
    rows = grid(
        "($ in millions, shares in thousands)|Note|2025|% change",
        "Revenue|4|$2,019|7",
        "Gross margin||41.5|",
        "Earnings per share||(0.37)|",
        "Weighted average shares||9,100|",
        "Number of employees||1,310|",
        "Backlog||$1.2bn|",
        "Year of maturity||2031|",
        "Debt ($bn)||3|",
    )
    assert amounts(markdown(rows)) == [
        (4, None),
        (2019 * 10**6, "USD"),
        (7, "percent"),
        (Fraction(83, 2), None),
        (Fraction(-37, 100), None),
        (9_100_000, None),
        (1310, None),
        (12 * 10**8, "USD"),
        (2031, None),
        (3 * 10**9, "USD"),
    ]


def test_each_table_has_its_own_scale_unless_one_is_stated_for_all():
    table = markdown(grid("Item|Cost", "Rent|12"))
    text = f"Rent (in millions)\n\n{table}\n\nOther rent.\n\n{table}\n\nMore (in thousands):\n\n{table}"
    assert [value for value, _ in amounts(text)] == [12 * 10**6, 12, 12_000]
    text = f"All amounts are in thousands.\n\n{table}\n\nOther rent.\n\n{table}"
    assert [value for value, _ in amounts(text)] == [12_000, 12_000]
    assert amounts(f"{table}\n\nAmounts are in thousands.") == [(12_000, None)]


def test_a_scale_governs_its_sentence_and_the_list_under_it():
    text = "Sales (in millions) were $12.5 in 2024 at 3 stores, up 4%, or $0.26 per share. The fee was $20."
    assert [tag.value for tag in nspdsl.tag(text)] == [12_500_000, 2024, 3, 4, Fraction(26, 100), 20]
    text = "Figures are in thousands. Sales were 5,200 in 2024.\n\nThe fee was $20."
    assert [tag.value for tag in nspdsl.tag(text)] == [5_200_000, 2024, 20]
    text = "Results (£ thousand)\nSales: 1,200\nEmployees: 45\n\nThe fee: 20"
    assert [(tag.value, tag.unit) for tag in nspdsl.tag(text)] == [(1_200_000, "GBP"), (45, None), (20, None)]


def test_a_header_or_a_column_gives_the_unit():
    assert amounts(markdown(grid("Parcel|Weight (kg)|Price (€)|Points", "A|3|4|5"))) == [
        (3, "kilogram"),
        (4, "EUR"),
        (5, None),
    ]
    assert amounts(markdown(grid("Item|Qty|Unit|Price", "Sand|3|kg|4"))) == [(3, "kilogram"), (4, None)]


def test_a_unit_in_a_price_or_a_name_is_not_the_cells():
    assert amounts(markdown(grid("Item|Price per kg|Rate (£)|Bag kg", "Cement 30 kg|4|5|6")))[1:] == [
        (4, None),
        (5, "GBP"),
        (6, "kilogram"),
    ]


def test_a_sentence_gives_a_scale_to_money_and_not_to_counts():
    table = markdown(grid("Region|Sales|Reps|Person-days|Employees, end of 2024", "West|3,200|16|120|1,840"))
    assert amounts(f"Net sales in thousands of US dollars.\n\n{table}") == [
        (3_200_000, "USD"),
        *((count, None) for count in (16, 120, 1840)),
    ]


def test_the_words_of_a_scale_are_no_figure():
    text = "Sales, in million:\n\n" + markdown(grid("€ million|2025 £'000", "Rent|12"))
    assert [tag.text for tag in nspdsl.tag(text)] == ["2025", "12"]


def test_decimal_commas_in_cells():
    assert list(cells("Feld;Ertrag;Kosten\nNord;37,5;1.250\nSüd;4,25;980").values()) == [
        37.5,
        1250,
        4.25,
        980,
    ]


def test_a_statistic_in_brackets_is_no_footnote():
    assert [value for value, _ in amounts(markdown(grid("Event|Drug, n (%)", "Fever|45 (12)")))] == [45, 12]


def test_a_period_of_a_question_matches_a_column():
    tags = nspdsl.tag(markdown(grid("|FY23|Q3 2024|H1|Year to June 2022", "Sales|1.5|2.5|3.5|4.5")))
    for question, value in ("in fiscal 2023", 1.5), ("in the third quarter of 2024", 2.5), ("in FY22", 4.5):
        [(_, _, period)] = find_periods(question)
        assert [tag.value for tag in tags if tag.row and tag.period.matches(period)] == [value]
    assert [str(tag.period) for tag in tags if tag.row] == ["FY2023", "Q3 2024", "H1", "2022"]


def test_saved_tags_keep_their_values_and_headers():
    text = "(in thousands)\n\n" + markdown(grid("|2025", "Loss|(12)"))
    saved = [tag.to_json() for tag in nspdsl.tag(text)]
    assert nspdsl.prepare(passage=text, tags=saved).tags == tuple(nspdsl.tag(text))
    old = [{"symbol": "N1", "start": text.index("12"), "end": text.index("12") + 2, "value": 12}]
    assert nspdsl.prepare(passage=text, tags=old).bindings == {"N1": 12}


@in_every_form
def test_dates_follow_the_order_that_their_document_shows(write):
    table = write(grid("Item|Paid|Cost", "Rent|21/03/2024|12", "Coal|02/04/2024|3"))
    dates = [str(tag.value) for tag in nspdsl.tag(f"{table}\n\nDue on 05/06/2024.") if tag.type == "date"]
    assert dates == ["21 March 2024", "2 April 2024", "5 June 2024"]


@in_every_form
def test_a_ledger_puts_the_minus_last(write):
    table = write(grid("Item|Cost", "Rent|1,402.25-", "Coal|$45-", "Oil|300", "Lease|1999-"))
    values = [value for value, _ in amounts(f"Costs (in thousands)\n\n{table}")]
    assert values == [-1_402_250, -45_000, 300_000, 1999]


@in_every_form
def test_an_error_in_a_spreadsheet_is_no_figure(write):
    table = write(grid("Item|Cost|Change", "Rent|#N/A|#DIV/0!", "Coal|１２．５|4"))
    assert cells(table) == {("Coal", "Cost"): 12.5, ("Coal", "Change"): 4}


@in_every_form
def test_rows_are_named_by_their_words(write):
    sums_first = write(grid("Cost|Units|Item", "1,250.50|12|Rent", "$45|3|Coal"))
    assert cells(f"(in thousands)\n\n{sums_first}")["Rent", "Cost"] == 1_250_500
    statement = write(grid("Date|Item|Cost", "2024-03-21|Rent|12", "2024-04-02|Coal|3"))
    assert cells(statement)["2024-04-02 Coal", "Cost"] == 3


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_label_in_quotes_may_hold_a_line_break(delimiter):
    table = separated(grid("Item|Cost", "Rent of\nshops|12", "Coal|3"), delimiter)
    assert cells(table) == {("Rent of shops", "Cost"): 12, ("Coal", "Cost"): 3}


@in_every_form
def test_a_cell_may_hold_a_long_run_of_stars(write):
    table = write(grid("Item|Cost", f"Card {'*' * 50} used|12", "Coal|3"))
    assert [value for value, _ in amounts(table)] == [12, 3]


PIECES = [
    "|",
    "\t",
    ",",
    ";",
    "  ",
    "\n",
    "\n",
    "---",
    '"',
    "$",
    "%",
    "(",
    ")",
    "12",
    "2024",
    "1,5",
    "Total",
    "£m",
    "\f",
    "**",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text_gives_tags_in_order_that_are_its_slices(text):
    tags = nspdsl.tag(text)
    assert all(tag.text == text[tag.start : tag.end] != "" for tag in tags)
    assert all(one.end <= other.start for one, other in pairwise(tags))
