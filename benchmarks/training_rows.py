"""Makes the files that train the shipped models, and those that are held out for their gates.

usage: python benchmarks/training_rows.py DATA FOLDER STAGE

DATA holds the public sets, a folder each. Every stage gets the people's questions, and other generated ones.
"""

import json
import random
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from document_rows import document_sets, write_rows
from summary_rows import summary_sets

from nspdsl.claims.gaps import is_from_a_claim
from nspdsl.data.duplicates import NearDuplicates
from nspdsl.data.json_rows import json_line
from nspdsl.data.nli import NliExample, read_nli, read_premises
from nspdsl.data.qa import QaExample, read_answered, read_passages
from nspdsl.data.splits import rows_held_out
from nspdsl.search import annotate
from nspdsl.synthesis import generate_nli, generate_qa
from nspdsl.synthesis.mawps import read_mawps, read_mawps_questions
from nspdsl.synthesis.mistakes import document_claims
from nspdsl.synthesis.passages import bundled_passages, examples_of
from nspdsl.synthesis.scenario import as_written
from nspdsl.synthesis.written import WrittenDocument, bundled_documents

HELD_OUT = 0.15
DOCUMENTS_HELD_OUT = 16
# Half a batch, so that a document is encoded only once.
ROWS_PER_DOCUMENT = 36
GATE_CLAIMS, GATE_QUESTIONS = 900, 1100
MAWPS_TEST_SHARE = 0.5
MOST_CALLS = 4
# For each stage: TabFact's tables, the bundled passages' share, scenarios' claims, and GSM8K's problems.
SIZES = {1: (160, 0.25, 3000, 1200), 2: (120, 0.3, 2200, 1200), 3: (300, 0.6, 4000, 2000)}
# After the first stage, the share of each kind's passages that is seen again. Of documents, the short ones'.
SEEN_AGAIN = {"tatqa": 0.55, "what-ifs": 0.5, "finqa": 0.5, "gsm8k": 0.5, "tables": 0.3, "claims": 0.5}
SEEN_AGAIN |= {"passages": 0.35, "documents": 0.15}
SHORT_DOCUMENT = 1050
PREDICTOR_ROWS = {"tatqa": 1700, "drop": 700, "documents": 1100, "tables": 500, "mawps": 100}


def write(path: Path, examples: Iterable[Any]) -> None:
    lines = [f"{json_line(example.to_json())}\n" for example in examples]
    path.write_text("".join(lines), encoding="utf-8")
    print(f"{path.name}: {len(lines):,} rows")


def annotated(rows: Iterable[QaExample]) -> list[QaExample]:
    return [replace(row, programs=annotate(row, most=2).programs) for row in rows]


def cached(path: Path, make: Any) -> list[QaExample]:
    """The search takes minutes, and every stage needs its results."""
    if not path.exists():
        write(path, make())
    return read_answered(path)[0]


def split(rows: Sequence[QaExample]) -> tuple[list[QaExample], list[QaExample]]:
    held_out = rows_held_out(rows, lambda row: row.passage, HELD_OUT)
    unseen = {row.passage for row in held_out}
    return [row for row in rows if row.passage not in unseen], held_out


def table_last(row: QaExample) -> QaExample:
    return replace(
        row, passage="\n\n".join(sorted(row.passage.split("\n\n"), key=lambda part: part.startswith("|")))
    )


def is_held_out(document: WrittenDocument) -> bool:
    return zlib.crc32(document.text.encode()) % DOCUMENTS_HELD_OUT == 0


def is_kept(row: QaExample, stage: int) -> bool:
    is_long = row.kind == "documents" and len(row.passage) >= SHORT_DOCUMENT
    share = 1 if stage == 1 or is_long else SEEN_AGAIN.get(row.kind or "", 1)
    return zlib.crc32(f"{stage}{row.passage}".encode()) % 100 < 100 * share


def rows_of(document: WrittenDocument, rng: random.Random) -> list[QaExample]:
    """Of too many, gaps that copy a figure are the first to go."""
    rows = list(document.examples(rng))
    rng.shuffle(rows)
    rows.sort(key=lambda row: is_from_a_claim(row.question) and "(" not in "".join(row.programs or "("))
    return rows[:ROWS_PER_DOCUMENT]


def mawps_test(data: Path) -> list[QaExample]:
    """Problems that no model has seen, as a question or restated as a claim."""
    excluded = NearDuplicates(read_premises(data / "equate/AWPNLI.csv"))
    premises = (as_written(scenario.premise) for scenario in read_mawps(data / "mawps/mawps.csv"))
    restated = NearDuplicates(premise for premise in premises if premise not in excluded)
    fresh = [each for each in read_mawps_questions(data / "mawps/mawps.csv") if each.passage not in restated]
    return rows_held_out(fresh, lambda row: row.passage, MAWPS_TEST_SHARE)


