"""Finds the numbers, dates and times in a text and names them, so that programs can refer to them."""

from nspdsl.tagging.document import mark, tag
from nspdsl.tagging.literals import read_value
from nspdsl.tagging.prepared import Prepared, prepare
from nspdsl.tagging.tags import Tag

__all__ = ["Prepared", "Tag", "mark", "prepare", "read_value", "tag"]
