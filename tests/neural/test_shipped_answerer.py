import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from nspdsl.cli import app
from nspdsl.neural import QuestionAnswerer

ROOT = Path(__file__).parents[2]
REPORT = (
    "Northwind's revenue rose from $40 million in 2021 to $50 million in 2023. "
    "The firm, founded by Ida Rethe in 1998, employs 320 people in Leeds and 85 in Oslo."
)


@pytest.mark.parametrize("page", ["README.md", "docs/ask.md"])
def test_the_docs_show_what_the_command_prints(page):
    shown = re.search(r"\$ nspdsl (ask .*)\n((?:[^`\n].*\n)+)", (ROOT / page).read_text(encoding="utf-8"))
    printed = CliRunner().invoke(app, shlex.split(shown[1])).stdout
    # The score's last digit may differ between processors.
    assert re.sub(r"score \S+", "", printed) == re.sub(r"score \S+", "", shown[2])


def test_questions_of_each_kind():
    expected = {
        (REPORT, "How many people does it employ in total?"): ("405",),
        (REPORT, "How much did revenue increase?"): ("10000000",),
        (REPORT, "Where does it have more staff, Oslo or Leeds?"): ("Leeds",),
        (REPORT, "Who founded the firm?"): ("Ida Rethe",),
        (REPORT, "In which cities does it have staff?"): ("Leeds", "Oslo"),
        ("Mia packed 72 eggs in boxes of 6.", "How many boxes did she fill?"): ("12",),
        ("Sam had 98 pennies and spent 93 of them. His dog is 4.", "How many pennies does he have now?"): (
            "5",
        ),
    }
    responses = QuestionAnswerer.from_pretrained(device="cpu").predict_batch(expected)
    assert [response.answer for response in responses] == list(expected.values())
