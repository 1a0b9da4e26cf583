"""Every instance of a rule that could fire, by semi-naive evaluation with each negation taken to hold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from nspdsl.errors import LimitError
from nspdsl.limits import MAX_RULE_INSTANCES
from nspdsl.rules.counting import MATCHES_PER_INSTANCE, count_instances
from nspdsl.rules.logic import Atom, Binding, Rule, SignedAtom, is_variable


class Instance(NamedTuple):
    rule: Rule
    conditions: tuple[SignedAtom, ...]
    conclusion: SignedAtom


def ground(rules: Sequence[Rule], entities: Sequence[str]) -> list[Instance]:
    """Raises LimitError if there are too many."""
    at_most = sum(len(entities) ** len(_variables(rule)) for rule in rules)
    if at_most > MAX_RULE_INSTANCES and count_instances(rules, entities, MAX_RULE_INSTANCES) is None:
        raise _too_many()
    return _Grounder(rules, entities).instances


def match(pattern: Atom, atom: Atom, binding: Binding) -> Binding | None:
    """The binding, extended so that the pattern is the atom, or None."""
    extended = dict(binding)
    for term, value in zip(pattern, atom, strict=True):
        if (extended.setdefault(term, value) if is_variable(term) and value else term) != value:
            return None
    return extended


def key_of(pattern: Atom) -> Atom:
    return Atom(*("?" if is_variable(term) else term for term in pattern))


def keys_for(atom: Atom) -> list[Atom]:
    """The keys of all the patterns that the atom may match."""
    objects = (atom.object, "?") if atom.object else ("",)
    return [Atom(subject, atom.relation, object_) for subject in (atom.subject, "?") for object_ in objects]


class _Grounder:
    def __init__(self, rules: Sequence[Rule], entities: Sequence[str]) -> None:
        self.instances: list[Instance] = []
        self._entities, self._matches = entities, 0
        self._known: dict[Atom, list[Atom]] = defaultdict(list)
        self._found: dict[Atom, None] = {}
        self._pending: list[Atom] = []
        waiting: dict[Atom, list[tuple[Rule, list[Atom], int]]] = defaultdict(list)
        for rule in rules:
            needed = [condition.atom for condition in rule.conditions if condition.positive]
            for place, pattern in enumerate(needed):
                waiting[key_of(pattern)].append((rule, needed, place))
            if not needed:
                self._add(rule, {})
        while self._pending:
            atom = self._pending.pop()
            for key in keys_for(atom):
                self._known[key].append(atom)
            for rule, needed, place in (each for key in keys_for(atom) for each in waiting.get(key, ())):
                if (binding := match(needed[place], atom, {})) is not None:
                    # The new atom takes its first place in a rule, so that no instance is found twice.
                    others = [(each, index < place) for index, each in enumerate(needed) if index != place]
                    for joined in self._joined(others, atom, binding):
                        self._add(rule, joined)

    def _joined(self, patterns: list[tuple[Atom, bool]], newest: Atom, binding: Binding) -> Iterator[Binding]:
        self._matches += 1
        if self._matches > MATCHES_PER_INSTANCE * MAX_RULE_INSTANCES:
            raise _too_many()
        if not patterns:
            yield binding
            return
        candidates = [self._known.get(key_of(pattern.bound(binding)), []) for pattern, _ in patterns]
        rarest = min(range(len(patterns)), key=lambda index: len(candidates[index]))
        (pattern, is_earlier), rest = patterns[rarest], patterns[:rarest] + patterns[rarest + 1 :]
        for atom in candidates[rarest]:
            if (
                not (is_earlier and atom == newest)
                and (extended := match(pattern, atom, binding)) is not None
            ):
                yield from self._joined(rest, newest, extended)

    def _add(self, rule: Rule, binding: Binding) -> None:
        """A variable that no positive condition binds stands for each entity in turn."""
        literals = *rule.conditions, rule.conclusion
        free = [name for name in _variables(rule) if name not in binding]
        for values in product(self._entities, repeat=len(free)):
            whole = {**binding, **dict(zip(free, values, strict=True))}
            *conditions, conclusion = (each.bound(whole) for each in literals)
            self.instances.append(Instance(rule, tuple(conditions), conclusion))
            if conclusion.positive and conclusion.atom not in self._found:
                self._found[conclusion.atom] = None
                self._pending.append(conclusion.atom)


def _variables(rule: Rule) -> list[str]:
    literals = *rule.conditions, rule.conclusion
    return list(dict.fromkeys(name for each in literals for name in each.atom.variables))


def _too_many() -> LimitError:
    return LimitError(
        f"the rules apply in more ways than the limit of {MAX_RULE_INSTANCES:,} instances allows"
    )
