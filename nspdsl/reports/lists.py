"""A list of results that can be filtered by words and by group."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from nspdsl.reports.markup import Html, element

MOST_SHOWN: Final = 500


class Item(NamedTuple):
    """`view` is called only for the items that are shown."""

    title: str
    remark: str
    groups: Sequence[str]
    view: Callable[[], Html]


def filterable(things: str, items: Sequence[Item]) -> Html:
    if not items:
        return element("h3", f"There are no {things}.")
    shown = items[:MOST_SHOWN]
    groups = sorted(Counter(group for item in shown for group in item.groups).items())
    choices = (element("option", f"{group} ({count})", value=group) for group, count in groups)
    return element(
        "div.list",
        element("h3", things.capitalize()),
        element("input", type="search", placeholder="Filter by words", aria_label=f"Words in the {things}"),
        element("select", element("option", "all", value=""), choices, aria_label="Group"),
        element("output", f"{len(shown)} shown"),
        rest_note(len(items), things),
        map(_details, shown),
    )


def _details(item: Item) -> Html:
    summary = element("summary", item.title, " ", element("span.note", item.remark))
    return element("details", summary, element("div", item.view()), data_groups=json.dumps(item.groups))


def rest_note(count: int, things: str) -> Html | None:
    shown = f"These are the first {MOST_SHOWN} of {count:,} {things}."
    return element("p.note", shown) if count > MOST_SHOWN else None
