"""Turns one scenario and one of its claims into a labelled example."""

import random
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

from nspdsl.claims.labels import label_from
from nspdsl.data.nli import NliExample
from nspdsl.language import Call, Node, Symbol, run, unparse, walk
from nspdsl.language.bounds import Bound, programs_for
from nspdsl.language.rewriting import call, negate, normalise, rename, symbols_in
from nspdsl.synthesis.implied_units import with_implied_units
from nspdsl.synthesis.numerals import Style, looks_like_year
from nspdsl.synthesis.qualifiers import HEDGES, WORDINGS
from nspdsl.synthesis.quantities import Values, compute, mistaken, resample, rounded, scaled
from nspdsl.synthesis.rephrasing import as_range, bound_as_verb, negated
from nspdsl.synthesis.scenario import (
    CLAIMED_SLOTS,
    SLOT,
    ClaimKind,
    ClaimTemplate,
    slot_symbol,
    written_slots,
)
from nspdsl.tagging import prepare, tag

_CLAIMED = [slot_symbol(name) for name in CLAIMED_SLOTS]
_BOUND_WEIGHTS = [4, 4, 1.5, 1]


@dataclass(frozen=True, slots=True)
class Odds:
    """How often a claim is right, rounded, a bound, a range or negated, and the premise only a bound."""

    right: float = 0.55
    hedged: float = 0.17
    claim_bound: float = 0.15
    premise_bound: float = 0.04
    ranged: float = 0.012
    negated: float = 0.06


@dataclass(slots=True)
class _Draft:
    premise: str
    claim: ClaimTemplate
    odds: Odds
    rng: random.Random
    written: dict[str, str]
    values: Values
    premise_style: Style
    claim_style: Style
    qualifiers: dict[str, str] = field(default_factory=dict)

    def state(self, quantity: Node, claimed: str, *, plain: bool) -> tuple[Node, Node] | None:
        """Choose the claimed slot's value and wording, and return the programs that judge them."""
        rng, odds = self.rng, self.odds
        right = compute(quantity, self.values)
        if right is None:
            return None
        value = right if rng.random() < odds.right else mistaken(quantity, self.values, rng)
        plain = plain or looks_like_year(right)
        known = None if plain or rng.random() > odds.premise_bound else self._bound_premise(quantity, right)
        stated, hedged = None, False
        if not plain and rng.random() < (0.5 if known else odds.claim_bound):
            stated = self._bound(claimed)
        elif not plain and not known and rng.random() < odds.hedged and (right > 12 or right.denominator > 1):
            hedged = True
            self.qualifiers[claimed] = rng.choice(HEDGES)
            value = rounded(value, rng.choice([1, 2, 2, 2, 3]))
        if (known or stated) and rng.random() < 0.8:
            value = scaled(rounded(right, 2), rng.uniform(0.6, 1.4))
        if (value * 1000).denominator > 1:
            value = round(value, rng.choice([1, 1, 2])) or Fraction(1, 100)
        self.values[claimed] = value
        equality = "approx" if hedged else self._equality(quantity, claimed)
        return programs_for(quantity, Symbol(claimed), known, stated, equality)

    def state_range(self, quantity: Node) -> tuple[Node, Node] | None:
        right = compute(quantity, self.values)
        if right is None:
            return None
        low = scaled(rounded(right, 2), self.rng.uniform(0.6, 1.2))
        self.values |= dict(zip(_CLAIMED, (low, scaled(low, self.rng.uniform(1.2, 1.6))), strict=True))
        self.claim = replace(self.claim, text=as_range(self.claim.text))
        inside = call(
            "&", call(">=", quantity, Symbol(_CLAIMED[0])), call("<=", quantity, Symbol(_CLAIMED[1]))
        )
        return inside, negate(inside)

    def _equality(self, quantity: Node, claimed: str) -> str:
        """Prose rounds without saying so, in scaled amounts, percentages and decimal quotients."""
        value = self.values[claimed]
        used = (self.values[symbol] for symbol in symbols_in(quantity))
        if self.claim_style.is_scaled(value) and not any(map(self.premise_style.is_scaled, used)):
            return "approx"
        divides = any(isinstance(node, Call) and node.name in {"div", "avg"} for node in walk(quantity))
        is_percent = any(slot["percent"] for slot in _slots(self.claim.text, claimed))
        return "rounds" if divides and (is_percent or value.denominator > 1) else "="

    def _bound(self, symbol: str) -> Bound:
        [bound] = self.rng.choices(list(WORDINGS), _BOUND_WEIGHTS)
        self.qualifiers[symbol] = self.rng.choice(WORDINGS[bound])
        return bound

    def _bound_premise(self, quantity: Node, right: Fraction) -> Bound | None:
        symbols = symbols_in(quantity)
        symbol = self.rng.choice(symbols) if symbols else ""
        if not self.can_qualify(symbol):
            return None
        nudged = compute(quantity, self.values | {symbol: self.values[symbol] * Fraction(101, 100)})
        if nudged is None or nudged == right:
            return None
        bound = self._bound(symbol)
        return Bound(bound.above == (nudged > right), bound.strict)

    def can_qualify(self, symbol: str) -> bool:
        slots = _slots(self.premise, symbol)
        return (
            len(slots) == 1
            and not _slots(self.claim.text, symbol)
            and symbol not in self.qualifiers
            and not looks_like_year(self.values[symbol])
            and not self.premise.startswith("-", slots[0].end())
        )

    def render(self, template: str, style: Style, prefix: str) -> tuple[str, dict[str, str]]:
        """The text, and the symbol that the tagger gives to each slot that it reads as meant."""
        text, position = "", 0
        offsets: dict[str, int] = {}
        for slot in SLOT.finditer(template):
            symbol = slot_symbol(slot["name"])
            text += template[position : slot.start()]
            position = slot.end()
            numeral = self.written.get(symbol, "0")
            if numeral[0].isdigit():
                numeral = style.write(self.values[symbol], slot["currency"], bool(slot["percent"]))
            phrase = f"{self.qualifiers[symbol]} {numeral}" if symbol in self.qualifiers else numeral
            opens_sentence = not text or text.endswith((". ", "! ", "? "))
            text += phrase.capitalize() if opens_sentence else phrase.lower()
            offsets.setdefault(symbol, len(text) - len(numeral))
        text += template[position:]
        return text, {
            symbol: each.symbol
            for each in tag(text, prefix)
            for symbol, offset in offsets.items()
            if each.start <= offset < each.end and each.value == self.values[symbol]
        }


