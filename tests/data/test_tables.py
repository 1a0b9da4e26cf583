"""No row of a table is lost or merged without a word."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nspdsl.data.fields import RowFile
from nspdsl.data.records import read_records
from nspdsl.data.tables import table_rows
from nspdsl.errors import InputError

FAULTS = Path(__file__).parents[1] / "cases" / "faults"


def texts(content, required=("text",), **columns):
    lines = enumerate(io.StringIO(content, newline=""), 1)
    rows = table_rows(lines, RowFile("rows", columns), required)
    return [None if error else fields[required[-1]] for _, fields, error in rows]


def test_a_later_line_is_not_taken_for_the_header(capsys):
    rows = [record.text("text") for record in read_records(FAULTS / "one_column_header.csv", ["text"])]
    assert rows == ["Sold 5 desks", "Sold 6 lamps", "We offer 3 formats: audio; text; video", "Sold 7 stools"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("row", ["audio, text, video", "id|text", "Text", "text;", "# 5", "// 5"])
@pytest.mark.parametrize("place", range(3))
def test_a_table_of_one_column_keeps_every_row(row, place):
    rows = ["Sold 5", "Sold 6"]
    rows.insert(place, row)
    assert texts("\n".join(["text", *rows])) == rows


@pytest.mark.parametrize("title", ["Sales", "Text", "Sales, March", '"Sales\nof March",', '"Sales'])
def test_skipped_titles_get_a_word(title, capsys):
    assert texts(f"{title}\n\nid,text\n1,five\n2,six\n") == ["five", "six"]
    assert f"line {title.count(chr(10)) + 3}: this is read as the header" in capsys.readouterr().err


def test_a_row_that_holds_a_fields_name_is_no_header():
    rows = ["formats: audio, text, video", "sold 5, 6, 7"]
    assert texts("\n".join(["text", *rows])) == rows
    with pytest.raises(InputError, match='no "text" column; the columns are id, body, kind'):
        texts("id,body,kind\n1,Sold 5,image\n2,Sold 6,text\n3,Sold 7,video 2\n")


def test_a_repeated_header_gets_a_word(capsys):
    assert texts("id,text\n1,five\nid,text\n2,six\n") == ["five", "six"]
    assert "line 3: this repeats the header" in capsys.readouterr().err


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_header_cell_may_hold_a_line_break(delimiter):
    content = '"Row\r\nnumber","Text\n","Our\nnote"\n1,five,six\n'.replace(",", delimiter)
    assert (texts(content), texts(content, text="our note")) == (["five"], ["six"])


def test_stray_quotes_merge_no_rows(capsys):
    rows = [record.text("text") for record in read_records(FAULTS / "stray_quotes.tsv", ["text"])]
    assert rows == ['"Big sale of 5', "six 6", 'the pipe is 7"', "eight 8"]
    assert "lines 2 to 4 are read as 3 rows with stray quotes, but may be one row" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "expected", "is_ambiguous"),
    [
        ('id,text\n1,"Big\n2,six\n3,7"\n', [None, "six", '7"'], True),
        ('a\ttext\n"Big\tfive\n\nx\t7"\n', ["five", '7"'], True),
        ('id,text\n1,"Sales\n2020,5\n2021,7"\n', ["Sales\n2020,5\n2021,7"], True),
        ('text\n"Big\n7"\n', ["Big\n7"], True),
        ('id\ttext\n1\t"Big\n2\tsix\t\n3\t7"\n', ['"Big', "six", '7"'], True),
        ('id\ttext\nq1\t"Big\n\tsix\nq3\t7"\n', ['"Big', "six", '7"'], True),
        ('a\ttext\tnote\nx\t"Big\ny\tsix\tnew\nz\t7"\n', ['"Big', "six", '7"'], True),
        ('id,text\n1,"Big\n2,six, or so\n3, 7"\n', [None, None, ' 7"'], True),
        ('a\ttext\n"Big\t7"\n', ['7"'], False),
        ('id,text\n1,"Dear Al,\nhello, there"\n', ["Dear Al,\nhello, there"], False),
        ('a,text\nx,"Dear Al\nhello, there"\n', ["Dear Al\nhello, there"], False),
        ('id\ttext\n1\t"Sales\nYear\tSum\n2020\t5"\n', ["Sales\nYear\tSum\n2020\t5"], False),
    ],
)
def test_lines_that_can_be_read_both_ways_are_named(content, expected, is_ambiguous, capsys):
    assert texts(content) == expected
    assert ("line 2: lines 2 to" in capsys.readouterr().err) == is_ambiguous


@given(st.lists(st.text('ab1 ,;"\n', min_size=1).map("x{}".format), max_size=5), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(cells, delimiter):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("id", "text"), *enumerate(cells, 50)])
    assert texts(content.getvalue()) == cells


def test_the_callers_csv_settings_stay():
    limit = csv.field_size_limit()
    assert texts(f"text\n{'x' * (limit + 1)}\n") == ["x" * (limit + 1)]
    assert csv.field_size_limit() == limit
