"""Measures a chat model as the writer, with no neural expert beside it.

python benchmarks/writers.py qa tatqa.json --server http://127.0.0.1:8080/v1 [--direct]
python benchmarks/writers.py nli claims.jsonl --requests requests.txt [--replies replies.txt]

Without a server, replies from files are replayed through a mock on loopback, and the requests that have no
reply yet are written out. So a model can be measured that is reached in some other way.
"""

import argparse
import hashlib
import json
import re
import runpy
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import nspdsl
from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.data.nli import read_nli
from nspdsl.data.qa import QaExample, read_answered
from nspdsl.data.splits import sample_of
from nspdsl.evaluation.answers import score_of
from nspdsl.evidence.excerpts import excerpt_of
from nspdsl.questions.pipeline import QuestionPipeline
from nspdsl.questions.response import Amount, AnswerExpert, Candidate
from nspdsl.tagging.years import is_bare_year
from nspdsl.writers.chat import PASSAGE_TOKENS
from nspdsl.writers.client import ChatClient

MOCK = Path(__file__).parents[1] / "tests" / "writers" / "mock_server.py"
TIMEOUT = 3600
DIRECT = "Answer the question about the passage. Reply with the answer alone: a number, or a few words."
HOW_TO_REPLY = """\
Below are a chat's opening turns, and then requests. Each request is one more user turn after that opening:
its passage, then its question. Take each by itself, and write one line for it: its id in brackets, then your
reply. Like so: [0a1b2c] diff(N1,N2)"""


class Replay:
    """Gives each request its reply by an id of its text, and NULL where there is none."""

    def __init__(self, files: Sequence[Path]) -> None:
        text = "\n".join(file.read_text(encoding="utf-8") for file in files)
        self.replies = dict(re.findall(r"^\[(\w{6})\] *(.*)", text, re.MULTILINE))
        self.missing: list[dict[str, str]] = []
        self.opening: list[dict[str, str]] = []

    def next_row(self) -> None:
        self.missing.append({})

    def __call__(self, request: dict[str, Any]) -> str:
        *self.opening, last = request["messages"]
        name = hashlib.sha256(last["content"].encode()).hexdigest()[:6]
        if name not in self.replies:
            self.missing[-1][name] = last["content"]
        return self.replies.get(name, "NULL")

    def write(self, path: Path, apart: bool) -> None:
        """One request of a claim shows the figure that another hides, so they may be kept `apart`."""
        files: dict[Path, dict[str, str]] = defaultdict(dict)
        for row in self.missing:
            for number, (name, content) in enumerate(row.items(), 1):
                files[path.with_stem(f"{path.stem}-{number}") if apart else path][name] = content
        for file, requests in (files or {path: {}}).items():
            passages = defaultdict(list)
            for name, content in requests.items():
                passage, end, question = content.partition("\n</passage>\n")
                passages[passage + end].append(f"[{name}] {question}")
            opening = (f"{turn['role'].upper()}: {turn['content']}" for turn in self.opening)
            asked = (passage + "\n".join(questions) for passage, questions in passages.items())
            parts = [HOW_TO_REPLY, "\n".join(opening), f"===== {len(requests)} REQUESTS =====", *asked]
            file.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def answered_directly(client: ChatClient, writer: nspdsl.ChatWriter, example: QaExample) -> dict[str, Any]:
    """On the writer's evidence. The reply's last figure is right in any scale, which is easily left off."""
    passage = excerpt_of(example.prepare(), writer.max_tokens, writer.count_tokens).local.sources[0]
    asked = f"{passage}\n\nQuestion: {example.question}"
    text = client.reply(
        [{"role": "system", "content": DIRECT}, {"role": "user", "content": asked}], None, False
    ).text
    tags = [tag for tag in nspdsl.tag(text) if tag.type == "number"]
    figures = [tag for tag in tags if not is_bare_year(tag, text)] or tags
    amounts = [
        Amount(tag.value * scale, unit)
        for tag in figures[-1:]
        for scale in (1, 10**3, 10**6, 10**9)
        for unit in (None, "percent")
    ]
    candidates = [
        Candidate(AnswerExpert.PROGRAM, (text,), 1, (), amounts=(each,)) for each in (None, *amounts)
    ]
    em, f1 = max(score_of(candidate, example) for candidate in candidates)
    return {"em": em, "f1": f1, "reply": text}


