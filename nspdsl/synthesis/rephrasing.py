"""Changes to a claim's template that change what it asserts."""

from __future__ import annotations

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


def negated(template: str, rng: random.Random) -> str | None:
    """The opposite claim, if the verb before the claimed figure is one that can be negated."""
    verb = _VERB.search(template)
    if verb is None:
        return None
    negative = _NEGATIVES[verb[1]].replace(" not", rng.choice([" not", "n't"]))
    return template[: verb.start()] + negative + template[verb.end() :]


def as_range(template: str) -> str:
    return re.sub(_CLAIMED, r"between \g<0> and \g<currency>{y}\g<percent>", template)
