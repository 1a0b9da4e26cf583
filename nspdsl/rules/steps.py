"""The extended data set: every step of a proof as a claim of its own, with its negation."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from nspdsl.rules.examples import RuleExample
from nspdsl.rules.proofs import Conclusion
from nspdsl.rules.theory import Theory


def proved(examples: Iterable[RuleExample]) -> Iterator[tuple[Theory, list[tuple[RuleExample, Conclusion]]]]:
    """Each run of rows with one context, solved once."""
    for context, rows in groupby(examples, lambda example: example.context):
        theory, conclusions = None, []
        for row in rows:
            with row.naming():
                theory = theory or Theory(context)
                conclusions.append((row, theory.prove(row.claim)))
        assert theory
        yield theory, conclusions


def extended(examples: Iterable[RuleExample], *, rules: bool = True) -> Iterator[dict[str, Any]]:
    """Rows of `context`, `claim`, `label`, `depth` and `kind`, each claim once for its context."""
    for theory, conclusions in proved(examples):
        negations = {rule.text: rule.negation for rule in theory.rules}
        claims: dict[str, tuple[bool, int, str]] = {}
        for node in (node for _, each in conclusions if each.is_proved for node in each.proof):
            claims.setdefault(node.text, (True, node.depth, node.kind))
            claims.setdefault(node.negation, (False, node.depth, node.kind))
            if rules and node.rule:
                claims[node.rule] = True, 0, "rule"
                if negations[node.rule] not in negations:
                    claims[negations[node.rule]] = False, 0, "rule"
        for claim, (label, depth, kind) in claims.items():
            yield {
                "context": conclusions[0][0].context,
                "claim": claim,
                "label": label,
                "depth": depth,
                "kind": kind,
            }