def fill(premise: str, claim: ClaimTemplate, odds: Odds, rng: random.Random) -> NliExample | None:
    """None when the values drawn, or the tagger's reading of them, don't suit the claim."""
    written = written_slots(premise) | written_slots(claim.text)
    style = Style.draw(rng)
    values = resample(written, () if claim.kind is ClaimKind.CONDITION else claim.expressions, rng)
    draft = _Draft(
        premise, claim, odds, rng, written, values, style, style if rng.random() < 0.6 else Style.draw(rng)
    )
    programs = _programs(draft)
    if programs is None:
        return None
    if (
        len(claim.expressions) == 1
        and rng.random() < odds.negated
        and (opposite := negated(draft.claim.text, rng))
    ):
        draft.claim, programs = replace(claim, text=opposite), programs[::-1]
    if written and rng.random() < 0.06 and draft.can_qualify(symbol := rng.choice(list(written))):
        draft.qualifiers[symbol] = rng.choice(HEDGES)
    premise_text, premise_names = draft.render(premise, draft.premise_style, "M")
    hypothesis, names = draft.render(draft.claim.text, draft.claim_style, "N")
    hypothesis = bound_as_verb(hypothesis, rng)
    if claim.kind in {ClaimKind.UNSETTLED, ClaimKind.VERBAL}:
        return NliExample(premise_text, hypothesis, claim.label, "NULL", "NULL")
    names |= premise_names
    if any(symbol not in names for program in programs for symbol in symbols_in(program)):
        return None
    label = label_from(*(run(unparse(program), values) for program in programs))
    prepared = prepare(premise=premise_text, hypothesis=hypothesis)
    trees = with_implied_units([normalise(rename(program, names)) for program in programs], prepared)
    e_program, c_program = map(unparse, trees)
    # The template's arithmetic is on bare values, and the figures' units may change what it gives.
    if label is None or label is not label_from(run(e_program, prepared), run(c_program, prepared)):
        return None
    return NliExample(premise_text, hypothesis, label, e_program, c_program)


def _programs(draft: _Draft) -> tuple[Node, ...] | None:
    expressions = draft.claim.expressions
    if draft.claim.kind is ClaimKind.VERBAL:
        return ()
    if draft.claim.kind is ClaimKind.CONDITION:
        return expressions[0], negate(expressions[0])
    if len(expressions) == 1 and draft.rng.random() < draft.odds.ranged:
        return draft.state_range(expressions[0])
    stated = [
        draft.state(quantity, claimed, plain=len(expressions) > 1)
        for quantity, claimed in zip(expressions, _CLAIMED, strict=False)
    ]
    if len(stated) == 1:
        return stated[0]
    if None in stated:
        return None
    both = call("&", *(programs[0] for programs in stated if programs))
    return both, negate(both)


def _slots(template: str, symbol: str) -> list[re.Match[str]]:
    return [slot for slot in SLOT.finditer(template) if slot_symbol(slot["name"]) == symbol]
