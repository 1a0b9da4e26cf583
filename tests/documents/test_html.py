import pytest


def table(*rows):
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def test_a_filing_loses_its_spacers_and_keeps_its_signs(read, cells):
    page = table(
        "<td><td>&nbsp;<td colspan=7>Year ended",
        "<td><td><td colspan=3>2024<td><td colspan=3>2023",
        "<td>Sales<td><td>$<td>1,402<td><td><td>$<td>—<td>",
        "<td colspan=9>Other:",
        "<td>Loss<td><td colspan=2>(45<td>)<td><td colspan=2>12<td>",
        "<td>Rate<td><td><td>4.5<td>%<td><td><td>(1.2<td>)%",
    )
    assert cells(read("a.htm", page)) == [
        ["", "Year ended", "Year ended"],
        ["", "2024", "2023"],
        ["Sales", "$1,402", "—"],
        ["Other:", "", ""],
        ["Loss", "(45)", "12"],
        ["Rate", "4.5%", "(1.2)%"],
    ]


def test_spans(read, cells):
    page = table(
        "<th>Region<th>Shop<th>Old<th>New",
        "<td rowspan=2>North<td>A<td colspan=2>7",
        "<td>B<td>8<td>9",
        "<td><td><td>Total<td>24",
    )
    assert cells(read("a.html", page))[1:] == [
        ["North", "A", "7", ""],
        ["North", "B", "8", "9"],
        ["Total", "", "", "24"],
    ]


def test_a_bar_is_the_only_escape(read):
    assert "| a\\|b_c * | -5 |" in read("a.html", table("<td>x<td>y", "<td>a|b_c<br>*<td><b>-5</b>"))


def test_a_footer_comes_last(read, cells):
    page = "<table><tfoot><tr><td>Total<td>3<tbody><tr><td>A<td>3<thead><tr><td>Item<td>Cost</table>"
    assert [row[0] for row in cells(read("a.html", page))] == ["Item", "A", "Total"]


def test_layout_tables_are_no_tables(read, cells):
    inner = table("<td>Item<td>Cost", "<td>Tea<td>4")
    text = read("a.html", table(f"<td>Menu<td><p>We sold 9.</p>{inner}") + table("<td>•<td>Ask us."))
    assert cells(text) == [["Item", "Cost"], ["Tea", "4"]]
    assert text.startswith("Menu\n\nWe sold 9.\n\n")
    assert text.endswith("\n\n• Ask us.\n")


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>let a = 1</script><style>p {width: 2px}</style><!-- 3 --><template>4</template>",
        "<span hidden>1</span><span style='DISPLAY: none'>2</span><span style='visibility:hidden'>3</span>",
        "<style>/* x */ .a, #b {display: none} @media print {p {display: none}}</style>"
        "<i class=a>1</i><i id=b>2</i>",
        "<a href='/2024/12'></a><a href='x'>https://example.org/12</a><img src='7.png' alt='8 cats'>",
        "<del>1</del><svg><text>2</text></svg><ix:header>3</ix:header>",
        "<table><tr hidden><td>1<td>2<tr><td style='display:none'>3</table>",
    ],
)
def test_what_is_not_shown_gives_no_figures(read, values, unseen):
    assert values(read("a.html", f"<p>Sold 50 and</p>{unseen} then 60")) == [50, 60]


def test_a_more_specific_rule_shows_an_element_again(read, values):
    page = "<style>.tab.on {display: block} .tab {display: none}</style><p class=tab>1<p class='tab on'>2"
    assert values(read("a.html", page)) == [2]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("1,402<sup>1</sup>", [1402]),
        ("1,402<sup>(2)</sup> or 7<sup><a href='#n'>[3]</a></sup> or 8<sup>1,2</sup>", [1402, 7, 8]),
        ("$1,402<sup>m</sup>", [1402]),
        ("$5m<sup>2</sup>", [5_000_000]),
        ("1,402<span style='position:relative;top:-4pt'>1</span>", [1402]),
        ("<style>.n {vertical-align: super}</style>1,402<span class=n>1</span>", [1402]),
        ("2 × 10<sup>6</sup> t of CO<sub>2</sub>", [2_000_000]),
        ("1<sup>1</sup>/<sub>2</sub> cups", [1.5]),
        ("1,<b>40</b>2", [1402]),
        ("<div style='display:flex'><span>12</span><span>34</span></div><ul><li>5<li>6</ul>", [12, 34, 5, 6]),
        ("<font>" * 600 + "7</body></html> and 8", [7, 8]),
    ],
)
def test_figures_neither_fuse_nor_split(read, values, markup, expected):
    assert values(read("a.html", markup)) == expected


def test_raised_units_and_aligned_text_stay(read):
    assert (
        read("a.html", "40 m<sup>2</sup>, 1<sup>st</sup><pre>a   1\nbb  2</pre>")
        == "40 m², 1st\n\na   1\nbb  2\n"
    )


def test_a_page_names_its_own_encoding(read):
    assert read("a.html", '<meta charset="iso-8859-1">€5'.encode("cp1252")) == "€5\n"
    assert read("a.html", "€5".encode("utf-16"), encoding="utf-16") == "€5\n"
