"""How many instances the rules have, found a whole relation at a time and without building any.

This is tens of times faster than grounding, so a theory that is too large is refused at once.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress, islice, repeat
from operator import itemgetter
from typing import Final, TypeAlias

from nspdsl.rules.logic import Atom, Rule, is_variable

_Row: TypeAlias = tuple[str, ...]
_Predicate: TypeAlias = tuple[str, bool]
_Condition: TypeAlias = tuple[Rule, Atom]

# Matches that lead nowhere cost time too, though less than instances do.
MATCHES_PER_INSTANCE: Final = 10


def count_instances(rules: Sequence[Rule], entities: Sequence[str], most: int) -> int | None:
    """None if there are more than `most`, or if it takes too many matches to find them."""
    counter = _Counter(rules, entities, most)
    if not all(counter.apply(rule) for rule in rules if not _needed(rule)):
        return None
    while counter.unmatched:
        # Latest first, so that a recursive rule runs to its end while the others' pairs pile up.
        (rule, pattern), pairs = counter.unmatched.popitem()
        if not counter.apply(rule, pattern, pairs):
            return None
    return counter.count


class _Relation:
    """Pairs of a subject and an object, with each subject's `objects` and each object's `subjects`."""

    def __init__(self) -> None:
        self.pairs: dict[_Row, None] = {}
        self.objects: dict[str, list[str]] = defaultdict(list)
        self.subjects: dict[str, list[str]] = defaultdict(list)

    def joined(self, rows: Iterable[_Row], columns: list[str], pattern: Atom) -> Iterator[_Row]:
        """The rows, whose values are of `columns`, extended by each match. New terms join `columns`."""
        terms = pattern.subject, pattern.object
        left, right = (columns.index(term) if term in columns else None for term in terms)
        columns += [term for term in terms if term not in columns]
        if left is not None and right is not None:
            return (row for row in rows if (row[left], row[right]) in self.pairs)
        if left is not None:
            return ((*row, term) for row in rows for term in self.objects.get(row[left], ()))
        if right is not None:
            return ((*row, term) for row in rows for term in self.subjects.get(row[right], ()))
        return _crossed(rows, self.pairs, pattern)


class _Counter:
    def __init__(self, rules: Sequence[Rule], entities: Sequence[str], most: int) -> None:
        self.count = 0
        self.unmatched: dict[_Condition, list[_Row]] = defaultdict(list)
        self._entities, self._most = entities, most
        self._known: dict[_Predicate, _Relation] = defaultdict(_Relation)
        self._bindings: dict[Rule, set[object]] = defaultdict(set)
        self._matches = repeat(True, MATCHES_PER_INSTANCE * most)
        self._waiting: dict[_Predicate, dict[_Row, list[_Condition]]] = {}
        for rule in rules:
            for pattern in _needed(rule):
                key = tuple("?" if is_variable(term) else term for term in (pattern.subject, pattern.object))
                self._waiting.setdefault(_predicate(pattern), {}).setdefault(key, []).append((rule, pattern))

    def apply(self, rule: Rule, newest: Atom | None = None, pairs: Sequence[_Row] = ()) -> bool:
        """Counts the instances in which the condition `newest` is one of the pairs. False past the limit."""
        atoms = [each.atom for each in (*rule.conditions, rule.conclusion)]
        terms = dict.fromkeys(term for atom in atoms for term in (atom.subject, atom.object))
        columns = [term for term in terms if not is_variable(term)]
        rows: Iterable[_Row] = [tuple(columns)]
        joins = [(atom, self._known[_predicate(atom)]) for atom in _needed(rule)]
        if not all(relation.pairs for _, relation in joins):
            return True
        if newest:
            joins = [join for join in joins if join[0] != newest]
            rows = _crossed(rows, pairs, newest)
            columns += newest.subject, newest.object
        while joins:
            # Tests come first, then lookups, and last what pairs every row with every match.
            joins.sort(key=lambda join: (-len({*join[0].variables} - {*columns}), -len(join[1].pairs)))
            pattern, relation = joins.pop()
            rows = relation.joined(compress(rows, self._matches), columns, pattern)
        for term in terms:
            if term not in columns:
                columns.append(term)
                rows = ((*row, entity) for row in rows for entity in self._entities)
        found = list(islice(rows, self._most + 1))
        seen, conclusion = self._bindings[rule], rule.conclusion.atom
        self.count -= len(seen)
        seen.update(map(itemgetter(*map(columns.index, terms)), found))
        self.count += len(seen)
        if self.count > self._most or not next(self._matches, False):
            return False
        if rule.conclusion.positive and _predicate(conclusion) in self._waiting:
            pair_of = itemgetter(columns.index(conclusion.subject), columns.index(conclusion.object))
            self._learn(_predicate(conclusion), map(pair_of, found))
        return True

    def _learn(self, predicate: _Predicate, pairs: Iterable[_Row]) -> None:
        known, waiting = self._known[predicate], self._waiting[predicate]
        new = [pair for pair in dict.fromkeys(pairs) if pair not in known.pairs]
        known.pairs.update(dict.fromkeys(new))
        for subject, object_ in new:
            known.objects[subject].append(object_)
            known.subjects[object_].append(subject)
        matching: dict[_Row, list[_Row]] = defaultdict(list, {("?", "?"): new} if new else {})
        if waiting.keys() != {("?", "?")}:
            for pair in new:
                for key in pair, (pair[0], "?"), ("?", pair[1]):
                    if key in waiting:
                        matching[key].append(pair)
        for key, own in matching.items():
            # In turn from each end, so that a recursive rule comes to the top wherever it stands.
            (conditions := waiting.get(key, [])).reverse()
            for condition in conditions:
                self.unmatched[condition] += own


def _crossed(rows: Iterable[_Row], pairs: Collection[_Row], pattern: Atom) -> Iterator[_Row]:
    if pattern.subject == pattern.object:
        pairs = [pair for pair in pairs if pair[0] == pair[1]]
    return (row + pair for row in rows for pair in pairs)


def _needed(rule: Rule) -> list[Atom]:
    return [condition.atom for condition in rule.conditions if condition.positive]


def _predicate(atom: Atom) -> _Predicate:
    return atom.relation, bool(atom.object)
