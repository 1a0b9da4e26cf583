"""The layouts of public data sets, as one row of our fields for each question."""

import re
from contextlib import suppress
from typing import Any

from nspdsl.data.report_layouts import finqa_rows, gsm8k_rows, ragtruth_rows, tabfact_rows, tatqa_rows


def rows_in(item: Any) -> list[Any]:
    """The item as it is, unless it is in a data set's own layout."""
    if not isinstance(item, dict):
        return [item]
    if item and all(
        isinstance(each, dict) and isinstance(each.get("qa_pairs"), list) for each in item.values()
    ):
        return [
            {"passage": each.get("passage"), **pair} if isinstance(pair, dict) else pair
            for each in item.values()
            for pair in each["qa_pairs"]
        ]
    for layout in _ruletaker_rows, tatqa_rows, finqa_rows, gsm8k_rows, tabfact_rows, ragtruth_rows:
        # Each looks for its own keys and types, and fails on any other item.
        with suppress(AttributeError, IndexError, KeyError, TypeError, ValueError):
            if "passage" not in item and (rows := layout(item)):
                return rows
    return [item]


def split_answers(spans: list[str], types: list[str]) -> list[Any]:
    """The answer and then the validated ones, which Hugging Face's DROP runs together in one list.

    An answer ends before a text that holds one of its own or lies in one, and is no longer than the first.
    """
    answers: list[dict[str, Any]] = []
    for text, kind in zip(spans, types, strict=True):
        own = answers[-1].get("spans", []) if answers and kind == "span" else []
        is_full = len(answers) > 1 and len(own) >= len(answers[0].get("spans", [text]))
        if own and not is_full and not any(_is_repeat(text, each) for each in own):
            own.append(text)
        else:
            answers.append({kind: text} if kind in ("number", "date") else {"spans": [text]})
    return answers


def _is_repeat(text: str, earlier: str) -> bool:
    shorter, longer = sorted((set(re.findall(r"\w+", each.lower())) for each in (text, earlier)), key=len)
    return shorter <= longer


def _ruletaker_rows(item: dict[str, Any]) -> list[dict[str, Any]]:
    if "triples" in item:
        context = " ".join(each["text"] for part in ("triples", "rules") for each in item[part].values())
        asked = [
            (f"{item['id']}-{name.removeprefix('Q')}", each["question"], each["answer"], each["QDep"])
            for name, each in item["questions"].items()
        ]
    else:
        context = item["context"]
        asked = [
            (each["id"], each["text"], each["label"], each["meta"]["QDep"]) for each in item["questions"]
        ]
    return [
        {"context": context, **dict(zip(("id", "claim", "label", "depth"), each, strict=True))}
        for each in asked
    ]
