import json

import pyarrow as pa
import pyarrow.parquet
import pytest

from nspdsl.data.records import read_records

NANOSECONDS = 1_588_341_900_000_000_001


def fields(folder, column, metadata=None):
    pyarrow.parquet.write_table(pa.table({"a": column}, metadata=metadata), folder / "a.parquet")
    return [record.fields["a"] for record in read_records(folder / "a.parquet")]


@pytest.mark.parametrize(
    ("kind", "stored", "expected"),
    [
        (pa.float32(), 2.3, 2.3),
        (pa.float32(), 1e-7, 1e-7),
        (pa.float32(), float("nan"), None),
        (pa.float64(), 0.1 + 0.2, 0.1 + 0.2),
        (pa.list_(pa.float32()), [2.3, None], [2.3, None]),
        (pa.struct({"N1": pa.float32()}), {"N1": 2.3}, {"N1": 2.3}),
        (pa.map_(pa.string(), pa.float32()), [("N1", 2.3)], {"N1": 2.3}),
        (pa.timestamp("ns"), NANOSECONDS, "2020-05-01 14:05:00.000000001"),
        (pa.timestamp("ns"), NANOSECONDS - 1, "2020-05-01 14:05:00"),
        (pa.list_(pa.timestamp("ns", "UTC")), [NANOSECONDS], ["2020-05-01 14:05:00.000000001Z"]),
        (pa.time64("ns"), 1, "00:00:00.000000001"),
        (pa.duration("ns"), 10**9 + 1, "0:00:01"),
        (pa.binary(), "café 5".encode(), "café 5"),
        (pa.large_binary(), b"\xff\xd8", {"bytes": 2}),
        (pa.dictionary(pa.int8(), pa.binary()), b"five", "five"),
    ],
    ids=str,
)
def test_a_value_is_read_as_it_was_meant(tmp_path, kind, stored, expected):
    assert fields(tmp_path, pa.array([None, stored] * 150, kind)) == [None, expected] * 150


@pytest.mark.parametrize(
    "saved",
    [
        {"info": {"features": {"gone": {"_type": "ClassLabel", "names": ["no", "yes"]}}}},
        {"info": {"features": {"a": {"_type": "ClassLabel", "names": ["no", "yes"]}}}},
        {"info": {"features": {"a": {"_type": "ClassLabel", "num_classes": 2}}}},
        {"info": {"features": None}},
        [],
    ],
)
@pytest.mark.parametrize("value", ["text", [1], 7, True])
def test_stale_class_names_change_nothing(tmp_path, saved, value):
    assert fields(tmp_path, [value], {"huggingface": json.dumps(saved)}) == [value]
