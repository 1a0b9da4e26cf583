import datetime
import json
import sys

import pyarrow
import pyarrow.parquet
import pytest

from nspdsl import InputError
from nspdsl.data.nli import read_nli
from nspdsl.data.qa import read_qa
from nspdsl.data.records import read_records

PAIRS = [{"premise": "a", "hypothesis": "b", "label": label} for label in (0, 2, -1, 1)]


@pytest.fixture(params=["jsonl", "parquet"])
def saved(request, tmp_path):
    def save(rows):
        path = tmp_path / f"rows.{request.param}"
        if request.param == "parquet":
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
        else:
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return save


@pytest.mark.parametrize(
    ("spans", "types", "expected"),
    [
        (["3"], ["number"], [("3",)]),
        (["3", "3", "4"], ["number"] * 3, [("3",), ("3",), ("4",)]),
        (["8 May 1945", "May"], ["date", "span"], [("8 May 1945",), ("May",)]),
        (["Ann", "Bo"], ["span"] * 2, [("Ann", "Bo")]),
        (["Ann", "Bo", "Bo", "Ann"], ["span"] * 4, [("Ann", "Bo"), ("Bo", "Ann")]),
        (["Ann Lee", "Lee", "Bo"], ["span"] * 3, [("Ann Lee",), ("Lee",), ("Bo",)]),
        (["5-yard", "45-yard"], ["span"] * 2, [("5-yard", "45-yard")]),
    ],
)
def test_drop_from_hugging_face(saved, spans, types, expected):
    row = {
        "query_id": "q",
        "passage": "p",
        "question": "q?",
        "answers_spans": {"spans": spans, "types": types},
    }
    [example] = read_qa(saved([row]))
    assert [answer.spans for answer in (example.answer, *example.validated)] == expected
    assert (example.id, example.answer.type.removesuffix("s")) == ("q", types[0])


def test_snli_from_hugging_face(saved, capsys):
    assert [each.label for each in read_nli(saved(PAIRS))] == ["entailment", "contradiction", "neutral"]
    assert "skipped 1 of 4 rows" in (message := capsys.readouterr().err) and "0 is read" not in message


def test_labels_that_may_mean_true_and_false_get_a_message(saved, capsys):
    read_nli(saved([PAIRS[0], PAIRS[3]]))
    assert "0 is read as entailment" in capsys.readouterr().err


def test_parquet_keeps_its_own_class_names_and_spells_its_dates(tmp_path):
    label = {"_type": "ClassLabel", "names": ["contradiction", "neutral", "entailment"]}
    table = pyarrow.Table.from_pylist([row | {"id": datetime.date(2020, 5, 1)} for row in PAIRS])
    metadata = {"huggingface": json.dumps({"info": {"features": {"label": label}}})}
    pyarrow.parquet.write_table(table.replace_schema_metadata(metadata), tmp_path / "a.parquet")
    examples = read_nli(tmp_path / "a.parquet")
    assert [each.label for each in examples] == ["contradiction", "entailment", "neutral"]
    assert examples[0].id == "2020-05-01"


def test_parquet_that_cannot_be_read_names_the_cause(tmp_path, monkeypatch):
    path = tmp_path / "a.parquet"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(PAIRS), path)
    with pytest.raises(InputError, match='no "passage" column'):
        read_qa(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="no readable Parquet file"):
        read_nli(path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"\[parquet\]"):
        list(read_records(path))
