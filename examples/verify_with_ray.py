"""Verifies a Parquet data set with Ray Data, with one model in each worker.

usage: python examples/verify_with_ray.py IN OUT [WORKERS]

IN has the columns `premise` and `hypothesis`. Needs the `neural` extra and `pip install "ray[data]"`.
"""

import json
import sys

import pyarrow as pa
import ray

import nspdsl


class Verify:
    def __init__(self):
        from nspdsl.neural import Verifier

        self.verifier = Verifier.from_pretrained()

    def __call__(self, batch):
        rows, cases = [], {}
        for number, row in enumerate(batch.select(["premise", "hypothesis"]).to_pylist()):
            rows.append({"label": None, "verdict": None, "error": None})
            try:
                prepared = nspdsl.prepare(**{name: text or "" for name, text in row.items()})
                cases[number] = self.verifier.cases(prepared)
            except nspdsl.InputError as error:  # A bad row mustn't fail its batch.
                rows[number]["error"] = str(error)
        for number, verdict in zip(cases, self.verifier.verdicts(list(cases.values())), strict=True):
            rows[number].update(label=str(verdict.label), verdict=json.dumps(verdict.to_json()))
        for name in "label", "verdict", "error":
            batch = batch.append_column(name, pa.array([row[name] for row in rows], pa.string()))
        return batch


def main(source, target, workers="2"):
    # Ray gives each worker's torch as many threads as it has cores.
    ray.data.read_parquet(source).map_batches(
        Verify,
        batch_size=32,
        batch_format="pyarrow",
        num_cpus=1,
        compute=ray.data.ActorPoolStrategy(size=int(workers)),
    ).write_parquet(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
