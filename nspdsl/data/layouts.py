"""Data sets that nest their questions under a text, as one row for each question."""

from __future__ import annotations

from typing import Any


def rows_in(item: Any) -> list[Any]:
    """The item as one row, unless it is in DROP's or RuleTaker's layout."""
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
    return _ruletaker_rows(item) or [item]


def _ruletaker_rows(item: dict[str, Any]) -> list[dict[str, Any]]:
    try:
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
    except (AttributeError, KeyError, TypeError):
        return []
    return [
        {"context": context, **dict(zip(("id", "claim", "label", "depth"), each, strict=True))}
        for each in asked
    ]
