"""A text of facts and rules, and what follows from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from nspdsl.errors import InputError
from nspdsl.printing import shorten
from nspdsl.rules.english import Lexicon
from nspdsl.rules.grounding import ground, key_of, keys_for, match
from nspdsl.rules.logic import Atom, Rule, SignedAtom, is_variable
from nspdsl.rules.parser import GrammarError, read_rules
from nspdsl.rules.proofs import Conclusion, Kind, ProofNode
from nspdsl.rules.semantics import WellFoundedModel, well_founded
from nspdsl.tagging.tags import check_length

# Enough to find a near miss, where a rule's other variable could be any of thousands of entities.
_MOST_TRIED = 200


def prove(context: str, claim: str) -> Conclusion:
    """Raises InputError for a sentence outside the grammar, a contradiction, or a limit passed."""
    return Theory(context).prove(claim)


class Theory:
    """Reads and solves a context once, for any number of claims."""

    def __init__(self, context: str) -> None:
        check_length(context)
        self.context, self.lexicon = context, Lexicon()
        self.rules = read_rules(context, self.lexicon)
        if not self.rules:
            raise InputError("the context is empty")
        self._model = self._solve(list(self.lexicon.entities))

    def prove(self, claim: str) -> Conclusion:
        """What has no proof is false, and its negation is true."""
        check_length(claim)
        lexicon = self.lexicon.copy()
        read = read_rules(claim.strip().removesuffix("?"), lexicon)
        if len(read) != 1 or read[0].conditions or read[0].conclusion.atom.variables:
            raise GrammarError(
                f'the claim must be one fact, such as "Bob is red.", and not "{shorten(claim)}"'
            )
        atom, positive = read[0].conclusion
        # A rule such as "if someone is not red…" also covers an entity that only the claim names.
        is_known = len(lexicon.entities) == len(self.lexicon.entities)
        model = self._model if is_known else self._solve(list(lexicon.entities))
        builder = _Builder(model, lexicon, self._concluding)
        for literal in SignedAtom(atom), SignedAtom(atom, positive=False):
            if literal in model.derivations:
                return Conclusion(
                    literal.positive == positive, builder.proof(_Goal(literal)), self.context, claim
                )
        return Conclusion(
            not positive, builder.proof(_Goal(SignedAtom(atom), holds=False)), self.context, claim
        )

    def _solve(self, entities: Sequence[str]) -> WellFoundedModel:
        model = well_founded(ground(self.rules, entities))
        for literal, (instance, _) in model.derivations.items():
            if not literal.positive and (other := model.derivations.get(literal.negated())):
                raise InputError(
                    f'the context contradicts itself: "{other.instance.rule.text}" gives '
                    f'"{self.lexicon.sentence(literal.negated())}", and "{instance.rule.text}" gives '
                    f'"{self.lexicon.sentence(literal)}"'
                )
        return model

    @cached_property
    def _concluding(self) -> dict[Atom, list[Rule]]:
        rules = defaultdict(list)
        for rule in self.rules:
            if rule.conclusion.positive:
                rules[key_of(rule.conclusion.atom)].append(rule)
        return dict(rules)


class _Goal(NamedTuple):
    literal: SignedAtom
    holds: bool = True
    is_condition: bool = False


class _Step(NamedTuple):
    kind: Kind
    rule: Rule | None = None
    premises: tuple[_Goal, ...] = ()
    reason: str | None = None


class _Builder:
    def __init__(self, model: WellFoundedModel, lexicon: Lexicon, concluding: dict[Atom, list[Rule]]) -> None:
        self._model, self._lexicon, self._concluding = model, lexicon, concluding
        self._failing: set[Atom] = set()

    def proof(self, root: _Goal) -> tuple[ProofNode, ...]:
        steps: dict[_Goal, _Step] = {}
        nodes: dict[_Goal, ProofNode] = {}
        pending = [root]
        while pending:
            goal = pending.pop()
            if goal not in steps:
                steps[goal] = self._success(goal) if goal.holds else self._failure(goal.literal)
                pending += [goal, *reversed(steps[goal].premises)]
            elif goal not in nodes:
                kind, rule, needed, reason = steps[goal]
                premises = [nodes[each] for each in needed]
                nodes[goal] = ProofNode(
                    len(nodes),
                    self._lexicon.sentence(goal.literal),
                    self._lexicon.sentence(goal.literal.negated()),
                    kind,
                    max((each.depth + 1 for each in premises), default=0),
                    rule.text if rule else None,
                    tuple(dict.fromkeys(each.id for each in premises)),
                    reason,
                )
        return tuple(nodes.values())

    def _success(self, goal: _Goal) -> _Step:
        derivation = self._model.derivations.get(goal.literal)
        if derivation and not derivation.depth:
            return _Step(Kind.FACT)
        if derivation is None or goal.is_condition:
            return _Step(Kind.ASSUMED, reason="the opposite has no proof")
        instance = derivation.instance
        return _Step(
            Kind.RESULT,
            instance.rule,
            tuple(_Goal(each, True, not each.positive) for each in instance.conditions),
        )

    def _failure(self, literal: SignedAtom) -> _Step:
        atom = literal.atom
        if not literal.positive and SignedAtom(atom) in self._model.derivations:
            return _Step(Kind.FAILED, reason="fails: the opposite is proved")
        if atom in self._model.undefined:
            return _Step(Kind.FAILED, reason="fails: it hangs on a cycle through negation")
        self._failing.add(atom)
        attempts = list(islice(self._attempts(atom), _MOST_TRIED))
        fresh = [
            (rule, unmet) for rule, unmet in attempts if self._failing.isdisjoint(each.atom for each in unmet)
        ]
        if not fresh:
            return _Step(
                Kind.FAILED,
                reason=f"fails: {'its rules go in a circle' if attempts else 'no fact or rule gives it'}",
            )
        rule, unmet = min(fresh, key=lambda attempt: len(attempt[1]))
        return _Step(Kind.FAILED, rule, (_Goal(unmet[0], holds=False),), "fails")

    def _attempts(self, atom: Atom) -> Iterator[tuple[Rule, list[SignedAtom]]]:
        """Each way in which a rule could give the atom, with the conditions that aren't met."""
        for rule in (rule for key in keys_for(atom) for rule in self._concluding.get(key, ())):
            if (binding := match(rule.conclusion.atom, atom, {})) is not None:
                terms = (term for each in rule.conditions for term in each.atom.terms)
                free = [term for term in dict.fromkeys(terms) if is_variable(term) and term not in binding]
                for values in product(self._lexicon.entities, repeat=len(free)):
                    whole = {**binding, **dict(zip(free, values, strict=True))}
                    conditions = (each.bound(whole) for each in rule.conditions)
                    yield rule, [each for each in conditions if not self._is_met(each)]

    def _is_met(self, condition: SignedAtom) -> bool:
        is_proved = SignedAtom(condition.atom) in self._model.derivations
        return (
            is_proved if condition.positive else not is_proved and condition.atom not in self._model.undefined
        )
