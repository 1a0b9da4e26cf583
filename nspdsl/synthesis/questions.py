"""The mix of generated questions."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from nspdsl.data.duplicates import NearDuplicates
from nspdsl.data.fields import Source
from nspdsl.data.nli import NliExample
from nspdsl.data.qa import QaExample
from nspdsl.language import parse, unparse
from nspdsl.language.rewriting import rename
from nspdsl.search.nli_supervision import supervise_claims, with_any_direction
from nspdsl.synthesis.mawps import read_mawps_questions
from nspdsl.synthesis.passage_questions import questions_about
from nspdsl.synthesis.passages import bundled_passages, examples_of
from nspdsl.synthesis.table_questions import table_questions
from nspdsl.synthesis.written import bundled_documents
from nspdsl.text.words import sentences

_DISTRACTOR_SHARE = 0.3


def generate_qa(
    passages: Iterable[str] = (),
    *,
    per_passage: int = 8,
    mawps: Source | None = None,
    claims: Sequence[NliExample] = (),
    bundled: bool = True,
    seed: int = 0,
    exclude: Iterable[str] = (),
) -> Iterator[QaExample]:
    """Questions with programs, on no passage that nearly repeats one in `exclude`."""
    rng, held_out = random.Random(seed), NearDuplicates(exclude)
    for passage in passages:
        if passage not in held_out:
            yield from list(table_questions(passage, per_passage, rng)) or questions_about(
                passage, per_passage, rng
            )
    for lines in bundled_passages() if bundled else ():
        if lines[0].removeprefix("P ") not in held_out:
            yield from examples_of(lines)
    for document in bundled_documents() if bundled else ():
        if document.text not in held_out:
            yield from document.examples(rng)
    gaps = supervise_claims([each for each in claims if each.premise not in held_out]).rows
    yield from (with_any_direction(each, rng) for each in gaps)
    problems = [each for each in read_mawps_questions(mawps) if each.programs] if mawps else []
    problems = [each for each in problems if each.passage not in held_out]
    for problem in problems:
        is_distracted = rng.random() < _DISTRACTOR_SHARE
        yield _with_distractor(problem, rng.choice(problems).passage, rng) if is_distracted else problem


def _with_distractor(problem: QaExample, other: str, rng: random.Random) -> QaExample:
    """Another problem's first sentence, before or after this one's."""
    aside = other[slice(*sentences(other)[0])]
    if aside in problem.passage or not (aside.endswith(".") and problem.passage.endswith(".")):
        return problem
    shift = len(aside) + 1 if rng.random() < 0.5 else 0
    longer = replace(problem, passage=f"{aside} {problem.passage}" if shift else f"{problem.passage} {aside}")
    moved = {(tag.symbol[0], tag.start): tag.symbol for tag in longer.prepare().tags}
    names = {
        tag.symbol: moved.get((tag.symbol[0], tag.start + shift * (tag.symbol[0] == "N")), "")
        for tag in problem.prepare().tags
    }
    if not all(names.values()):
        return problem
    return replace(longer, programs=(unparse(rename(parse(problem.programs[0]), names)),))
