import io

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BalancedColumns, Paragraph, SimpleDocTemplate, Spacer, Table

PROSE = (
    "The company opened 14 stores during the year and closed three of them, while revenue grew to $12.6 "
    "million from $11.9 million in the prior year. Management expects that margins will stay near 8.4% as"
    " freight costs ease, although wages rose by 5% in most regions and rents are due for review in 2026."
)
RIGHT = [("ALIGN", (1, 0), (-1, -1), "RIGHT")]
SMALL = [["Region", "2024", "2023"], ["North", "12", "13"], ["South", "22", "23"]]


def paragraph(text, alignment=0):
    return Paragraph(text, ParagraphStyle("plain", spaceAfter=12, alignment=alignment))


def built(*parts):
    def running_lines(canvas, document):
        canvas.drawString(72, 810, "Annual report")
        canvas.drawString(280, 30, f"Page {document.page}")

    SimpleDocTemplate(stream := io.BytesIO()).build(list(parts), running_lines, running_lines)
    return stream.getvalue()


@pytest.mark.parametrize("alignment", [0, 4])
@pytest.mark.parametrize("count", [2, 3])
def test_prose_in_columns_is_read_in_order(read, count, alignment):
    text = read("a.pdf", built(BalancedColumns([paragraph(PROSE, alignment) for _ in range(3)], nCols=count)))
    assert text.split() == ["Annual", "report", *PROSE.split() * 3]


def test_tables_within_and_below_columns_of_prose(read, cells):
    columns = BalancedColumns(
        [paragraph(PROSE), paragraph(PROSE), Table(SMALL), Spacer(1, 12), paragraph(PROSE)]
    )
    text = read("a.pdf", built(columns, Spacer(1, 20), Table(SMALL, colWidths=[280, 80, 80], style=RIGHT)))
    assert cells(text) == SMALL * 2
    assert " ".join(text.split()).count(PROSE) == 3


@pytest.mark.parametrize("repeat", [0, 1])
@pytest.mark.parametrize("length", [38, 90])
def test_a_table_goes_on_after_a_page_break(read, cells, repeat, length):
    rows = [SMALL[0], *([f"Store {number}", f"{number},100", f"({number})"] for number in range(1, length))]
    text = read("a.pdf", built(Table(rows, repeatRows=repeat, style=RIGHT)))
    assert (cells(text), text.count("| --- | --- | --- |")) == (rows, 1)
    assert "Page" not in text


@pytest.mark.parametrize("alignment", ["LEFT", "CENTER", "RIGHT"])
def test_spanning_headers_sections_and_gaps(read, cells, alignment):
    rows = [
        ["", "Quarter", "", "Year", ""],
        ["Item", "2024", "2023", "2024", "2023"],
        ["Current assets:", "", "", "", ""],
        ["Cash held in 2 banks", "1,402", "", "4", "3,900"],
        ["Tax", "—", "(7)", "", "n/a"],
    ]
    style = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, -1), alignment)]
    text = read("a.pdf", built(Table(rows, colWidths=[140, 70, 70, 70, 70], style=style)))
    assert cells(text) == [["", "Quarter", "Quarter", "Year", "Year"], *rows[1:]]


@pytest.mark.parametrize("position", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_wrapped_label_is_one_cell(read, cells, position):
    label = "Depreciation of leased plant and machinery"
    rows = [*SMALL[:2], [paragraph(label), "5", "6"], SMALL[2]]
    text = read(
        "a.pdf", built(Table(rows, colWidths=[120, 60, 60], style=[("VALIGN", (0, 0), (-1, -1), position)]))
    )
    assert cells(text) == [*SMALL[:2], [label, "5", "6"], SMALL[2]]


def test_a_wrapped_header_is_one_cell(read, cells):
    rows = [["Item", "Year ended\nDecember\n31,", "Restated\n(1)"], *SMALL[1:]]
    text = read("a.pdf", built(Table(rows, style=RIGHT)))
    assert cells(text) == [["Item", "Year ended December 31,", "Restated (1)"], *SMALL[1:]]


@pytest.mark.parametrize(
    ("foot", "words"), [(["Acme", "Page 2 of 9"], ["Acme"]), (["Total due", "450"], ["Total", "due", "450"])]
)
def test_a_foot_loses_only_its_page_number(read, foot, words):
    canvas = Canvas(stream := io.BytesIO())
    for x, y, text in (72, 700, "Thanks."), (72, 40, foot[0]), (480, 40, foot[1]):
        canvas.drawString(x, y, text)
    canvas.save()
    assert read("a.pdf", stream.getvalue()).split() == ["Thanks.", *words]


def test_two_tables_keep_their_own_captions(read):
    other = [["Town", "Staff", "Vans"], ["York", "3", "4"]]
    text = read(
        "a.pdf",
        built(Table(SMALL, hAlign="LEFT"), Spacer(1, 8), paragraph("Depots"), Table(other, hAlign="LEFT")),
    )
    assert "| South | 22 | 23 |\n\nDepots\n\n| Town | Staff | Vans |\n| --- |" in text


def test_raised_marks_stay_apart(read):
    text = read(
        "a.pdf", built(paragraph("Sales of 1,402<super>1</super> on 10<super>6</super> m<super>2</super>."))
    )
    assert "Sales of 1,402¹ on 10⁶ m²." in text


def test_leaders_signs_overprinting_and_a_watermark_on_a_turned_table(read):
    canvas = Canvas(stream := io.BytesIO())
    canvas.rotate(90)
    for y, label, figure in (-100, "Sales", "1,402"), (-114, "Tax", "(7)"):
        canvas.drawString(100, y, f"{label} {'.' * 30}")
        canvas.drawString(260, y, "$")
        canvas.drawRightString(330, y, figure)
        canvas.drawRightString(330.3, y, figure)
    canvas.rotate(-45)
    canvas.drawString(300, 0, "DRAFT 3")
    canvas.save()
    assert read("a.pdf", stream.getvalue()) == "|  |  |\n| --- | --- |\n| Sales | $1,402 |\n| Tax | $(7) |\n"
