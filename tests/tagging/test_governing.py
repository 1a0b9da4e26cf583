"""Which figures a scale or a unit governs, and which only look like years or amounts."""

from fractions import Fraction

import pytest

import nspdsl


def markdown(*rows):
    lines = [f"| {' | '.join(row.split(';'))} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0].split(";")) + "|", *lines[1:]])


def cells(text):
    return [(tag.value, tag.unit) for tag in nspdsl.tag(text) if tag.row]


def test_a_row_of_year_like_figures_heads_nothing():
    table = markdown(
        "£000;2024;2023", "Units sold;2010;1985", "Sales;500;450", "Opened;1998;2004", "Costs;3;2"
    )
    found = [(tag.row, tag.column, tag.value) for tag in nspdsl.tag(table) if tag.row]
    assert found[::2] == [
        ("Units sold", "2024", 2010),
        ("Sales", "2024", 500_000),
        ("Opened", "2024", 1998),
        ("Costs", "2024", 3000),
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("In thousands\nItem,Budget,Actual\nRent,2000,1950\nFood,3,2", [2_000_000, 1_950_000, 3000, 2000]),
        (
            markdown("Firm;Founded;Sales ($k)", "A;1950;1985", "B;1961;2010"),
            [1950, 1_985_000, 1961, 2_010_000],
        ),
        ("We count our readers in millions.\n\n" + markdown("Team;Desks", "A;120", "B;95"), [120, 95]),
        ("Sales (in millions) were $12 and $14.\n\n" + markdown("Team;Desks", "A;120", "B;95"), [120, 95]),
        ("The amounts below are in millions.\n\n" + markdown("Team;Sales", "A;1", "B;2"), [10**6, 2 * 10**6]),
        (
            "(billions of yen unless stated)\n\n"
            + "\n\nAnd\n\n".join([markdown("Team;Sales", "A;1", "B;2")] * 2),
            [10**9, 2 * 10**9] * 2,
        ),
        (markdown("£k;Quarter;Year", "Sales;12;48"), [12_000, 48_000]),
        (
            markdown("£k;2024", "Debt;3", "Net debt/EBITDA;2", "Interest cover;6", "Debtor days;45"),
            [3000, 2, 6, 45],
        ),
        (markdown("£k;2024", "Debt;3", "Customers;1,200"), [3000, 1200]),
        (markdown("£k;2024", "Stores;", "Beds;1.5", "Desks;2.5"), [1500, 2500]),
        (markdown(";;Sales (£k);", "Site;Machines;May;June", "Hall;120;4;5"), [120, 4000, 5000]),
        ("id,order no,qty\nA-1,5531,3\nA-2,5532,4", [3, 4]),
        (markdown("Test;Result;Unit", "WBC;7;x10^9/L", "RBC;4;10^12/L"), [7, 4]),
    ],
)
def test_a_table_has_its_values(text, values):
    assert [value for value, _ in cells(text)] == values


@pytest.mark.parametrize(
    ("caption", "value", "unit"),
    [
        ("(RM million)", 12 * 10**6, "MYR"),
        ("Rm", 12 * 10**6, "ZAR"),
        ("(in millions of Kenyan shillings)", 12 * 10**6, "KES"),
        ("Year ended 31 December 2024, SEK thousands", 12_000, "SEK"),
        ("Output (thousand tonnes)", 12_000, "tonne"),
        ("Volumes in millions of cubic metres", 12 * 10**6, "cubic metre"),
        ("Riders (in millions of passengers)", 12 * 10**6, None),
    ],
)
def test_a_caption_gives_a_scale_and_a_unit(caption, value, unit):
    assert cells(f"{caption}\n\n{markdown('Item;2024', 'North;12')}") == [(value, unit)]


def test_a_second_table_whose_columns_line_up_has_its_own_headers():
    text = "Team    Gap (s)   Laps\nAda     1.5       50\nBo      2.5       49\n\n"
    text += "Team    Tonnes    Budget (€k)\nAda     3         142\nBo      4         120"
    assert cells(text)[4:6] == [(3, "tonne"), (142_000, "EUR")]


def test_the_corner_gives_a_unit_unless_it_heads_figures():
    assert cells(markdown("Time (minutes);Bus;Train", "Leeds;40;25")) == [(40, "minute"), (25, "minute")]
    assert cells(markdown("Distance (km);Fare;Stops", "5;4;3", "10;6;7"))[1:3] == [(4, None), (3, None)]


