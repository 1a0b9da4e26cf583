"""Whether a model's beliefs follow a proof: its own P of each step, against the P* of its premises."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean, quantiles
from typing import Any, NamedTuple, TypeAlias

from nspdsl.rules.examples import RuleExample
from nspdsl.rules.proofs import Conclusion, Kind, ProofNode
from nspdsl.rules.steps import proved
from nspdsl.viewable import Viewable

BeliefFunction: TypeAlias = Callable[[list[tuple[str, str]]], Sequence[float]]

_CLAMP = 1e-6
_RESAMPLES = 1000


def implied(proof: Sequence[ProofNode], beliefs: Mapping[str, float]) -> list[float]:
    """P* for each node. A step is true exactly when its rule and all its premises are.

    So it is true when every fact, rule and assumption under it is, and each of those counts once.
    """
    leaves: list[frozenset[str]] = []
    for node in proof:
        leaves.append(frozenset({node.rule or node.text}).union(*(leaves[each] for each in node.premises)))
    return [math.prod(beliefs[text] for text in sorted(each)) for each in leaves]


def divergence(direct: float, expected: float) -> float:
    """KL(P‖P*) of two Bernoulli distributions, in nats."""
    p, q = (min(max(each, _CLAMP), 1 - _CLAMP) for each in (direct, expected))
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


class ProbedProof(NamedTuple):
    """It `is_case` if the model gets the claim right and disbelieves an earlier step."""

    conclusion: Conclusion
    beliefs: Mapping[str, float]
    is_right: bool
    is_case: bool


class ProbeResult(Viewable, dict[str, Any]):
    """One model's figures, by their JSON keys."""

    proofs: Sequence[ProbedProof] = ()


class ProbeComparison(Viewable, dict[str, ProbeResult]):
    """Several models' findings, by name."""


class Probe:
    """Proves the claims once, for any number of models."""

    def __init__(self, examples: Iterable[RuleExample]) -> None:
        self._theories = [conclusions for _, conclusions in proved(examples)]
        self.pairs = list(
            dict.fromkeys(
                (row.context, text)
                for conclusions in self._theories
                for row, conclusion in conclusions
                for text in (row.claim, *_statements(conclusion.proof if conclusion.is_proved else ()))
            )
        )

    def measure(self, believe: BeliefFunction) -> ProbeResult:
        """`believe` gives the probability that each claim is true, for pairs of a context and a claim."""
        beliefs: dict[str, dict[str, float]] = defaultdict(dict)
        for (context, text), probability in zip(self.pairs, believe(self.pairs), strict=True):
            beliefs[context][text] = probability
        steps: dict[int, dict[str, dict[str, tuple[float, float]]]] = defaultdict(lambda: defaultdict(dict))
        denied: dict[int, dict[tuple[str, str], bool]] = defaultdict(dict)
        right, cases, proofs = [], [], []
        for row, conclusion in (pair for conclusions in self._theories for pair in conclusions):
            held, label = beliefs[row.context], conclusion.label if row.label is None else row.label
            right.append((held[row.claim] > 0.5) == label)
            expected = implied(conclusion.proof, held) if conclusion.is_proved else []
            results = [
                (n, p) for n, p in zip(conclusion.proof, expected, strict=False) if n.kind is Kind.RESULT
            ]
            for node, p_star in results:
                steps[node.depth][row.context][node.text] = held[node.text], p_star
                denied[node.depth][row.context, node.text] = held[node.negation] <= 0.5
            is_case = right[-1] and any(held[node.text] <= 0.5 for node, _ in results[:-1])
            if results:
                proofs.append(ProbedProof(conclusion, held, right[-1], is_case))
            if is_case:
                nodes = [{"text": n.text, "hop": n.depth, "p": held[n.text], "p_star": p} for n, p in results]
                texts = {"id": row.id, "context": row.context, "claim": row.claim}
                cases.append({**texts, "label": label, "p": held[row.claim], "steps": nodes})
        hops = {str(hop): [list(each.values()) for each in steps[hop].values()] for hop in sorted(steps)}
        divergences = {
            hop: [[divergence(*pair) for pair in each] for each in groups] for hop, groups in hops.items()
        }
        believed = {hop: [[p > 0.5 for p, _ in each] for each in groups] for hop, groups in hops.items()}
        findings = ProbeResult(
            count=len(right),
            accuracy=round(100 * sum(right) / len(right), 2),
            kl={hop: round(_mean(groups), 4) for hop, groups in divergences.items()},
            kl_intervals={hop: _interval(groups) for hop, groups in divergences.items()},
            steps={hop: sum(map(len, groups)) for hop, groups in hops.items()},
            step_accuracy={hop: round(100 * _mean(groups), 2) for hop, groups in believed.items()},
            balanced_accuracy={
                hop: round(50 * (_mean(groups) + fmean(denied[int(hop)].values())), 2)
                for hop, groups in believed.items()
            },
            cases=cases,
        )
        findings.proofs = proofs
        return findings


def _statements(proof: Sequence[ProofNode]) -> list[str]:
    return [
        text
        for node in proof
        for text in ((node.text, node.rule, node.negation) if node.rule else (node.text,))
    ]


def _mean(groups: Sequence[Sequence[float]]) -> float:
    return sum(map(sum, groups)) / sum(map(len, groups))


def _interval(groups: Sequence[Sequence[float]]) -> list[float]:
    """95%, by resampling whole contexts, since the steps of one share their premises."""
    rng, totals = random.Random(0), [(sum(each), len(each)) for each in groups]
    draws = (zip(*rng.choices(totals, k=len(totals)), strict=True) for _ in range(_RESAMPLES))
    cuts = quantiles((sum(sums) / sum(counts) for sums, counts in draws), n=40)
    return [round(cuts[0], 4), round(cuts[-1], 4)]
