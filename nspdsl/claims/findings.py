"""What a claim's two programs establish, and what they leave to the classifier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from nspdsl.claims.evidence import Case
from nspdsl.claims.labels import Label, label_from
from nspdsl.claims.rewriting import rename, symbols_in
from nspdsl.claims.units import unit_clash
from nspdsl.claims.verdict import Claim, Expert
from nspdsl.language import Call, Language, Node, NullWord, Symbol, parse, run, unparse, walk
from nspdsl.tagging import Tag
from nspdsl.tagging.qualifiers import qualifier_start
from nspdsl.values import Date, Null

Probabilities = Mapping[Label, float]

_NO_ARITHMETIC = {"=", "!=", "<", "<=", ">", ">=", "approx", "rounds", "not", "&", "|"}


@dataclass(frozen=True, slots=True)
class Finding:
    """`label` is None where the programs abstain, for `reason`. Symbols are the whole input's.

    Comparing a stated figure with the premise's shows nothing of the words around it. `rewording` is then the
    claim with the premise's figure put in, which must follow from the premise for the label to stand.
    """

    case: Case
    label: Label | None = None
    reason: str | None = None
    score: float = 0.0
    programs: tuple[str, str] | None = None
    used: tuple[Tag, ...] = ()
    rewording: str | None = None

    @property
    def unchecked(self) -> tuple[Tag, ...]:
        return tuple(
            tag for symbol, tag in self.case.tags.items() if symbol[0] == "N" and tag not in self.used
        )

    @property
    def new_figures(self) -> list[Tag]:
        """The unchecked figures that the premise doesn't hold."""
        return [
            tag for tag in self.unchecked if not any(_holds(known, tag) for known in self.case.premise_tags)
        ]

    def as_claim(self, label: Label, expert: Expert, score: float, reason: str | None) -> Claim:
        e_program, c_program = self.programs or (None, None)
        bindings = {tag.symbol: tag.value for tag in self.used}
        text, (start, end) = self.case.local.sources[1], self.case.span
        return Claim(
            text,
            start,
            end,
            label,
            expert,
            score,
            e_program,
            c_program,
            bindings,
            self.unchecked,
            self.case.evidence,
            reason,
        )


def weigh(
    case: Case, e_program: str, c_program: str, score: float, language: Language | None = None
) -> Finding:
    """Run a case's programs, which are over its local symbols, and hold their label to what they checked."""
    trees = parse(e_program), parse(c_program)
    symbols = sorted({symbol for tree in trees for symbol in symbols_in(tree)}, key=list(case.tags).index)
    names = {symbol: case.tags[symbol].symbol for symbol in symbols}
    programs = unparse(rename(trees[0], names)), unparse(rename(trees[1], names))

    def finding(label: Label | None, reason: str | None = None, rewording: str | None = None) -> Finding:
        return Finding(
            case, label, reason, score, programs, tuple(case.tags[each] for each in symbols), rewording
        )

    results = [run(program, case.local, language=language) for program in (e_program, c_program)]
    label = label_from(*results)
    if NullWord() in trees:
        return finding(None, "no program applies")
    if label is None:
        nulls = (f"a program is NULL: {result.reason}" for result in results if isinstance(result, Null))
        return finding(None, next(nulls, "both programs are true"))
    if not any(symbol.startswith("M") for symbol in symbols):
        return finding(None, "the programs use nothing from the premise")
    if clash := next(filter(None, (unit_clash(tree, case.tags) for tree in trees)), None):
        return finding(Label.NEUTRAL, f"the amounts are in different units, {clash[0]} and {clash[1]}")
    if label is Label.ENTAILMENT and (new := finding(label).new_figures):
        return finding(None, f'no program checked "{new[0].text}", which the premise doesn\'t hold')
    return finding(label, rewording=None if label is Label.NEUTRAL else _rewording(case, trees))


def _holds(known: Tag, claimed: Tag) -> bool:
    if not isinstance(known.value, Date):
        return known.value == claimed.value
    if not isinstance(claimed.value, Date):
        return claimed.value == known.value.year
    return all(
        getattr(claimed.value, field) in (None, getattr(known.value, field))
        for field in ("year", "month", "day")
    )


def _rewording(case: Case, trees: tuple[Node, Node]) -> str | None:
    calls = [node for tree in trees for node in walk(tree) if isinstance(node, Call)]
    if any(node.name not in _NO_ARITHMETIC for node in calls):
        return None
    pairs = [sorted(each.name for each in node.arguments if isinstance(each, Symbol)) for node in calls]
    counterparts = {pair[1]: pair[0] for pair in pairs if [name[0] for name in pair] == ["M", "N"]}
    premise, claim = case.local.sources
    tags = {tag.symbol: tag for tag in case.local.tags}
    for stated in sorted((tags[symbol] for symbol in counterparts), key=lambda tag: -tag.start):
        known = tags[counterparts[stated.symbol]]
        figure = premise[qualifier_start(premise, known.start) : known.end]
        claim = claim[: qualifier_start(claim, stated.start)] + figure + claim[stated.end :]
    return claim if counterparts else None
