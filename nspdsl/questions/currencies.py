"""Whether an answer is in another currency than the one that its question asks for."""

import re
from typing import Final

from nspdsl.language.units import units_agree
from nspdsl.questions.response import Candidate
from nspdsl.questions.wording import units_asked
from nspdsl.tagging import Prepared
from nspdsl.tagging.units import is_currency

# "In dollars" may ask for any of these.
_DOLLARS: Final = frozenset({"USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD"})
# A product or a quotient keeps its unit, though it may be an exchange.
_MAY_EXCHANGE: Final = re.compile(r"\b(?:mul|div)\(")


def is_in_another_currency(candidate: Candidate, prepared: Prepared) -> bool:
    unit = candidate.unit
    if not is_currency(unit) or _MAY_EXCHANGE.search(candidate.program or ""):
        return False
    asked = {each for each in units_asked(prepared) if is_currency(each) or units_agree(each, "GBP")}
    return bool(asked) and not any(
        units_agree(unit, each) or (each == "USD" and unit in _DOLLARS) for each in asked
    )
