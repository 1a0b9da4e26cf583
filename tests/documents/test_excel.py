import io
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (0.125, "0%", "12.5%"),
        (0.07, "0.00%", "7.00%"),
        (7 / 83, "0.0%", "8.4%"),
        (1 / 300, "0", "0.0033"),
        (-0.089, "0.0%;(0.0%)", "(8.9%)"),
        (12.5, '0.0"%"', "12.5%"),
        (2025, "General", "2025"),
        (0.1 + 0.2, "General", "0.3"),
        (1e21, "General", "1000000000000000000000"),
        (0, "#,###", "0"),
        (1234567.5, "#,##0.00", "1,234,567.50"),
        (-1402, "#,##0_);[Red](#,##0)", "(1,402)"),
        (-1402, "#,##0;[Red]#,##0", "-1,402"),
        (-1402, "#,##0;#,##0-", "-1,402"),
        (-1402, '"$"#,##0', "-$1,402"),
        (-1402, ACCOUNTING, "$(1,402.00)"),
        (0, ACCOUNTING, "$-"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (9.5, "[$£-809]#,##0.00", "£9.50"),
        (1402000, "#,##0,", "1,402 thousand"),
        (12600000, '$0.0,,"M"', "$12.6 million"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5 thousand"),
        (5, '0.0 "km"', "5.0 km"),
        (123000, "0.00E+00", "1.23E+5"),
        (1.5, "# ?/?", "1.5"),
        (2134, "00000", "02134"),
        (5551234, "000-0000", "555-1234"),
        (True, "General", "TRUE"),
        (date(2024, 2, 1), "dd/mm/yy", "1 February 2024"),
        (date(2024, 2, 1), "mm-dd-yy", "1 February 2024"),
        (date(2024, 2, 1), "yyyy\\-mm\\-dd", "2024-02-01"),
        (date(2024, 3, 31), "mmm-yy", "March 2024"),
        (date(2024, 3, 31), "yyyy", "2024"),
        (datetime(2024, 2, 1, 14, 30), "m/d/yy h:mm", "1 February 2024 14:30"),
        (time(14, 30, 5), "h:mm:ss AM/PM", "2:30:05 PM"),
        (time(0, 4, 30), "mm:ss", "4 min 30 s"),
        (timedelta(hours=36, minutes=15), "[h]:mm", "36 h 15 min"),
    ],
)
def test_a_cell_reads_as_it_shows(read, value, number_format, shown):
    book = workbook([value])
    book.active["A1"].number_format = number_format
    assert read("a.xlsx", saved(book)) == f"Sheet\n\n{shown}\n"


def test_a_formula_that_was_never_calculated_says_so(read, cells):
    text = read("a.xlsx", saved(workbook(["Item", "Cost"], ["Total", "=1+2"])))
    assert cells(text)[1] == ["Total", "[formula with no saved value]"]


def test_saved_values_and_raised_marks(read, cells):
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Saved", "Unsaved", "Marked"])
        sheet.write_formula(1, 0, "=1/8", book.add_format({"num_format": "0.0%"}), 0.125)
        sheet.write_formula(1, 1, "=1+2")
        sheet.write_rich_string(1, 2, "1,402", book.add_format({"font_script": 1}), "1")
    assert cells(read("a.xlsx", stream.getvalue()))[1] == ["12.5%", "[formula with no saved value]", "1,402¹"]


def test_sheets_titles_merges_and_what_is_hidden(read):
    book = workbook(
        ["Costs"], [None, "Sales", None, "x"], ["Item", "Old", "New", "x"], ["Cut", 8, 8], ["Tea", 1, 2, 9]
    )
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("B2:C2")
    book.active.row_dimensions[4].hidden = book.active.column_dimensions["D"].hidden = True
    book.create_sheet("Far")["XFD1048576"] = 7
    book.create_sheet("Secret").append([6])
    book["Secret"].sheet_state = "hidden"
    table = "|  | Sales | Sales |\n| --- | --- | --- |\n| Item | Old | New |\n| Tea | 1 | 2 |"
    assert read("a.xlsx", saved(book)) == f"Sheet\n\nCosts\n\n{table}\n\nFar\n\n7\n"


def test_blank_rows_and_columns_split_tables_but_not_sections(read, cells):
    first = [["Item", "Old", "New"], ["Tea", "1", "2"], [], ["Total", "1", "2"]]
    text = read(
        "a.xlsx",
        saved(workbook(*first, [], ["Town", "Staff", None, "Van", "Age"], ["York", 3, None, "Red", 4])),
    )
    assert [cells(block) for block in text.split("\n\n")[1:]] == [
        [row for row in first if row],
        [["Town", "Staff"], ["York", "3"]],
        [["Van", "Age"], ["Red", "4"]],
    ]
