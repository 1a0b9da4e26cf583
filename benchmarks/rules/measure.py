"""The accuracy and the KL of a classifier from `train rules`, and of each round that it kept."""

import argparse
import json
from pathlib import Path
from typing import Any

from nspdsl.data.rules import read_rule_examples
from nspdsl.neural import Believer
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.probing import Probe
from nspdsl.rules.scoring import RulesEvaluation
from nspdsl.rules.steps import proved

FILES = {
    "2-hop": "depth-2-dev",
    "3-hop": "depth-3-dev",
    "5-hop": "depth-5-dev",
    "Zero-shot": "birds-electricity-test",
    "Paraphrased": "natlang-dev",
}
PROBED = "3-hop"


def measure(model: Path, files: dict[str, list[RuleExample]], bf16: bool) -> dict[str, Any]:
    """For each file, what `eval rules --json` prints, and under "probe" what `probe --json` does."""
    believer, probe = Believer(model, bf16=bf16), Probe(files[PROBED])
    pairs = sorted({*probe.pairs, *((row.context, row.claim) for rows in files.values() for row in rows)})
    held = dict(zip(pairs, believer(pairs), strict=True))

    def believe(asked: list[tuple[str, str]]) -> list[float]:
        return [held[pair] for pair in asked]

    result = {name: RulesEvaluation(rows, believe).scores() for name, rows in files.items()}
    findings = probe.measure(believe)
    result[PROBED]["probe"] = findings | {"cases": len(findings["cases"])}
    failing = with_failed_conditions(files["2-hop"])
    scores = RulesEvaluation(failing, believe).scores()
    result["2-hop"]["failed_conditions"] = {key: scores[key] for key in ("count", "accuracy")}
    return result


def with_failed_conditions(rows: list[RuleExample]) -> list[RuleExample]:
    """The claims that a rule concludes though its conditions fail."""
    return [row for _, own in proved(rows) for row, each in own if each.depth and not each.is_proved]


def thinned(rows: list[RuleExample], step: int) -> list[RuleExample]:
    contexts = set(list(dict.fromkeys(row.context for row in rows))[::step])
    return [row for row in rows if row.context in contexts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of RuleTaker's files")
    parser.add_argument("model", type=Path)
    parser.add_argument("result", type=Path, help="a JSON file; what it already has isn't measured again")
    parser.add_argument("--every", type=int, default=15, help="a round is scored on one context in so many")
    parser.add_argument("--rounds-only", action="store_true", help="score nothing on the whole files")
    parser.add_argument("--bf16", action="store_true")
    arguments = parser.parse_args()
    files = {name: read_rule_examples(arguments.data / f"{file}.jsonl.gz") for name, file in FILES.items()}
    sample = {name: thinned(rows, arguments.every) for name, rows in files.items()}
    result = json.loads(arguments.result.read_bytes()) if arguments.result.exists() else {"rounds": []}
    if "kept" not in result and not arguments.rounds_only:
        result["kept"] = measure(arguments.model, files, arguments.bf16)
        arguments.result.write_text(json.dumps(result))
    while (folder := arguments.model / f"round-{len(result['rounds']) + 1}").joinpath("config.json").exists():
        result["rounds"].append(measure(folder, sample, arguments.bf16))
        arguments.result.write_text(json.dumps(result))


if __name__ == "__main__":
    main()