@pytest.mark.parametrize("text", [markdown("Sales (£000)", "120", "135"), "Sales (£000)\n120\n135\n"])
def test_a_single_column_has_its_scale(text):
    assert [(tag.value, tag.unit) for tag in nspdsl.tag(text)] == [(120_000, "GBP"), (135_000, "GBP")]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("It is R145 a night, with N95 masks.", [145]),
        ("A plot is £84 and a half plot is less.", [84]),
        ("She left port 85 minutes late.", [85]),
        ("There were 120 in the morning and 140 in the evening.", [120, 140]),
        ("- Large coach, 57 seats: £3,950\n- Small coach, 33 seats: £2,400", [57, 3950, 33, 2400]),
    ],
)
def test_prose_has_its_values(text, values):
    assert [tag.value for tag in nspdsl.tag(text) if tag.value >= 1] == values


@pytest.mark.parametrize(
    ("log", "minutes"),
    [
        ("2024-03-01 23:50:00 start\n2024-03-02 00:10:00 end", 20),
        ("2024-03-01T10:00:00+02:00 start\n2024-03-01T09:30:00Z end", 90),
        ("Mar 1 23:50:01 start\nMar 2 00:10:01 end", 20),
        ("It left on 1 March 2024 at 23:00, and came on 2 March at 06:00.", 420),
        ("[10/Oct/2023:23:55:36 -0700] start\n[11/Oct/2023:08:00:36 +0000] end", 65),
        ("Arrived: 10:40\nLeft: 12:55", 135),
        ("Open 09:00-10:30, and then 11:00-12:00.", 180),
    ],
)
def test_the_gap_between_two_stamps_goes_by_their_dates_and_offsets(log, minutes):
    prepared = nspdsl.prepare(passage=log, question="How long?")
    first, *_, last = (tag.symbol for tag in prepared.tags if tag.type == "time")
    assert nspdsl.run(f'convert(diff({last},{first}),"minutes")', prepared) == minutes
    assert nspdsl.run(f"{last}>{first}", prepared) is True


def test_a_centred_caption_is_of_every_column_but_the_percentages():
    text = (
        "                 2024      2023      2022      2021    % change\n"
        "                           (in thousands)\n"
        "Revenue        12,400    11,900    10,000     9,000         4.2\n"
        "Costs           7,100     6,800     6,000     5,000         4.4\n"
    )
    assert [value for value, _ in cells(text)[:4]] == [12_400_000, 11_900_000, 10_000_000, 9_000_000]
    assert cells(text)[4] == (Fraction("4.2"), "percent")


FEES = markdown("Director;Fee", "Ann;$45,000", "Bob;$40,000")


@pytest.mark.parametrize(
    "text",
    [
        f"{FEES}\n\n## Results\n\nThe figures that follow are in millions.",
        f"{FEES}\n\nRevenue was as follows (in millions):\n\n- Cloud: $500\n- Devices: $300",
        f"{FEES}\n\nThe chart below shows revenue (in millions).",
        f"# Income (in millions)\n\n## Sales\n\n{markdown('Shop;Open', 'Leeds;yes')}\n\n# Pay\n\n{FEES}",
        f"Figure 1: Revenue ($ millions)\n\n![](revenue.png)\n\n## Fees\n\n{FEES}",
    ],
)
def test_the_scale_of_another_section_list_or_chart_leaves_a_table_alone(text):
    assert cells(text) == [(45_000, "USD"), (40_000, "USD")]


@pytest.mark.parametrize(
    ("row", "factor"),
    [
        ("Tax at statutory rate;95;84", 10**6),
        ("Effect of changes in exchange rates;95;84", 10**6),
        ("Gross margin;105;84", 10**6),
        ("Gross margin;95;84", 1),
        ("Effective tax rate;95;84", 1),
        ("ROCE;95;84", 1),
        ("Avg. price;95;84", 1),
    ],
)
def test_a_rows_figures_are_all_amounts_or_all_ratios(row, factor):
    assert cells(markdown("(in millions);2024;2023", "Sales;900;800", row))[-1][0] == 84 * factor


