"""Counts the English specs of Microsoft Recognizers-Text that the tagger agrees with.

python benchmarks/recognizers.py FOLDER [--failures]
"""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from nspdsl.tagging import Tag, tag
from nspdsl.values import Date, Time

Results = list[dict[str, Any]]


def numbers_agree(tags: list[Tag], results: Results) -> bool:
    expected = [result["Resolution"]["value"].removesuffix("%") for result in results]
    return len(tags) == len(expected) and all(map(_is_number, tags, expected))


def ordinals_agree(tags: list[Tag], results: Results) -> bool:
    """Ordinal specs ignore the cardinals in a sentence, and tags don't say which kind they are."""
    spans = [(result["Start"], result["End"] + 1) for result in results]
    inside = [each for each in tags if any(each.start < end and start < each.end for start, end in spans)]
    return numbers_agree(inside if results else tags, results)


def percentages_agree(tags: list[Tag], results: Results) -> bool:
    return numbers_agree([each for each in tags if each.unit == "percent"], results)


def dates_agree(tags: list[Tag], results: Results) -> bool:
    found = [_date_timex(each.value) for each in tags if isinstance(each.value, Date)]
    return found == [result["Value"]["Timex"] for result in results]


def times_agree(tags: list[Tag], results: Results) -> bool:
    found = [each.value for each in tags if isinstance(each.value, Time)]
    return found == [Time(*map(int, result["Value"]["Timex"][1:].split(":"))) for result in results]


KINDS: dict[str, tuple[str, Callable[[list[Tag], Results], bool]]] = {
    "numbers": ("NumberModel.json", numbers_agree),
    "ordinals": ("OrdinalModel.json", ordinals_agree),
    "percentages": ("PercentModel.json", percentages_agree),
    "dates": ("DateParser.json", dates_agree),
    "times": ("TimeParser.json", times_agree),
}


def _is_number(found: Tag, expected: str) -> bool:
    try:
        number = float(expected)
    except ValueError:  # a relative position, such as "end-1"
        return False
    return isinstance(found.value, int | Fraction) and math.isclose(found.value, number, rel_tol=1e-12)


def _date_timex(date: Date) -> str:
    fields = ((date.year, 4), (date.month, 2), (date.day, 2))
    return "-".join("X" * width if field is None else f"{field:0{width}}" for field, width in fields)


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the Recognizers-Text specs that the tagger passes.")
    parser.add_argument("folder", type=Path, help="holds NumberModel.json and the other four spec files")
    parser.add_argument("--failures", action="store_true", help="list each failing input with its tags")
    arguments = parser.parse_args()
    if missing := [name for name, _ in KINDS.values() if not (arguments.folder / name).is_file()]:
        parser.error(f"{arguments.folder} has no {', '.join(missing)}")
    for kind, (name, agree) in KINDS.items():
        specs = json.loads((arguments.folder / name).read_text(encoding="utf-8-sig"))
        failures = [spec["Input"] for spec in specs if not agree(tag(spec["Input"]), spec["Results"])]
        print(f"{kind:<12}{len(specs) - len(failures):>4} of {len(specs)}")
        for text in failures if arguments.failures else ():
            print(f"    {text!r} -> {[each.to_json()['value'] for each in tag(text)]}")


if __name__ == "__main__":
    main()