def claims_for_gates(data: Path) -> list[NliExample]:
    rng, here = random.Random(0), Path(__file__).parent / "data"
    summaries = data / "ragtruth/summary_dev.jsonl"
    on_documents = list(document_claims(filter(is_held_out, bundled_documents()), rng))
    on_documents = sorted(rng.sample(on_documents, GATE_CLAIMS), key=lambda row: row.premise)
    everyday = [row for part in ("dev", "gates") for own in document_sets(part)[0].values() for row in own]
    sets = summary_sets(summaries)
    return [
        *(row for own in sets.values() for row in own),
        *(row for row in summary_sets(summaries, seed=1)["swapped"] if row not in sets["swapped"]),
        *on_documents,
        *sorted(everyday, key=lambda row: row.premise),
        *(row for path in sorted(here.glob("*_dev*.jsonl")) for row in read_nli(path)),
    ]


def main(data: Path, out: Path, stage: int) -> None:
    out.mkdir(parents=True, exist_ok=True)
    rng, (tables, passage_share, claims, problems) = random.Random(stage), SIZES[stage]
    drop, drop_held_out = split(read_answered(data / "drop/train.json")[0])
    tatqa, tatqa_held_out = split(read_answered(data / "tatqa/train.json")[0])
    pages = {row.passage for row in tatqa}
    what_ifs = [
        row for row in read_answered(data / "tatqa/train_hypothetical.json")[0] if row.passage in pages
    ]
    documents = bundled_documents()
    write(out / "mawps-test.jsonl", test := mawps_test(data))
    # Nothing is trained on that nearly repeats a text on which a figure is reported.
    here = Path(__file__).parent / "data"
    reported = [row.passage for row in test] + read_premises(data / "equate/AWPNLI.csv")
    reported += [premise for path in sorted(here.glob("*.jsonl")) for premise in read_premises(path)]
    repeats = NearDuplicates(reported)
    finqa = cached(out / "finqa.jsonl", lambda: annotated(read_answered(data / "finqa/train.jsonl")[0]))
    gsm8k = annotated(rng.sample(read_answered(data / "gsm8k/train.jsonl")[0], 2 * problems))
    gsm8k = [row for row in gsm8k if row.programs and row.programs[0].count("(") <= MOST_CALLS]
    by_table = list({row.passage.rpartition("\n\n")[2]: row.passage for row in finqa}.values())
    on_tables = [
        *sorted(pages)[:: 1 if stage == 1 else 2],
        *by_table[stage - 1 :: 2 * stage],
        *rng.sample(read_passages(data / "tabfact/tables.jsonl.gz"), tables),
    ]
    scenarios = generate_nli(claims, seed=stage, mawps=data / "mawps/mawps.csv", exclude=reported)
    answers = [
        row for row in read_nli(data / "ragtruth/train_qa.jsonl") if any(map(str.isdigit, row.hypothesis))
    ]
    bundled = bundled_passages()
    if stage > 1:
        drop = read_answered(data / "drop/train_extra.json")[0] + drop * (stage > 2)
    parts = {
        "drop": cached(out / f"drop-{stage}.jsonl", lambda: annotated(drop)),
        "tatqa": cached(out / "tatqa.jsonl", lambda: annotated([*tatqa, *map(table_last, tatqa)])),
        "what-ifs": cached(
            out / "what-ifs.jsonl", lambda: annotated(row for row in what_ifs if row.derivation)
        ),
        "finqa": [row for row in finqa if row.programs],
        "gsm8k": [row for row in gsm8k if row.passage not in repeats][:problems],
        "mawps": generate_qa(mawps=data / "mawps/mawps.csv", bundled=False, seed=stage, exclude=reported),
        "tables": generate_qa(on_tables, per_passage=14, bundled=False, seed=stage),
        "claims": generate_qa(claims=[*scenarios, *answers], bundled=False, seed=stage),
        "passages": [
            row
            for lines in rng.sample(bundled, int(passage_share * len(bundled)))
            for row in examples_of(lines)
        ],
        "documents": [row for each in documents if not is_held_out(each) for row in rows_of(each, rng)],
    }
    rows = [
        replace(row, kind=name)
        for name, own in parts.items()
        for row in own
        if row.programs or not row.answer.spans
    ]
    rows = [row for row in rows if is_kept(row, stage)]
    print(json.dumps(Counter(row.kind for row in rows)))
    write(out / f"decoder-{stage}.jsonl", rows)
    unseen = sorted(filter(is_held_out, documents), key=lambda document: zlib.crc32(document.text.encode()))
    asked = [row for document in unseen for row in document.questions()]
    gate = {"drop": drop_held_out, "tatqa": tatqa_held_out, "documents": asked[:GATE_QUESTIONS]}
    write_rows("gates", str(out))
    gate["everyday"] = read_answered(out / "questions-gates.jsonl")[0]
    write(out / "gate.jsonl", [replace(row, kind=name) for name, own in gate.items() for row in own])
    read = {
        name: [row for row in parts[name] if not is_from_a_claim(row.question)] for name in PREDICTOR_ROWS
    }
    sampled = (rng.sample(read[name], min(size, len(read[name]))) for name, size in PREDICTOR_ROWS.items())
    write(out / f"predictors-{stage}.jsonl", [row for own in sampled for row in own])
    write(out / "claim-gates.jsonl", claims_for_gates(data))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
