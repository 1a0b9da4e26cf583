"""Counts the signs that a question's draft is a guess."""

from nspdsl.language import Call, Node, walk


def count_question_faults(tree: Node) -> int:
    """One for a figure or a label twice in one call."""
    calls = (node for node in walk(tree) if isinstance(node, Call) and node.name != "mul")
    terms = ([_label_or_term(argument) for argument in node.arguments] for node in calls)
    return any(len(set(own)) < len(own) for own in terms)


def _label_or_term(node: Node) -> Node:
    return node.arguments[0] if isinstance(node, Call) and node.name == "kv" else node
