"""Which figures a scale or a unit governs, and which only look like years or amounts."""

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
