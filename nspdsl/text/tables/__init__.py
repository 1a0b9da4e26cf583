"""Finds the tables in a text, and gives each cell its row and column headers."""

from nspdsl.text.tables.cells import Cell
from nspdsl.text.tables.structure import Table, TableRow, find_tables

__all__ = ["Cell", "Table", "TableRow", "find_tables"]
