"""Short contexts cut from long ones, with claims that hang on whether a rule's conditions are met.

In RuleTaker, a shortcut gets most claims right: that some rule concludes them. Here about half of those fail.
"""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import product

from nspdsl.errors import InputError
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.proofs import Conclusion
from nspdsl.rules.steps import proved
from nspdsl.rules.theory import Theory

_OTHER_SENTENCES = 2, 6
_CLAIMS_OF_EACH_OUTCOME = 3
_MOST_ENTITIES = 8


def excerpts(examples: Iterable[RuleExample], count: int, seed: int = 0) -> Iterator[RuleExample]:
    """`count` contexts for each proof that uses a rule, with the prover's labels and depths."""
    rng = random.Random(seed)
    for theory, conclusions in proved(examples):
        proofs = {each.proof[-1].text: each for _, each in conclusions if each.is_proved and each.depth}
        for conclusion in [*proofs.values()] * count:
            try:
                excerpt = Theory(_cut(theory, conclusion, rng))
            except InputError:
                # Without some fact, a rule with "not" may fire and contradict another.
                continue
            yield from _claims(excerpt, rng)


def _cut(theory: Theory, conclusion: Conclusion, rng: random.Random) -> str:
    """The proof's sentences and a few like its facts. Half the time, one of those facts is left out."""
    stated = {
        theory.lexicon.sentence(rule.conclusion): rule.text for rule in theory.rules if not rule.conditions
    }
    facts = [stated[node.text] for node in conclusion.proof if node.text in stated]
    needed = {*facts, *(node.rule for node in conclusion.proof)}
    sentences = list(dict.fromkeys(rule.text for rule in theory.rules))
    words = _words(" ".join(facts))
    others = sorted(
        (each for each in sentences if each not in needed),
        key=lambda each: len(words & _words(each)) / len(_words(each)) + rng.random(),
    )
    kept = needed.union(others[-rng.randint(*_OTHER_SENTENCES) :])
    if facts and rng.random() < 0.5:
        kept.remove(rng.choice(facts))
    return " ".join(f"{each.rstrip('.!')}." for each in sentences if each in kept)


def _claims(theory: Theory, rng: random.Random) -> Iterator[RuleExample]:
    """What its rules would conclude, with about as many failures as proofs. Half are negated."""
    entities = list(theory.lexicon.entities)[:_MOST_ENTITIES]
    literals = [
        rule.conclusion.bound(dict(zip(variables, values, strict=True)))
        for rule in theory.rules
        if rule.conditions and rule.conclusion.positive
        for variables in [rule.conclusion.atom.variables]
        for values in product(entities, repeat=len(variables))
    ]
    outcomes: dict[bool, list[RuleExample]] = {True: [], False: []}
    for literal in rng.sample(list(dict.fromkeys(literals)), len(set(literals))):
        claim = theory.lexicon.sentence(rng.choice([literal, literal.negated()]))
        conclusion = theory.prove(claim)
        if conclusion.depth:
            example = RuleExample(theory.context, claim, conclusion.label, depth=conclusion.depth)
            outcomes[conclusion.is_proved].append(example)
    size = min(_CLAIMS_OF_EACH_OUTCOME, min(map(len, outcomes.values())) + 1)
    yield from outcomes[True][:size] + outcomes[False][:size]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