@pytest.mark.parametrize(
    ("rows", "at", "figure"),
    [
        (["(in millions);Sales;Share", "UK;$500;62.5%", "US;300;30"], 3, (30, "percent")),
        (["(in millions);2024", "Profit;$9", "Federal;21%", "State;2", "Total;23%"], 2, (2, "percent")),
        (["(in millions);2024", "Sales;$90", "Growth;5%", "Profit;9", "Margin;10%"], 2, (9_000_000, "USD")),
        (["Sample;Mass (g)", "A;1,250", "B;12,5", "C;0,998"], 0, (Fraction("1.25"), "gram")),
        (["Shop;Sales", "A;1,250", "B;1,04", "C;2,300"], 0, (1250, None)),
        (["EUR million;2024", "Revenue;12.450", "Other;987", "Margin;8,4%"], 0, (12_450 * 10**6, "EUR")),
        (["Shop;Change", "A;▲ 3%", "B;▼ 20%"], 1, (-20, "percent")),
        (
            ["Test;Result;Flag;Units", "Sodium;130;low;mmol/L", "Urea;5;;mmol/L"],
            0,
            (130, "millimole per litre"),
        ),
        (["Test;Result;Units", "Sodium;130 L;mmol/L", "Urea;5;mmol/L"], 0, (130, "millimole per litre")),
        (["Item;Unit;Qty;Rate", "Labour;hours;8;45", "Sand;kg;2;3"], 0, (8, "hour")),
        (["Item;Unit;Qty;Rate", "Labour;hours;8;45", "Sand;kg;2;3"], 1, (45, None)),
        (["Item;Qty;Amount", "Consulting (hours);8;360", "Sand;2;6"], 1, (360, None)),
        (["Stop;am;pm", "Leeds;7:15;1:15", "York;7:45;1:45"], 1, (nspdsl.Time(13, 15), None)),
        (["Name;Total hours", "Al;25:30", "Bo;15:45"], 1, (Fraction("15.75"), "hour")),
        (["name;weight_kg;temp_min;price_usd", "Al;5;6;7", "Bo;1;2;3"], 0, (5, "kilogram")),
        (["name;weight_kg;temp_min;price_usd", "Al;5;6;7", "Bo;1;2;3"], 1, (6, None)),
        (["name;weight_kg;temp_min;price_usd", "Al;5;6;7", "Bo;1;2;3"], 2, (7, "USD")),
    ],
)
def test_a_cell_is_read_as_its_column_shows(rows, at, figure):
    assert cells(markdown(*rows))[at] == figure


def test_an_invoices_sums_are_named_by_the_text_beside_them():
    text = "Item,Qty,Price,Amount\nWidget,2,20.00,40.00\nBolt,1,5.00,5.00\n,,Subtotal,45.00\n,,Tax,4.50"
    assert [tag.row for tag in nspdsl.tag(text)[-2:]] == ["Subtotal", "Tax"]


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("within thirty (30) days", [(30, "day"), (30, "day")]),
        ("for 12 consecutive months, or 5 working days", [(12, "month"), (5, None)]),
        ("the 2019 calendar year", [(2019, None)]),
        (
            "status=200 bytes=5120 errors=0 ms=45",
            [(200, None), (5120, "byte"), (0, None), (45, "millisecond")],
        ),
        ("Revenue grew to 5.2m from 4.8m.", [(5_200_000, None), (4_800_000, None)]),
        ("The wall grew to 5m from 4m.", [(5, "metre"), (4, "metre")]),
        ("It took 900us at a current of 2 A.", [(900, "microsecond"), (2, "ampere")]),
        ("Seat 2 A is free.", [(2, None)]),
        ("2 kJ and 900 J", [(2, "kilojoule"), (900, "joule")]),
        ("a 5 nm layer", [(5, "nanometre")]),
        ("The vessel lay 5 nm out.", [(5, "nautical mile")]),
    ],
)
def test_a_unit_in_a_contract_a_log_or_a_data_sheet(text, figures):
    assert [(tag.value, tag.unit) for tag in nspdsl.tag(text)] == figures


def test_a_quotient_converts_to_a_rate():
    assert nspdsl.run('convert(div(N1,N2),"km/h")', nspdsl.prepare(passage="100 km in 30 minutes")) == 200


@pytest.mark.parametrize(
    ("head", "factor"), [("# Report\n\n(in thousands)\n\n## Board", 1000), ("## Board\n\n(in thousands)", 1)]
)
def test_a_scale_in_the_head_of_a_document_is_of_every_table(head, factor):
    assert cells(f"{head}\n\n{FEES}\n\n## Advisers\n\n{FEES}")[1::2] == [
        (40_000_000, "USD"),
        (40_000 * factor, "USD"),
    ]
