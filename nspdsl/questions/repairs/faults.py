"""Counts the signs that a question's draft is a guess."""

from collections.abc import Mapping

from nspdsl.language import Call, Node, walk
from nspdsl.tagging import Tag
from nspdsl.writers.units import unit_clash


def count_question_faults(tree: Node, tags: Mapping[str, Tag]) -> int:
    """One for a figure or a label twice in one call, and one for units that clash."""
    calls = (node for node in walk(tree) if isinstance(node, Call) and node.name != "mul")
    terms = ([_label_or_term(argument) for argument in node.arguments] for node in calls)
    return any(len(set(own)) < len(own) for own in terms) + (unit_clash(tree, tags) is not None)


def _label_or_term(node: Node) -> Node:
    return node.arguments[0] if isinstance(node, Call) and node.name == "kv" else node
