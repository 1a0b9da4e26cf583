"""Whether an answer is in another currency than the one that its question asks for."""

import re
from typing import Final

from nspdsl.language.units import units_agree
from nspdsl.questions.response import Candidate
from nspdsl.questions.wording import units_asked
from nspdsl.tagging import Prepared
from nspdsl.tagging.units import is_currency, units_named

# Currencies that share a sign or a name
_ALIKE: Final = {"USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"}, {"JPY", "CNY"}
_IN_A_UNIT: Final = re.compile(r"\bin (?!the\b|an?\b)(\S+(?: \S+)?)", re.IGNORECASE)
# A product or a quotient keeps its unit, though it may be an exchange.
_MAY_EXCHANGE: Final = re.compile(r"\b(?:mul|div)\(")


def is_in_another_currency(candidate: Candidate, prepared: Prepared) -> bool:
    unit = candidate.unit
    if not is_currency(unit) or _MAY_EXCHANGE.search(candidate.program or ""):
        return False
    named = units_named(", ".join(_IN_A_UNIT.findall(prepared.sources[1]))) & units_asked(prepared)
    asked = {each for each in named if is_currency(each) or units_agree(each, "GBP")}
    is_alike = any(unit in group and asked & group for group in _ALIKE)
    return bool(asked) and not is_alike and not any(units_agree(unit, each) for each in asked)
