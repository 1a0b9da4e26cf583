"""Makes the files that train the shipped models, and those that are held out for their gates.

usage: python benchmarks/training_rows.py DATA FOLDER

DATA holds the public sets, a folder each. The parts that take minutes to make are kept in FOLDER.
"""

import json
import random
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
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
from nspdsl.synthesis.document_variants import document_variant
from nspdsl.synthesis.mawps import read_mawps, read_mawps_questions
from nspdsl.synthesis.mistakes import document_claims
from nspdsl.synthesis.passages import bundled_passages, examples_of
from nspdsl.synthesis.scenario import as_written
from nspdsl.synthesis.written import WrittenDocument, bundled_documents

HELD_OUT = 0.15
DOCUMENTS_HELD_OUT = 16
GATE_CLAIMS, GATE_QUESTIONS = 900, 1100
MAWPS_TEST_SHARE = 0.5
MOST_CALLS = 4
TABFACT_TABLES, SCENARIO_CLAIMS, MAWPS_DRAWS = 1200, 9000, 3
# People's questions are few, and count for two.
SEEN_TWICE = "drop", "tatqa", "what-ifs", "finqa"
PREDICTOR_ROWS = {
    "drop": 6100,
    "tatqa": 2900,
    "documents": 9000,
    "passages": 3000,
    "tables": 1500,
    "mawps": 300,
}


def write(path: Path, examples: Iterable[Any]) -> None:
    lines = [f"{json_line(example.to_json())}\n" for example in examples]
    path.write_text("".join(lines), encoding="utf-8")
    print(f"{path.name}: {len(lines):,} rows")


def annotated(rows: Iterable[QaExample]) -> list[QaExample]:
    return [replace(row, programs=annotate(row, most=2).programs) for row in rows]


def cached(path: Path, make: Callable[[], Iterable[QaExample]]) -> list[QaExample]:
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


def in_two_layouts(document: WrittenDocument) -> list[QaExample]:
    rng = random.Random(document.text)
    return [
        row
        for each in dict.fromkeys([document, document_variant(document, rng)])
        for row in each.examples(rng)
    ]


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
    articles = [row for own in summary_sets(here / "summaries/news.jsonl").values() for row in own]
    return [
        *(row for own in sets.values() for row in own),
        *(row for row in summary_sets(summaries, seed=1)["swapped"] if row not in sets["swapped"]),
        *sorted(articles, key=lambda row: row.premise),
        *on_documents,
        *sorted(everyday, key=lambda row: row.premise),
        *(row for path in sorted(here.glob("*_dev*.jsonl")) for row in read_nli(path)),
    ]


def public_rows(
    data: Path, out: Path, drop: list[QaExample], tatqa: list[QaExample], reported: list[str]
) -> dict[str, list[QaExample]]:
    """People's questions, and generated ones on their passages. None nearly repeats a `reported` text."""
    pages, repeats, mawps = {row.passage for row in tatqa}, NearDuplicates(reported), data / "mawps/mawps.csv"
    drop = drop + read_answered(data / "drop/train_extra.json")[0]
    finqa, gsm8k = (read_answered(data / f"{name}/train.jsonl")[0] for name in ("finqa", "gsm8k"))
    what_ifs = read_answered(data / "tatqa/train_hypothetical.json")[0]
    tables = [
        *sorted(pages) * 2,
        *{row.passage.rpartition("\n\n")[2]: row.passage for row in finqa}.values(),
        *random.Random(0).sample(read_passages(data / "tabfact/tables.jsonl.gz"), TABFACT_TABLES),
    ]
    answers = [
        row for row in read_nli(data / "ragtruth/train_qa.jsonl") if any(map(str.isdigit, row.hypothesis))
    ]
    generate = partial(generate_qa, bundled=False)
    makers: dict[str, Callable[[], Iterable[QaExample]]] = {
        "drop": lambda: annotated(drop),
        "tatqa": lambda: annotated([*tatqa, *map(table_last, tatqa)]),
        "what-ifs": lambda: annotated(row for row in what_ifs if row.passage in pages and row.derivation),
        "finqa": lambda: (row for row in annotated(finqa) if row.programs),
        "gsm8k": lambda: (
            row
            for row in annotated(row for row in gsm8k if row.passage not in repeats)
            if row.programs and row.programs[0].count("(") <= MOST_CALLS
        ),
        "mawps": lambda: (
            row for seed in range(MAWPS_DRAWS) for row in generate(mawps=mawps, seed=seed, exclude=reported)
        ),
        "prose": lambda: generate(sorted({row.passage for row in drop})),
        "tables": lambda: generate(tables, per_passage=14),
        "claims": lambda: generate(
            claims=[*generate_nli(SCENARIO_CLAIMS, mawps=mawps, exclude=reported), *answers]
        ),
    }
    return {name: cached(out / f"{name}.jsonl", make) for name, make in makers.items()}


def main(data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    drop, drop_held_out = split(read_answered(data / "drop/train.json")[0])
    tatqa, tatqa_held_out = split(read_answered(data / "tatqa/train.json")[0])
    write(out / "mawps-test.jsonl", test := mawps_test(data))
    here = Path(__file__).parent / "data"
    reported = [row.passage for row in test] + read_premises(data / "equate/AWPNLI.csv")
    reported += [premise for path in sorted(here.glob("*.jsonl")) for premise in read_premises(path)]
    parts = public_rows(data, out, drop, tatqa, reported)
    parts["passages"] = [row for lines in bundled_passages() for row in examples_of(lines)]
    documents = bundled_documents()
    parts["documents"] = [row for each in documents if not is_held_out(each) for row in in_two_layouts(each)]
    rows = [
        replace(row, kind=name)
        for name, own in parts.items()
        for row in own * (1 + (name in SEEN_TWICE))
        if row.programs or not row.answer.spans
    ]
    print(json.dumps(Counter(row.kind for row in rows)))
    write(out / "decoder.jsonl", rows)
    read = {
        name: [row for row in parts[name] if not is_from_a_claim(row.question)] for name in PREDICTOR_ROWS
    }
    rng = random.Random(0)
    sampled = (rng.sample(read[name], min(size, len(read[name]))) for name, size in PREDICTOR_ROWS.items())
    write(out / "predictors.jsonl", [row for own in sampled for row in own])
    unseen = sorted(filter(is_held_out, documents), key=lambda document: zlib.crc32(document.text.encode()))
    asked = [row for document in unseen for row in document.questions()]
    gate = {"drop": drop_held_out, "tatqa": tatqa_held_out, "documents": asked[:GATE_QUESTIONS]}
    write_rows("gates", str(out))
    gate["everyday"] = read_answered(out / "questions-gates.jsonl")[0]
    gate["short"] = read_answered(here / "questions/short.jsonl")[0]
    write(out / "gate.jsonl", [replace(row, kind=name) for name, own in gate.items() for row in own])
    write(out / "claim-gates.jsonl", claims_for_gates(data))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
