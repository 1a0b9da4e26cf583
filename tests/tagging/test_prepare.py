"""Model input, bindings and saved tags."""

import json
from fractions import Fraction
from typing import Any

import pytest

from nspdsl.errors import InputError
from nspdsl.tagging import mark, prepare, tag
from nspdsl.values import Date


def test_passage_and_question() -> None:
    prepared = prepare(passage="A 53-yard kick in May 1942.", question="Over 40 yards?")
    assert prepared.text == "A 53-yard@N1 kick in May 1942@N2.\nOver 40@Q1 yards?"
    assert prepared.bindings == {"N1": 53, "N2": Date(1942, 5), "Q1": 40}
    assert prepared.sources == ("A 53-yard kick in May 1942.", "Over 40 yards?")
    assert (prepared.tags[-1].start, prepared.tags[-1].end) == (5, 7)


def test_passage_alone() -> None:
    assert prepare(passage="two").text == "two@N1"


def test_premise_and_hypothesis() -> None:
    assert prepare(premise="9 and 7", hypothesis="16").text == "9@M1 and 7@M2\n16@N1"


@pytest.mark.parametrize(
    "texts",
    [
        {},
        {"question": "q"},
        {"premise": "p"},
        {"hypothesis": "h"},
        {"passage": "p", "hypothesis": "h"},
        {"premise": "p", "hypothesis": "h", "question": "q"},
        {"passage": 5},
    ],
)
def test_wrong_texts(texts: dict[str, Any]) -> None:
    with pytest.raises(InputError):
        prepare(**texts)


@pytest.mark.parametrize(
    ("text", "marked"), [("5@N2 and 6", "5@N1＠N2 and 6@N2"), ("5%3", "5%@N1 3@N2"), ("me@home", "me@home")]
)
def test_markers_are_unambiguous(text: str, marked: str) -> None:
    assert mark(text, tag(text)) == marked


def test_supplied_tags_replace_the_tagger() -> None:
    tags = [
        {"symbol": "Q0", "start": 0, "end": 4, "value": "May 1942"},
        {"symbol": "N7", "start": 6, "end": 7, "value": 0.1},
        {"symbol": "N9", "start": 0, "end": 1, "value": 5},
    ]
    prepared = prepare(passage="5 and 6 and 7", question="When?", tags=tags)
    assert prepared.text == "5@N9 and 6@N7 and 7\nWhen@Q0?"
    assert prepared.bindings == {"N9": 5, "N7": Fraction(1, 10), "Q0": Date(1942, 5)}


def test_no_supplied_tags_means_none() -> None:
    assert prepare(passage="5", tags=[]).bindings == {}


def test_tags_survive_json() -> None:
    passage = "Two-thirds paid over $2.50 on 3/4/1942 at 2 pm, with 2:35 left, as in 500 BC."
    prepared = prepare(passage=passage)
    saved = json.loads(json.dumps([each.to_json() for each in prepared.tags]))
    assert prepare(passage=passage, tags=saved) == prepared


GOOD = {"symbol": "N1", "start": 0, "end": 2, "value": 53}


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ("N1", "must be a list"),
        ([5], "tag 1 must be an object"),
        ([{"symbol": "N1", "value": 5}], "has no start or end"),
        ([GOOD | {"symbol": "Q1"}], "take N and a number"),
        ([GOOD | {"symbol": 1}], "take N and a number"),
        ([GOOD | {"end": 99}], "end <= 8"),
        ([GOOD | {"start": "0"}], "whole numbers"),
        ([GOOD | {"value": "many"}], "expected a number"),
        ([GOOD | {"value": True}], "expected a number"),
        ([GOOD | {"value": float("nan")}], "expected a number"),
        ([GOOD | {"unit": 5}], "expected text"),
        ([GOOD, GOOD], "given twice"),
        ([GOOD, GOOD | {"symbol": "N2"}], "overlap"),
    ],
)
def test_bad_supplied_tags(tags: Any, message: str) -> None:
    with pytest.raises(InputError, match=message):
        prepare(passage="53 yards", tags=tags)
