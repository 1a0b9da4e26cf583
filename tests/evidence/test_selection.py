import pytest
from hypothesis import given
from hypothesis import strategies as st

import nspdsl
from nspdsl.claims.cases import split_cases
from nspdsl.evidence import index
from nspdsl.evidence.excerpts import excerpt_of
from nspdsl.tagging import document

FILLER = " ".join(f"Ferry {number} left the quay on time with its usual load." for number in range(100, 200))
ROWS = "\n".join(
    f"| Depot {name} | {at}.5 | {at}.25 |" for at, name in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 10)
)
TABLE = f"| | FY25 | FY24 |\n|---|---|---|\n{ROWS}\n| Overseas: | | |\n| Zanzibar | 7.5 | (2.0) |"
REPORT = f"{FILLER}\n\nCosts were as follows (in millions):\n\n{TABLE}\n\n{FILLER}"


def words(text):
    return len(text.split())


def excerpt(passage, question, limit):
    return excerpt_of(nspdsl.prepare(passage=passage, question=question), limit, words)


def test_a_row_comes_whole_with_its_headers_its_section_and_its_scale():
    asked = excerpt(REPORT, "What did Zanzibar cost?", 50)
    [case] = split_cases(nspdsl.prepare(premise=REPORT, hypothesis="Zanzibar cost 7.5 million."), 280, words)
    for local in asked.local, case.questions[0].local:
        for part in "(in millions):", "| | FY25 | FY24 |", "| Overseas: | | |", "| Zanzibar | 7.5 | (2.0) |":
            assert part in local.sources[0]
        assert [tag.value for tag in local.tags if tag.row == "Overseas: Zanzibar"] == [7_500_000, -2_000_000]
    assert words(asked.local.sources[0]) <= 50


def test_a_period_finds_its_column_however_it_is_written():
    tables = (
        f"Sales follow.\n\n| | {period} |\n|---|---|\n| Sales | {value} |"
        for period, value in [("FY22", 5.5), ("FY23", 6.5), ("Q3 2024", 7.5)]
    )
    text = f"\n\n{FILLER}\n\n".join(tables)
    for question, value in ("Sales in fiscal 2023?", 6.5), ("Sales in the third quarter?", 7.5):
        assert [tag.value for tag in excerpt(text, question, 16).local.tags if tag.row] == [value]


def test_a_document_is_tagged_and_indexed_once(monkeypatch):
    calls = []

    def counted(function):
        return lambda first: calls.append(first) or function(first)

    monkeypatch.setattr(document, "find_tables", counted(document.find_tables))
    monkeypatch.setattr(index, "DocumentIndex", counted(index.DocumentIndex))
    for number in range(300):
        excerpt("".join([REPORT * 2, "Once."]), f"What did ferry {number} carry?", 50)
    assert sum(not isinstance(each, str) or each.endswith("Once.") for each in calls) == 2


@pytest.mark.parametrize("passage", ["word " * 5000, "7 " * 3000, "|a|b|\n|x|" + "1 " * 3000 + "|"])
def test_a_piece_that_is_too_long_is_cut_to_fit(passage):
    assert 0 < words(excerpt(passage, "Which word?", 20).local.sources[0]) <= 20


@given(st.sampled_from(["Depot K", "Ferry 150", "FY24 Overseas", "nothing"]), st.integers(8, 300))
def test_an_excerpts_tags_are_the_documents(question, limit):
    found = excerpt(REPORT, question, limit)
    text = found.local.sources[0]
    assert words(text) <= limit
    for tag in found.local.documents[0].tags:
        whole = found.tags[tag.symbol]
        assert text[tag.start : tag.end] == whole.text
        assert found.in_passage((tag.start, tag.end)) == (whole.start, whole.end)
