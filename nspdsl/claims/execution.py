"""Runs a claim's two programs, and limits their label to what they checked."""

from dataclasses import dataclass, replace
from fractions import Fraction

from nspdsl.claims.cases import Case
from nspdsl.claims.labels import Label, label_from
from nspdsl.claims.rewording import rewording
from nspdsl.claims.verdict import Claim, ClaimExpert
from nspdsl.language import Call, Language, Node, NullWord, parse, run, unparse, walk
from nspdsl.language.bounds import ORDERINGS
from nspdsl.language.failures import UnitClashError
from nspdsl.language.rewriting import symbols_in
from nspdsl.language.units import converted, kinds_of, units_agree
from nspdsl.tagging import Tag
from nspdsl.tagging.units import is_currency
from nspdsl.values import Date, Null

_EQUALITIES = {"=", "approx", "rounds"}


@dataclass(frozen=True, slots=True)
class DraftResult:
    """`label` is None where the programs abstain, for `reason`. `programs` are in the whole input's symbols;
    `used` and `checked` are in the case's.

    Comparing a stated figure with the premise's shows nothing of the words around it. `rewording` is then the
    claim with the premise's figure put in, which must follow from the premise for the label to stand.
    A firm result rests on something that a classifier would overlook. `clash` names two units that the
    programs take for one.
    """

    case: Case
    label: Label | None = None
    reason: str | None = None
    score: float = 0.0
    programs: tuple[str, str] | None = None
    used: frozenset[str] = frozenset()
    checked: frozenset[str] = frozenset()
    rewording: str | None = None
    is_firm: bool = False
    is_equality: bool = False
    clash: tuple[str, ...] = ()

    @property
    def gives_the_figure(self) -> bool:
        """Whether the programs compute the very figure that is claimed."""
        return self.is_equality and self.label is Label.ENTAILMENT

    @property
    def unchecked(self) -> tuple[Tag, ...]:
        tags = self.case.excerpt.tags.items()
        return tuple(tag for symbol, tag in tags if symbol.startswith("N") and symbol not in self.checked)

    @property
    def new_figures(self) -> list[Tag]:
        """The unchecked figures that the premise doesn't hold."""
        known = self.case.excerpt.whole.documents[0].tags
        return [tag for tag in self.unchecked if not any(_holds(each, tag) for each in known)]

    def as_claim(self, label: Label, expert: ClaimExpert, score: float, reason: str | None) -> Claim:
        case = self.case
        e_program, c_program = self.programs or (None, None)
        return Claim(
            text=case.excerpt.local.sources[1],
            start=case.span.start,
            end=case.span.end,
            label=label,
            expert=expert,
            score=score,
            e_program=e_program,
            c_program=c_program,
            bindings={
                tag.symbol: tag.value for symbol, tag in case.excerpt.tags.items() if symbol in self.used
            },
            unchecked=self.unchecked,
            evidence=case.excerpt.evidence,
            reason=reason,
        )


def execute_draft(
    case: Case, e_program: str, c_program: str, score: float, language: Language | None = None
) -> DraftResult:
    """Run a case's programs, which are over its local symbols, and hold their label to what they checked."""
    trees = parse(e_program), parse(c_program)
    programs = unparse(case.excerpt.in_whole(trees[0])), unparse(case.excerpt.in_whole(trees[1]))
    used = frozenset(symbol for tree in trees for symbol in symbols_in(tree))
    tests = {node.name for node in walk(trees[0]) if isinstance(node, Call)}
    is_equality = bool(tests & _EQUALITIES) and tests.isdisjoint({"not", "!=", *ORDERINGS})
    result = DraftResult(case, score=score, programs=programs, used=used, is_equality=is_equality)
    values = [run(program, case.excerpt.local, language=language) for program in (e_program, c_program)]
    label = label_from(*values)
    if NullWord() in trees:
        return replace(result, reason="no program applies")
    clash = next((value.units for value in values if isinstance(value, Null) and value.units), None)
    if clash := clash or (_foreign_currency(used, case) if label else None):
        return replace(
            result,
            label=Label.NEUTRAL,
            reason=str(UnitClashError(*clash)),
            checked=used,
            is_firm=all(map(is_currency, clash)),
            clash=clash,
        )
    if label is None:
        nulls = (f"a program is NULL: {value.reason}" for value in values if isinstance(value, Null))
        return replace(result, reason=next(nulls, "both programs are true"))
    checked = _upheld(trees[0], case, language) if label is Label.ENTAILMENT else result.used
    if not any(symbol.startswith("M") for symbol in checked):
        return replace(result, reason="the programs use nothing from the premise")
    result = replace(result, checked=checked)
    if label is Label.ENTAILMENT and (new := result.new_figures):
        return replace(result, reason=f'no program checked "{new[0].text}", which the premise doesn\'t hold')
    if label is Label.CONTRADICTION and not case.is_complete:
        return replace(
            result,
            label=Label.NEUTRAL,
            reason="more figures bear on the claim than could be read",
            is_firm=True,
        )
    return replace(
        result,
        label=label,
        rewording=None if label is Label.NEUTRAL else rewording(case.excerpt.local, trees),
    )


def _foreign_currency(used: frozenset[str], case: Case) -> tuple[str, str] | None:
    """The premise's money and the claim's, if no term is in the claim's. A product may have hidden it."""
    units = {symbol: case.excerpt.tags[symbol].unit or "" for symbol in sorted(used)}
    money = {symbol: unit for symbol, unit in units.items() if any(map(is_currency, (unit, *kinds_of(unit))))}
    known, claimed = ([unit for symbol, unit in money.items() if symbol[0] == side] for side in "MN")
    foreign = (unit for unit in claimed if known and not any(units_agree(unit, each) for each in known))
    return next(((known[0], unit) for unit in foreign), None)


def _upheld(condition: Node, case: Case, language: Language | None) -> frozenset[str]:
    """The symbols of a true condition, less those that stand only in a false alternative."""
    if not (isinstance(condition, Call) and condition.name in {"&", "|"}):
        return frozenset(symbols_in(condition))
    true = [
        part
        for part in condition.arguments
        if run(unparse(part), case.excerpt.local, language=language) is True
    ]
    return frozenset(symbol for part in true for symbol in _upheld(part, case, language))


def _holds(known: Tag, claimed: Tag) -> bool:
    if not isinstance(known.value, Date):
        if not units_agree(known.unit, claimed.unit):
            return False
        if known.unit and claimed.unit and isinstance(known.value, int | Fraction):
            return converted(known.value, known.unit, claimed.unit) == claimed.value
        return known.value == claimed.value
    if not isinstance(claimed.value, Date):
        return claimed.value == known.value.year
    fields = "year", "month", "day"
    return all(getattr(claimed.value, field) in (None, getattr(known.value, field)) for field in fields)
