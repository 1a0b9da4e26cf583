"""What a claim's two programs establish, and what they leave to the classifier."""

from __future__ import annotations

from dataclasses import dataclass, replace

from nspdsl.claims.evidence import Case
from nspdsl.claims.labels import Label, label_from
from nspdsl.claims.rewording import rewording
from nspdsl.claims.rewriting import rename, symbols_in
from nspdsl.claims.units import unit_clash, units_agree
from nspdsl.claims.verdict import Claim, Expert
from nspdsl.language import Call, Language, Node, NullWord, parse, run, unparse
from nspdsl.tagging import Tag
from nspdsl.tagging.units import is_currency
from nspdsl.values import Date, Null


@dataclass(frozen=True, slots=True)
class Finding:
    """`label` is None where the programs abstain, for `reason`. `programs` are in the whole input's symbols;
    `used` and `checked` are in the case's.

    Comparing a stated figure with the premise's shows nothing of the words around it. `rewording` is then the
    claim with the premise's figure put in, which must follow from the premise for the label to stand.
    A firm finding rests on something that a classifier would overlook.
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

    @property
    def unchecked(self) -> tuple[Tag, ...]:
        tags = self.case.tags.items()
        return tuple(tag for symbol, tag in tags if symbol.startswith("N") and symbol not in self.checked)

    @property
    def new_figures(self) -> list[Tag]:
        """The unchecked figures that the premise doesn't hold."""
        known = self.case.premise_tags
        return [tag for tag in self.unchecked if not any(_holds(each, tag) for each in known)]

    def as_claim(self, label: Label, expert: Expert, score: float, reason: str | None) -> Claim:
        case = self.case
        e_program, c_program = self.programs or (None, None)
        return Claim(
            text=case.local.sources[1],
            start=case.span.start,
            end=case.span.end,
            label=label,
            expert=expert,
            score=score,
            e_program=e_program,
            c_program=c_program,
            bindings={tag.symbol: tag.value for symbol, tag in case.tags.items() if symbol in self.used},
            unchecked=self.unchecked,
            evidence=case.evidence,
            reason=reason,
        )


def weigh(
    case: Case, e_program: str, c_program: str, score: float, language: Language | None = None
) -> Finding:
    """Run a case's programs, which are over its local symbols, and hold their label to what they checked."""
    trees = parse(e_program), parse(c_program)
    names = {symbol: case.tags[symbol].symbol for tree in trees for symbol in symbols_in(tree)}
    programs = unparse(rename(trees[0], names)), unparse(rename(trees[1], names))
    finding = Finding(case, score=score, programs=programs, used=frozenset(names))
    results = [run(program, case.local, language=language) for program in (e_program, c_program)]
    label = label_from(*results)
    if NullWord() in trees:
        return replace(finding, reason="no program applies")
    if label is None:
        nulls = (f"a program is NULL: {result.reason}" for result in results if isinstance(result, Null))
        return replace(finding, reason=next(nulls, "both programs are true"))
    checked = _upheld(trees[0], case, language) if label is Label.ENTAILMENT else finding.used
    if not any(symbol.startswith("M") for symbol in checked):
        return replace(finding, reason="the programs use nothing from the premise")
    finding = replace(finding, checked=checked)
    if clash := next(filter(None, (unit_clash(tree, case.tags) for tree in trees)), None):
        reason = "the units differ: {} and {}".format(*clash)
        return replace(finding, label=Label.NEUTRAL, reason=reason, is_firm=all(map(is_currency, clash)))
    if label is Label.ENTAILMENT and (new := finding.new_figures):
        return replace(finding, reason=f'no program checked "{new[0].text}", which the premise doesn\'t hold')
    if label is Label.CONTRADICTION and not case.is_complete:
        return replace(
            finding,
            label=Label.NEUTRAL,
            reason="more figures bear on the claim than could be read",
            is_firm=True,
        )
    return replace(
        finding, label=label, rewording=None if label is Label.NEUTRAL else rewording(case.local, trees)
    )


def _upheld(condition: Node, case: Case, language: Language | None) -> frozenset[str]:
    """The symbols of a true condition, less those that stand only in a false alternative."""
    if not (isinstance(condition, Call) and condition.name in {"&", "|"}):
        return frozenset(symbols_in(condition))
    true = [part for part in condition.arguments if run(unparse(part), case.local, language=language) is True]
    return frozenset(symbol for part in true for symbol in _upheld(part, case, language))


def _holds(known: Tag, claimed: Tag) -> bool:
    if not isinstance(known.value, Date):
        return known.value == claimed.value and units_agree(known.unit, claimed.unit)
    if not isinstance(claimed.value, Date):
        return claimed.value == known.value.year
    fields = "year", "month", "day"
    return all(getattr(claimed.value, field) in (None, getattr(known.value, field)) for field in fields)
