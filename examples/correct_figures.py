"""Sends refuted figures back to a generator until its summary holds. Needs the `neural` extra."""

import re
from pathlib import Path

import nspdsl

DATA = Path(__file__).parent / "data"
MOST_ROUNDS = 3


def generate(messages: list[dict[str, str]]) -> str:
    """Stands in for your chat model: it makes a mistake, and then does as it is told."""
    if len(messages) == 1:
        return nspdsl.read_document(DATA / "summary.md").strip()
    draft, request = (message["content"] for message in messages[-2:])
    for wrong, right in re.findall(r'"(.+?)" should be "(.+?)"', request):
        draft = draft.replace(wrong, right)
    return draft


source = nspdsl.read_document(DATA / "results.md")
messages = [{"role": "user", "content": f"Summarise this.\n\n{source}"}]
for _ in range(MOST_ROUNDS):
    summary = generate(messages)
    verdict = nspdsl.verify(source, summary)
    print(f"{verdict.label}: {summary}")
    corrections = [
        f'"{figure.text}" should be "{figure.expected_text}" in: {claim.text}'
        for claim in verdict.claims
        for figure in claim.figures
        if figure.status == "refuted"
    ]
    if not corrections:
        break
    messages += [
        {"role": "assistant", "content": summary},
        {"role": "user", "content": "\n".join(corrections)},
    ]
