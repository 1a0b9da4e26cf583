"""Changes of wording: negated claims, ranges, bounds as verbs, and figures that don't matter."""

import random
import re

_CLAIMED = r"(?P<currency>[$£€]?)\{x\}(?P<percent>%?)"
_NEGATIVES = {
    "is": "is not", "are": "are not", "was": "was not", "were": "were not",
    "has": "does not have", "have": "do not have", "had": "did not have", "holds": "does not hold",
    "costs": "does not cost", "needs": "does not need", "spent": "did not spend", "paid": "did not pay",
    "sold": "did not sell", "made": "did not make", "earned": "did not earn", "took": "did not take",
    "came to": "did not come to", "rose by": "did not rise by", "fell by": "did not fall by",
}  # fmt: skip
_VERB = re.compile(rf"(?<!will )(?<!would )\b({'|'.join(_NEGATIVES)})(?= {_CLAIMED})")
_BOUND_VERBS = {
    "more than": ["exceeded", "topped", "surpassed"],
    "less than": ["fell short of", "stayed below", "failed to reach"],
}
_BOUND = re.compile(rf"\b(?:was|were|came to|totalled) ({'|'.join(_BOUND_VERBS)})")
_LEADING_ASIDES = [
    "In week {}, ",
    "On day {}, ",
    "At site {}, ",
    "On Route {}, ",
    "In District {}, ",
    "After {} months, ",
]
_SUBJECT = re.compile(
    r"(?P<thing>(?:The|A|Our) [a-z]+)(?= (?:has|had|is|was|[a-z]+ed|sold|made) )"
    r"|(?P<name>[A-Z][a-z]+)(?= (?:had|[a-z]+ed|bought|paid|spent) )"
)
_ASIDES = {
    "name": [", {},", ", aged {},", ", who is {},", ", of flat {},"],
    "thing": [", now {} years old,", ", which has {} staff,", " at gate {}", ", one of {} in the county,"],
}


def with_aside(premise: str, rng: random.Random) -> str:
    """The premise with an irrelevant figure before those that matter, so that symbols are no clue."""
    figure = rng.randint(2, 60)
    subject = _SUBJECT.match(premise)
    if subject and subject.lastgroup and subject[0] not in {"He", "She", "They", "We", "It", "There"}:
        return subject[0] + rng.choice(_ASIDES[subject.lastgroup]).format(figure) + premise[subject.end() :]
    if re.match(r"(?:The|An?|Our|My|We|Each|There) ", premise):
        return rng.choice(_LEADING_ASIDES).format(figure) + premise[0].lower() + premise[1:]
    return premise


def bound_as_verb(claim: str, rng: random.Random) -> str:
    return _BOUND.sub(lambda found: rng.choice([found[0], *_BOUND_VERBS[found[1]]]), claim)


def negated(template: str, rng: random.Random) -> str | None:
    """The opposite claim, if the verb before the claimed figure is one that can be negated."""
    verb = _VERB.search(template)
    if verb is None:
        return None
    negative = _NEGATIVES[verb[1]].replace(" not", rng.choice([" not", "n't"]))
    return template[: verb.start()] + negative + template[verb.end() :]


def as_range(template: str) -> str:
    return re.sub(_CLAIMED, r"between \g<0> and \g<currency>{y}\g<percent>", template)
