"""Cells whose layout or format could change their figure."""

from fractions import Fraction

import pytest

import nspdsl
from nspdsl.documents.html import html_text
from nspdsl.documents.number_formats import as_displayed


def values_in(cell):
    page = f"<table><tr><th>Item<th>Amount<tr><td>Bolts<td>{cell}<tr><td>Nuts<td>none</table>"
    return [tag.value for tag in nspdsl.tag(html_text(page))]


@pytest.mark.parametrize("cell", ["500<br>900", "<p>500</p><p>900</p>"])
def test_two_lines_of_a_cell_are_two_figures(cell):
    assert values_in(cell) == [500, 900]


def test_raised_cents_are_part_of_the_price_and_a_footnote_is_not():
    assert values_in("$39<sup>99</sup>") == [Fraction("39.99")]
    assert values_in("$39<sup>12</sup>") == [39]


@pytest.mark.parametrize(
    "number_format", ["▲0;▼0", "[Green]▲ #,##0;[Red]▼ #,##0", '"Net "0', "$0", '"EUR "0']
)
def test_a_negative_number_stays_so_under_any_prefix(number_format):
    assert values_in(as_displayed(-120, number_format)) == [-120]
