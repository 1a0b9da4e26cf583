"""A test that fails if a generated answer has a wrong figure: run `pytest examples/assert_figures.py`."""

from pathlib import Path

import nspdsl

SOURCE = nspdsl.read_document(Path(__file__).parent / "data" / "results.md")


def generate(question: str, source: str) -> str:
    """Put a call to your own model here."""
    return "Revenue was $412.6 million in 2024."


def assert_figures_hold(source: str, text: str) -> None:
    faults = [
        f"{figure.text} is {figure.status}, and the source gives {figure.expected_text or 'nothing'}"
        for figure in nspdsl.verify(source, text).figures
        if figure.status != "supported"
    ]
    assert not faults, "; ".join(faults)


def test_the_answers_figures_are_in_the_source() -> None:
    assert_figures_hold(SOURCE, generate("What was last year's revenue?", SOURCE))


if __name__ == "__main__":
    test_the_answers_figures_are_in_the_source()
    try:
        assert_figures_hold(SOURCE, "Revenue was $371.7 million in 2024.")
    except AssertionError as failure:
        print(failure)
