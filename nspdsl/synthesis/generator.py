"""The mix of generated examples."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from nspdsl.claims.labels import Label
from nspdsl.data.duplicates import NearDuplicates
from nspdsl.data.fields import Source
from nspdsl.data.nli import NliExample
from nspdsl.errors import InputError
from nspdsl.language import Symbol
from nspdsl.synthesis.claim_rows import Odds, fill
from nspdsl.synthesis.mawps import read_mawps
from nspdsl.synthesis.mistakes import document_claims
from nspdsl.synthesis.rephrasing import with_aside
from nspdsl.synthesis.scenario import (
    SLOT,
    ClaimKind,
    ClaimTemplate,
    Scenario,
    as_written,
    bundled_scenarios,
    slot_symbol,
)
from nspdsl.synthesis.written import bundled_documents
from nspdsl.text.words import sentences

_Item = TypeVar("_Item")

_RESTATED_SHARE = 0.06
_UNRELATED_SHARE = 0.005
_DISTRACTOR_SHARE = 0.07
_ASIDE_SHARE = 0.15
_UNSETTLED_SKIPPED = 0.1
_LONGEST_DISTRACTOR = 90
# An exact copy would leave no way to tell which number the program is about.
_RESTATED_ODDS = Odds(right=0, hedged=0.05, claim_bound=0.6, premise_bound=0.4)
_UNSETTLED_ODDS = Odds(right=0.75)


def generate_nli(
    count: int,
    *,
    seed: int = 0,
    mawps: Source | None = None,
    documents: bool = False,
    exclude: Iterable[str] = (),
) -> Iterator[NliExample]:
    """Examples with programs, from no scenario or problem that nearly repeats a premise in `exclude`.

    With `documents` they are claims on the bundled documents instead, with what is wrong in them marked.
    """
    held_out = NearDuplicates(exclude)
    if documents:
        rng, kept = random.Random(seed), [each for each in bundled_documents() if each.text not in held_out]
        return islice(document_claims(rng.sample(kept, len(kept)), rng), count)
    pool = [*bundled_scenarios(), *(read_mawps(mawps) if mawps else ())]
    scenarios = [scenario for scenario in pool if as_written(scenario.premise) not in held_out]
    if not scenarios:
        raise InputError("every scenario nearly repeats an excluded premise")
    examples = (each for each in _examples(scenarios, random.Random(seed)) if each.premise not in held_out)
    return islice(examples, count)


def _examples(scenarios: list[Scenario], rng: random.Random) -> Iterator[NliExample]:
    claims = _shuffled_forever(
        [(scenario, claim) for scenario in scenarios for claim in scenario.claims], rng
    )
    while True:
        draw = rng.random()
        if draw < _RESTATED_SHARE:
            example = _restated(rng.choice(scenarios), rng)
        elif draw < _RESTATED_SHARE + _UNRELATED_SHARE:
            example = _unrelated(rng.choice(scenarios), rng.choice(scenarios), rng)
        else:
            scenario, claim = next(claims)
            if claim.kind is ClaimKind.UNSETTLED and rng.random() < _UNSETTLED_SKIPPED:
                continue
            odds = _UNSETTLED_ODDS if claim.kind is ClaimKind.UNSETTLED else Odds()
            premise = _with_distractor(scenario.premise, rng.choice(scenarios), rng)
            example = fill(
                with_aside(premise, rng) if rng.random() < _ASIDE_SHARE else premise, claim, odds, rng
            )
        if example:
            yield (
                replace(example, hypothesis=example.hypothesis.rstrip("."))
                if rng.random() < 0.15
                else example
            )


def _restated(scenario: Scenario, rng: random.Random) -> NliExample | None:
    """The claim is a sentence of the premise with one figure changed or bounded, or with none."""
    sentence = rng.choice(_sentences(scenario.premise))
    slots = [slot for slot in SLOT.finditer(sentence) if slot["written"] and slot["written"][0].isdigit()]
    premise = scenario.premise if rng.random() < 0.6 else sentence
    if not slots or rng.random() < 0.05:
        return fill(
            scenario.premise, ClaimTemplate(ClaimKind.VERBAL, sentence, label=Label.ENTAILMENT), Odds(), rng
        )
    slot = rng.choice(slots)
    text = f"{sentence[: slot.start('name')]}x{sentence[slot.end('written') :]}"
    return fill(
        premise,
        ClaimTemplate(ClaimKind.COMPUTED, text, (Symbol(slot_symbol(slot["name"])),)),
        _RESTATED_ODDS,
        rng,
    )


def _unrelated(scenario: Scenario, other: Scenario, rng: random.Random) -> NliExample | None:
    claim = rng.choice(other.claims)
    example = fill(other.premise, claim, Odds(), rng)
    if example is None or other is scenario:
        return None
    return fill(scenario.premise, ClaimTemplate(ClaimKind.VERBAL, example.hypothesis), Odds(), rng)


def _with_distractor(premise: str, other: Scenario, rng: random.Random) -> str:
    sentence = _sentences(as_written(other.premise))[0]
    if rng.random() > _DISTRACTOR_SHARE or len(sentence) > _LONGEST_DISTRACTOR or not premise.endswith("."):
        return premise
    return f"{sentence} {premise}" if rng.random() < 0.6 else f"{premise} {sentence}"


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def _shuffled_forever(items: Sequence[_Item], rng: random.Random) -> Iterator[_Item]:
    while True:
        yield from rng.sample(items, len(items))
