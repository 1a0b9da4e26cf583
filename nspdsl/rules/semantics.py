"""The well-founded model of ground rules, and a shallowest derivation of all that is true in it."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nspdsl.rules.grounding import Instance
from nspdsl.rules.logic import Atom, SignedAtom


class Derivation(NamedTuple):
    instance: Instance
    depth: int


class WellFoundedModel(NamedTuple):
    """`undefined` atoms hang on a cycle through negation. No rule may rely on them either way."""

    derivations: dict[SignedAtom, Derivation]
    undefined: set[Atom]


def well_founded(instances: Sequence[Instance]) -> WellFoundedModel:
    """Each group of atoms that depend on each other is settled by an alternating fixed point."""
    concluding: dict[Atom, list[Instance]] = defaultdict(list)
    for instance in instances:
        if instance.conclusion.positive:
            concluding[instance.conclusion.atom].append(instance)
    true: set[Atom] = set()
    possible: set[Atom] = set()
    has_negation = any(not each.positive for instance in instances for each in instance.conditions)
    for group in _groups(concluding) if has_negation else ():
        own = [instance for atom in group for instance in concluding[atom]]
        while True:
            possible.difference_update(group)
            possible.update(each.atom for each in _derive(own, given=possible, blocked=true))
            size = len(true)
            true.update(each.atom for each in _derive(own, given=true, blocked=possible))
            if len(true) == size or true.issuperset(group):
                break
    return WellFoundedModel(_derive(instances, given=set(), blocked=possible), possible - true)


def _derive(
    instances: Sequence[Instance], given: set[Atom], blocked: set[Atom]
) -> dict[SignedAtom, Derivation]:
    """All that follows, breadth first, where "not" holds of the atoms that aren't `blocked`."""
    waiting: dict[Atom, list[int]] = defaultdict(list)
    missing: dict[int, int] = {}
    ready: deque[Derivation] = deque()
    for index, instance in enumerate(instances):
        if not any(not positive and atom in blocked for atom, positive in instance.conditions):
            needed = {atom for atom, positive in instance.conditions if positive and atom not in given}
            missing[index] = len(needed)
            for atom in needed:
                waiting[atom].append(index)
            if not instance.conditions:
                ready.appendleft(Derivation(instance, 0))
            elif not needed:
                ready.append(Derivation(instance, 1))
    derivations: dict[SignedAtom, Derivation] = {}
    while ready:
        derivation = ready.popleft()
        literal = derivation.instance.conclusion
        if derivations.setdefault(literal, derivation) is derivation and literal.positive:
            for index in waiting.get(literal.atom, ()):
                missing[index] -= 1
                if not missing[index]:
                    ready.append(Derivation(instances[index], derivation.depth + 1))
    return derivations


def _groups(concluding: dict[Atom, list[Instance]]) -> Iterator[list[Atom]]:
    """The strongly connected components, each after those that it depends on (Tarjan, iteratively)."""

    def needs(atom: Atom) -> Iterator[Atom]:
        return (each.atom for rule in concluding[atom] for each in rule.conditions if each.atom in concluding)

    low: dict[Atom, int] = {}
    stack: list[Atom] = []
    for root in (atom for atom in concluding if atom not in low):
        low[root], path = 0, [(root, 0, needs(root))]
        stack.append(root)
        while path:
            atom, place, rest = path[-1]
            if (other := next(rest, None)) is None:
                path.pop()
                if low[atom] == place:
                    group, stack[place:] = stack[place:], []
                    low.update(dict.fromkeys(group, len(concluding)))
                    yield group
                if path:
                    low[path[-1][0]] = min(low[path[-1][0]], low[atom])
            elif other in low:
                low[atom] = min(low[atom], low[other])
            else:
                low[other] = len(stack)
                path.append((other, len(stack), needs(other)))
                stack.append(other)
