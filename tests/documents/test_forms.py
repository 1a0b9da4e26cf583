"""One report, made in every form, gives the same tags."""

import csv
import shutil
import subprocess
from fractions import Fraction

import docx
import openpyxl
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

import nspdsl

OPENING = (
    "The company opened 14 stores in the year to 31 March 2024 and closed three of them, while its orders"
    " grew to $12.6 million from $11.9 million. Wages rose by 5% in most regions."
)
CAPTION = "Income statement (in thousands)"
ROWS = [
    ["Item", "2024", "2023"],
    ["Revenue", "$12,600", "$11,950"],
    ["Cost of sales", "(1,402)", "(1,310)"],
    ["Grants", "", "75"],
    ["Operating margin", "12.5%", "11.0%"],
]
CLOSING = "The board meets again in 6 weeks."
SHEET = [
    (["Item", 2024, 2023], "General"),
    (["Revenue", 12600, 11950], '"$"#,##0'),
    (["Cost of sales", -1402, -1310], "#,##0_);(#,##0)"),
    (["Grants", None, 75], "#,##0"),
    (["Operating margin", 0.125, 0.11], "0.0%"),
]
BROWSER = shutil.which("chromium") or shutil.which("google-chrome")


def markdown(path):
    table = "\n".join(f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 3, *ROWS[1:]])
    path.write_text(f"{OPENING}\n\n{CAPTION}\n\n{table}\n\n{CLOSING}\n")


def separated(path):
    with path.open("w", newline="", encoding="utf-8-sig") as stream:
        stream.write(f"{OPENING}\r\n\r\n{CAPTION}\r\n")
        csv.writer(stream, delimiter="," if path.suffix == ".csv" else "\t").writerows(ROWS)
        stream.write(f"\r\n{CLOSING}\r\n")


def html(path):
    table = "".join("<tr>" + "".join(f"<td><b>{cell}</b>" for cell in row) for row in ROWS)
    path.write_text(f"<p>{OPENING}<table><caption>{CAPTION}</caption>{table}</table><p>{CLOSING}")


def word(path):
    document = docx.Document()
    document.add_paragraph(OPENING)
    document.add_paragraph(CAPTION, style="Caption")
    for row, texts in zip(document.add_table(len(ROWS), 3).rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_paragraph(CLOSING)
    document.save(path)


def excel(path):
    book = openpyxl.Workbook()
    for row in [OPENING], [], [CAPTION]:
        book.active.append(row)
    for row, number_format in SHEET:
        book.active.append(row)
        for cell in book.active[book.active.max_row]:
            cell.number_format = number_format
    for row in [], [CLOSING]:
        book.active.append(row)
    book.save(path)


def pdf(path, style=(("ALIGN", (1, 0), (-1, -1), "RIGHT"),)):
    before, caption, after = (
        Paragraph(text, getSampleStyleSheet()["Normal"]) for text in (OPENING, CAPTION, CLOSING)
    )
    gap = Spacer(1, 12)
    SimpleDocTemplate(str(path)).build([before, gap, caption, Table(ROWS, style=style), gap, after])


def ruled_pdf(path):
    pdf(path, [("GRID", (0, 0), (-1, -1), 0.5, "black")])


def printed_pdf(path):
    if not BROWSER:
        pytest.skip("needs a browser")
    html(page := path.with_suffix(".html"))
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--no-pdf-header-footer"]
    subprocess.run([BROWSER, *flags, f"--print-to-pdf={path}", page], check=True, capture_output=True)


def tags_of(make, path):
    make(path)
    return [(tag.value, tag.unit, tag.row, tag.column) for tag in nspdsl.tag(nspdsl.read_document(path))]


FORMS = [
    (html, "html"),
    (word, "docx"),
    (excel, "xlsx"),
    (pdf, "pdf"),
    (ruled_pdf, "pdf"),
    (printed_pdf, "pdf"),
]


@pytest.mark.parametrize(("make", "suffix"), [(separated, "csv"), (separated, "tsv"), *FORMS])
def test_the_tags_agree(make, suffix, tmp_path):
    expected = tags_of(markdown, tmp_path / "report.md")
    assert (Fraction(25, 2), "percent", "Operating margin", "2024") in expected
    assert (-1_310_000, "Cost of sales", "2023") in [(value, *place) for value, _, *place in expected]
    assert tags_of(make, tmp_path / f"report.{suffix}") == expected


@pytest.mark.parametrize(("make", "suffix"), FORMS)
def test_the_cells_agree_whatever_the_file_is_named(make, suffix, tmp_path, cells):
    make(path := tmp_path / f"report.{suffix}")
    text = nspdsl.read_document(path if suffix == "html" else path.rename(tmp_path / "report"))
    assert cells(text) == ROWS
    assert f"{OPENING}\n{CAPTION}\n| Item" in text.replace("\n\n", "\n")
    assert text.endswith(f"|\n\n{CLOSING}\n")
