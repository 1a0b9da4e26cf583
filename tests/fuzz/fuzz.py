"""Coverage-guided fuzzing, which needs `pip install atheris`. It is no part of the test run.

usage: python tests/fuzz/fuzz.py programs|tagger|rules CORPUS_FOLDER -max_total_time=600
"""

import contextlib
import json
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["nspdsl"]):
    import nspdsl.language
    import nspdsl.rules
    import nspdsl.tagging
    from nspdsl.evidence.excerpts import excerpt_of
    from nspdsl.printing import format_value
    from nspdsl.reports.texts import marked

CASES = Path(__file__).parents[1] / "cases"
TAGGED = "tags", "tags-in-documents", "tables"
BINDINGS = {
    "N0": 0,
    "N1": 53,
    "N2": 0.5,
    "N3": "3 March 1942",
    "Q1": "2:35 pm",
    "M1": "Ann",
    "M2": "May 1945",
}
THEORIES = [
    "Bo is red. Red, shy things are big. If someone is big and not cold then they see Al.|Bo sees Al.",
    "The bald eagle does not chase Mary Jane. Al is an owl. All owls can fly.|Al can fly.",
    "If someone owns something then they like it. Every horse eats grass. A cat is an animal.|Al is not red.",
]


def programs(text):
    program = nspdsl.compile(text)
    value = format_value(program(BINDINGS))
    assert value == format_value(program.explain(BINDINGS).value)
    if program.tree is not None:
        assert nspdsl.compile(str(program)).tree == program.tree


def tagger(text):
    with contextlib.suppress(nspdsl.LimitError):
        done, prepared = 0, nspdsl.prepare(passage=text, question="Total in 2024?")
        assert marked(prepared, 0) and (not text.strip() or excerpt_of(prepared, 60, len).evidence)
        for tag in prepared.documents[0].tags:
            assert done <= tag.start < tag.end and tag.text == text[tag.start : tag.end]
            assert format_value(tag.value) and json.dumps(tag.to_json())
            done = tag.end


def rules(text):
    context, _, claim = text.partition("|")
    with contextlib.suppress(nspdsl.InputError):
        conclusion = nspdsl.rules.prove(context, claim or "Al is red.")
        assert list(conclusion.tree()) and json.dumps(conclusion.to_json())


def cases(name, field):
    return [json.loads(line)[field] for line in (CASES / name).read_text(encoding="utf-8").splitlines()]


if __name__ == "__main__":
    check, seeds = {
        "programs": (programs, cases("programs.jsonl", "program")),
        "tagger": (tagger, [text for name in TAGGED for text in cases(f"{name}.jsonl", "text")]),
        "rules": (rules, THEORIES),
    }[sys.argv[1]]
    corpus = Path(sys.argv[2])
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    atheris.Setup([sys.argv[0], *sys.argv[2:]], lambda data: check(data.decode(errors="surrogateescape")))
    atheris.Fuzz()
