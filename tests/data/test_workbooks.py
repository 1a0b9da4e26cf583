import datetime
import sys

import openpyxl
import pytest

from nspdsl import InputError
from nspdsl.data.records import read_records


@pytest.fixture
def read(tmp_path):
    def read(merged=(), hidden=(), **sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        book.save(tmp_path / "rows.xlsx")
        return list(read_records(tmp_path / "rows.xlsx", ["text"]))

    return read


def test_cells_are_read_as_text(read):
    cells = ['say "a",\tb\nc', 3285, 0.1 + 0.2, 1e-7, datetime.date(2020, 5, 1), datetime.time(14, 5)]
    records = read(rows=[[], [None, "Title"], [None, "ID", "Text\n"], *([None, 7, cell] for cell in cells)])
    assert [record.text("text") for record in records] == [
        *(cells[0], "3285", "0.3", "0.0000001", "2020-05-01", "14:05:00")
    ]
    assert (records[0].line, records[0].fields["id"]) == (4, "7")


def test_a_merged_cell_belongs_to_each_of_its_rows(read):
    rows = [[], [None, "text", "id"], [None, "five", 1], [None, None, 2], [None, None, 3]]
    assert [record.fields["text"] for record in read(["B3:B4"], rows=rows)] == ["five", "five", ""]


def test_the_first_visible_sheet_with_the_columns_is_read_and_the_others_are_named(read, capsys):
    sheets = {name: [["text"], [name]] for name in ("old", "May", "June")}
    assert [record.text("text") for record in read(hidden=["old"], about=[["Notes"]], **sheets)] == ["May"]
    assert 'only the sheet "May" is read, and not June' in capsys.readouterr().err


def test_a_workbook_that_cannot_be_read_names_the_cause(read, tmp_path, monkeypatch):
    assert read() == []
    with pytest.raises(InputError, match='no "text" column; the columns are a, b'):
        read(rows=[["a", "b"]])
    path = tmp_path / "rows.xlsx"
    (tmp_path / "rows.csv").write_bytes(path.read_bytes())
    with pytest.raises(InputError, match=r"ends in \.xlsx"):
        list(read_records(tmp_path / "rows.csv"))
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="no readable workbook"):
        list(read_records(path))
    with pytest.raises(InputError, match="can't read"):
        list(read_records(tmp_path / "missing.xlsx"))
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(InputError, match=r"\[documents\]"):
        list(read_records(path))