def answered(writer: nspdsl.ChatWriter, example: QaExample) -> dict[str, Any]:
    """The best guess is scored, as by `nspdsl eval qa`."""
    response = QuestionPipeline(writer).predict(example.passage, example.question)
    em, f1 = score_of(response.guess, example)
    return {"em": em, "f1": f1, "answered": bool(response.answer), "reply": response.guess.program}


def verified(writer: nspdsl.ChatWriter, example: Any) -> dict[str, Any]:
    verdict = ClaimPipeline(writer).predict(example.premise, example.hypothesis)
    programs = [figure.program for figure in verdict.figures]
    return {"accuracy": verdict.label == example.label, "reply": [verdict.label, *programs]}


def measure(options: argparse.Namespace, address: str, replay: Replay | None = None) -> dict[str, Any]:
    is_qa = options.task == "qa"
    examples = sample_of(read_answered(options.rows)[0] if is_qa else read_nli(options.rows), options.sample)
    model = writer = nspdsl.ChatWriter(
        address,
        options.model,
        timeout=TIMEOUT,
        max_requests=1,
        grammar=not replay,
        passage_tokens=options.passage_tokens,
    )
    score = partial(answered if is_qa else verified, writer)
    if options.direct:
        model = ChatClient(address, options.model, TIMEOUT)
        score = partial(answered_directly, model, writer)
    rows = []
    for example in examples:
        if replay:
            replay.next_row()
        try:
            rows.append(score(example))
        except nspdsl.WriterError as error:
            rows.append({"error": str(error)})
        if options.verbose:
            texts = (
                {"question": example.question, "gold": example.answer.spans}
                if is_qa
                else {"claim": example.hypothesis, "gold": example.label}
            )
            print(json.dumps(texts | rows[-1], ensure_ascii=False), flush=True)
    names = ("em", "f1", "answered") if is_qa else ("accuracy",)
    scores = {
        name: round(100 * fmean(row.get(name, 0) for row in rows), 1)
        for name in names[: 2 if options.direct else 3]
    }
    return {
        "rows": len(rows),
        **scores,
        "errors": sum("error" in row for row in rows),
        **({} if replay else model.usage),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=["qa", "nli"])
    parser.add_argument("rows")
    parser.add_argument(
        "--sample", type=int, default=100, help="how many random rows, the same ones each time"
    )
    parser.add_argument("--server", help="a chat server's address")
    parser.add_argument("--model", default="model", help="the model's name on it")
    parser.add_argument("--passage-tokens", type=int, default=PASSAGE_TOKENS, help="how much a request holds")
    parser.add_argument("--direct", action="store_true", help="ask for the answer, and not for a program")
    parser.add_argument("--replies", type=Path, nargs="*", default=[], help="lines of [id] reply")
    parser.add_argument("--requests", type=Path, help="write the requests that have no reply here")
    parser.add_argument("--apart", action="store_true", help="put a claim's requests in different files")
    parser.add_argument("--verbose", action="store_true", help="print each row, with its gold answer")
    options = parser.parse_args()
    if options.direct and not (options.server and options.task == "qa"):
        parser.error("--direct takes questions and a --server")
    if options.server:
        print(json.dumps(measure(options, options.server)))
        return
    replay = Replay(options.replies)
    with runpy.run_path(str(MOCK))["MockServer"](replay) as server:
        scores = measure(options, server.address, replay)
    if options.requests:
        replay.write(options.requests, options.apart)
    missing = len({name for row in replay.missing for name in row})
    print(json.dumps((scores if replay.replies else {}) | {"requests_without_a_reply": missing}))


if __name__ == "__main__":
    main()
