import runpy
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import ray

EXAMPLE = Path(__file__).parents[1] / "examples" / "verify_with_ray.py"


def test_two_workers_verify_a_parquet_data_set(tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    claims = ["It sold 85 loaves.", "It sold 95 loaves.", None]
    (tmp_path / "in").mkdir()
    for part in range(2):
        rows = {"id": [3 * part + at for at in range(3)], "hypothesis": claims}
        rows["premise"] = ["The bakery sold 85 loaves on Monday."] * 3
        pq.write_table(pa.table(rows), tmp_path / "in" / f"{part}.parquet")
    # Reading and writing need a slot beside the two workers.
    with ray.init(address="local", num_cpus=3, include_dashboard=False, object_store_memory=200_000_000):
        runpy.run_path(str(EXAMPLE))["main"](str(tmp_path / "in"), str(tmp_path / "out"), "2")
    found = pq.read_table(tmp_path / "out").sort_by("id").to_pydict()
    assert found["label"] == ["entailment", "contradiction", None] * 2
    assert "empty" in found["error"][2]
