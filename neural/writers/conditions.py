"""A verifier's decoder of format 1, which writes a whole claim's E-program, as a writer for gaps."""

import re
from collections.abc import Sequence
from dataclasses import replace

from nspdsl.language import Call, Node, Symbol, parse, unparse, walk
from nspdsl.language.rewriting import rename, symbols_in
from nspdsl.language.syntax import COMPARISONS
from nspdsl.tagging import Prepared, prepare
from nspdsl.text.gaps import GAP, TRUE_OR_FALSE
from nspdsl.writers import Draft, Drafts

from .decoder import DecoderWriter

_HIDDEN = re.compile(rf"{GAP}(?: \((\w+)\))?")
_STAND_INS = {"year": "2000", "date": "1 May 2000", "time": "10:30", "fraction": "half", None: "17"}


class ConditionWriter(DecoderWriter):
    """It gets the claim with a stand-in for the hidden figure. What it compares with that fills the gap."""

    # It learned on short premises.
    max_tokens = 280

    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        claims = [prepare(premise=each.sources[0], hypothesis=_stated(each.sources[1])) for each in inputs]
        return [
            replace(
                drafts, drafts=tuple(filter(None, (_for_gap(each, claim, asked) for each in drafts.drafts)))
            )
            for drafts, claim, asked in zip(super().write(claims), claims, inputs, strict=True)
        ]


def _stated(question: str) -> str:
    return _HIDDEN.sub(lambda found: _STAND_INS.get(found[1], "17"), question.removeprefix(TRUE_OR_FALSE))


def _for_gap(draft: Draft, claim: Prepared, asked: Prepared) -> Draft | None:
    program: Node | None = parse(draft.program)
    if program and (at := asked.sources[1].find(GAP)) >= 0:
        hidden = [Symbol(tag.symbol) for tag in claim.documents[1].tags if tag.start <= at < tag.end]
        sides = (
            node.arguments for node in walk(program) if isinstance(node, Call) and node.name in COMPARISONS
        )
        program = next((own[0] for own in sides if own[1] in hidden), None)
    places = {tag.start: tag.symbol for tag in asked.documents[0].tags}
    names = {tag.symbol: places[tag.start] for tag in claim.documents[0].tags if tag.start in places}
    if program is None or not names.keys() >= set(symbols_in(program)):
        return None
    return Draft(unparse(rename(program, names)), draft.probability)
