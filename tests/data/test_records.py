import gzip
from decimal import Decimal
from pathlib import Path

import pytest

from nspdsl import InputError
from nspdsl.data.records import Record, read_records

FILES = sorted((Path(__file__).parents[1] / "cases" / "files").iterdir())
PAIR = ("premise", "hypothesis")
CLEAN = [
    {"premise": "Sam had 98 pennies and spent 93 of them.", "hypothesis": "He has 5 pennies now."},
    {
        "premise": "The café sold 1,250 rolls on Friday and 300 on Saturday.",
        "hypothesis": "It sold 1,500 rolls in all.",
    },
]


def read(
    folder: Path, content: str | bytes, name: str = "rows", required: tuple[str, ...] = ("a",)
) -> list[Record]:
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_records(folder / name, required))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_form_gives_the_clean_rows(path: Path, tmp_path: Path) -> None:
    for records in (
        read_records(path, PAIR),
        read_records(path),
        read(tmp_path, path.read_bytes(), "no-suffix", PAIR),
        read(tmp_path, gzip.compress(path.read_bytes()), f"{path.name}.gz", PAIR),
    ):
        assert [(record.fields, record.error) for record in records] == [(row, None) for row in CLEAN]


@pytest.mark.parametrize(
    "content",
    [
        "a,b\r1,2\r",
        'a, b\n1, "2"\n',
        "sep=;\na;b\n1;2\n",
        "a|b\n1|2\n",
        "Notes, March\n,\na,b,\n1,2,\na,b,\n",
        "```csv\na,b\n1,2\n```\n",
        '// exported\n{"A": "1", "b": "2"},\n# end\n',
        '{\n "a": "1",\n "b": "2"\n}\n',
        '[{"a": "1", "b": "2"}]',
        '{"a": "1",\n "b": "2"}\n',
        '{ "a":\n"1"\n, "b": "2"\n}',
    ],
)
def test_other_forms(content: str, tmp_path: Path) -> None:
    assert [record.fields for record in read(tmp_path, content)] == [{"a": "1", "b": "2"}]


@pytest.mark.parametrize(
    ("content", "lines", "bad_lines"),
    [
        ('{"a": 1}\n{"a": \n\n[1]\n{"b": 1}\n{"a": 2}\n', [1, 2, 4, 5, 6], [2, 4, 5]),
        ('{"a": ' + "[" * 100_000 + '\n{"a": 1e99999999999999999999}\n{"a": 1}', [1, 2, 3], [1, 2]),
        ('\n[\n{"a": 1},\n7,\n\n{"a": 2}]', [3, 4, 6], [4]),
        ('a,b\n"x\ny",1\n,2\n1,2,3\n"open,4\n5,6\n', [2, 4, 5, 6, 7], [4, 5, 6]),
    ],
    ids=["lines", "extreme", "array", "table"],
)
def test_a_bad_row_stops_nothing(
    content: str, lines: list[int], bad_lines: list[int], tmp_path: Path
) -> None:
    records = read(tmp_path, content)
    assert [record.line for record in records] == lines
    assert [record.line for record in records if record.error] == bad_lines


def test_cells_are_kept_as_they_are(tmp_path: Path) -> None:
    assert read(tmp_path, "a\nadd(1,2)\n")[0].fields == {"a": "add(1,2)"}
    assert read(tmp_path, "#,a\n1, x\n")[0].fields == {"#": "1", "a": " x"}
    assert read(tmp_path, f"a,b\n{'x' * 500_000},1\n")[0].text("a") == "x" * 500_000
    quotes = read(tmp_path, 'a\tb\n"Go," he said\t1\n"open\t2\nlast\t3\n')
    assert [record.text("a") for record in quotes] == ['"Go," he said', '"open', "last"]


def test_a_row_that_is_nested_too_deeply_gets_an_error(tmp_path: Path) -> None:
    deep = "[" * 600 + "]" * 600
    for content in f'{{"a": {deep}}}\n{{"a": 1}}', f'[{{"a": {deep}}}, {{"a": 1}}]':
        errors = [record.error for record in read(tmp_path, content)]
        assert errors == ["the row is nested past the limit of 200 levels", None]
    with pytest.raises(InputError, match="200 levels"):
        read(tmp_path, f"a\n{deep}")[0].structure("a")


def test_a_field_that_is_nan_or_is_given_twice_is_not_guessed(tmp_path: Path) -> None:
    errors = [record.error for record in read(tmp_path, '{"a": NaN}\n{"a": 1, "A": 2}')]
    assert errors == ['the row has no "a"', 'the row has more than one "a"']


def test_an_endless_line_is_refused_before_its_end(tmp_path: Path) -> None:
    # The file is cut short, so reading it to its end would be another error.
    content = gzip.compress(b"x" * 2**20) * 600 + b"\x1f"
    with pytest.raises(InputError, match="line 1: it is longer than the limit of 40,000,000 characters"):
        read(tmp_path, content, "rows.gz")


def test_json_numbers_keep_their_digits(tmp_path: Path) -> None:
    (record,) = read(tmp_path, f'{{"a": [0.1, 0.10000000000000000001, 1e400, 7, {"9" * 5000}]}}')
    assert record.fields["a"] == [
        0.1,
        Decimal("0.10000000000000000001"),
        Decimal("1e400"),
        7,
        Decimal("9" * 5000),
    ]


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (b"Title\nb,c\n1,2\n", "rows.csv", 'line 2: there is no "a" column; the columns are b, c'),
        (b"a,A\n1,2\n", "rows.csv", 'line 1: 2 columns are named "a"'),
        (
            b"a,b\n1,2\ncaf\xe9,3\n",
            "rows.csv",
            "line 3: this is not utf-8 text; name its encoding, as in --encoding",
        ),
        (
            "a,b\n".encode("utf-16-le"),
            "rows.csv",
            "line 1: this is not utf-8 text; name its encoding, as in --encoding",
        ),
        (b'[\n{"a": 1},\n{"a" 2}]', "rows.json", "line 3: not valid JSON"),
        (b'[{"a": 1}', "rows.json", "must end"),
        (b"a,b\n", "rows.csv.gz", "can't read"),
        (gzip.compress(b"a,b\n1,2\n")[:-9], "rows.csv.gz", "can't read"),
    ],
    ids=range(8),
)
def test_an_unusable_file_names_the_cause(content: bytes, name: str, words: str, tmp_path: Path) -> None:
    with pytest.raises(InputError, match=name) as caught:
        read(tmp_path, content, name)
    assert words in str(caught.value)


def test_missing_and_empty_files(tmp_path: Path) -> None:
    for path in (tmp_path / "missing.csv", tmp_path):
        with pytest.raises(InputError, match="can't read"):
            list(read_records(path))
    assert read(tmp_path, "") == read(tmp_path, "[]") == read(tmp_path, "a,b\n") == []


def test_typed_access() -> None:
    record = Record(1, {"number": 5, "blank": " ", "cell": '{"N1": 2}', "broken": "{"})
    assert (record.optional_text("blank"), record.structure("blank")) == (None, None)
    assert record.structure("cell") == {"N1": 2}
    for name in ("number", "absent"):
        with pytest.raises(InputError, match=name):
            record.text(name)
    with pytest.raises(InputError, match="not valid JSON"):
        record.structure("broken")
