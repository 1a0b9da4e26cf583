"""Teaches a decoder from questions with programs, for `ask` and `verify` alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from nspdsl.data.qa import QaExample, naming
from nspdsl.errors import InputError
from nspdsl.evidence.excerpts import Excerpt, excerpt_of, fits
from nspdsl.evidence.selection import for_question
from nspdsl.language import Language, Signature, unparse
from nspdsl.language.rewriting import rename
from nspdsl.progress import Progress
from nspdsl.search.qa_supervision import SupervisedQuestion, places_used, supervise_question
from nspdsl.settings import DecoderSettings
from nspdsl.text.words import Span

from ..models.decoder import DecoderExample, ProgramDecoder
from ..runtime.adapters import set_trained_weights, trained_weights
from ..runtime.folder import ModelFolder
from ..runtime.process import set_seed
from ..writers.decoder import DECODER_PASSAGE_TOKENS
from .runs import Run, vocabulary
from .workers import in_workers

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_CHUNK = 128


def supervised_rows(
    run: Run, examples: Sequence[QaExample], most: int, language: Language
) -> list[SupervisedQuestion]:
    def supervise(example: QaExample) -> SupervisedQuestion:
        with naming(example):
            return supervise_question(example, most, language)

    rows = _each(run, "finding programs", supervise, examples)
    faults = [
        f"set aside, row {example.id}: {each}"
        for example, row in zip(examples, rows, strict=True)
        for each in row.mismatches
    ]
    sources = Counter(row.source for row in rows)
    if sources:
        run.say("programs: " + ", ".join(f"{count:,} {source}" for source, count in sources.items()))
    run.say_faults(faults)
    return rows


def train_decoder(
    run: Run,
    settings: DecoderSettings,
    rows: Sequence[SupervisedQuestion],
    language: Language,
    donor: ModelFolder | None,
) -> tuple[tuple[Signature, ...], bool]:
    """Starts from the `donor`'s decoder, if any. Gives the signatures learned, and whether it quotes."""
    taught = [program for row in rows for program in row.programs] if settings.epochs else []
    signatures, quotes = vocabulary(taught, language, donor)
    set_seed(run.settings.seed)
    decoder = ProgramDecoder(settings, signatures, quotes)
    if donor:
        # A verifier of format 1 has no matcher, which then starts afresh.
        fresh = trained_weights(decoder) if donor.writes_conditions else {}
        set_trained_weights(decoder, fresh | (donor.weights("decoder") or {}))
    run.parts["decoder"] = trained_weights(decoder)
    examples = _examples(run, decoder, rows) if settings.epochs else []
    run.train("decoder", decoder, examples, [example.prepared.sources[0] for example in examples])
    return signatures, quotes


def _each(run: Run, title: str, work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    results: list[_Result] = []
    chunks = [items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK)]
    with Progress(title, len(items), shown=run.accelerator.is_main_process) as progress:
        for done in in_workers(lambda chunk: list(map(work, chunk)), chunks, run.settings.workers):
            results += done
            progress.advance(len(done))
    return results


def _examples(run: Run, decoder: ProgramDecoder, rows: Sequence[SupervisedQuestion]) -> list[DecoderExample]:
    by_passage = defaultdict(list)
    for row in rows:
        if row.programs:
            by_passage[row.prepared.sources[0]].append(row)
    found = _each(run, "reading passages", partial(_on_one_passage, decoder), list(by_passage.values()))
    run.say_faults([each for own in found for each in own if isinstance(each, str)])
    return [each for own in found for each in own if not isinstance(each, str)]


def _on_one_passage(
    decoder: ProgramDecoder, rows: Sequence[SupervisedQuestion]
) -> list[DecoderExample | str]:
    """Each row's example, or why it has none."""
    found: list[DecoderExample | str] = []
    for row, excerpt in zip(rows, _excerpts(decoder, rows), strict=True):
        names = {tag.symbol: symbol for symbol, tag in excerpt.tags.items()}
        try:
            found.append(
                decoder.example(excerpt.local, [unparse(rename(each, names)) for each in row.programs])
            )
        except InputError as error:
            found.append(f"left out of the decoder's training: {error}")
    return found


def _excerpts(decoder: ProgramDecoder, rows: Sequence[SupervisedQuestion]) -> Iterator[Excerpt]:
    """The questions on a long passage share one excerpt where it fits, and so share its encoding."""
    limit, count = min(decoder.settings.training_tokens, DECODER_PASSAGE_TOKENS), decoder.count_tokens
    document, needed = (
        rows[0].prepared.documents[0],
        [places_used(row.programs, row.prepared) for row in rows],
    )
    evidence: tuple[Span, ...] = ()
    if not fits(document.text, limit, count):
        questions = " ".join(row.prepared.sources[1] for row in rows)
        evidence = for_question(document, questions, limit, count, [span for each in needed for span in each])
    is_shared = evidence and fits(
        " ".join(document.text[slice(*span)] for span in evidence), DECODER_PASSAGE_TOKENS, count
    )
    for row, places in zip(rows, needed, strict=True):
        whole = Span(0, len(row.prepared.sources[1]))
        yield (
            Excerpt.of(row.prepared, evidence, whole)
            if is_shared
            else excerpt_of(row.prepared, limit, count, places)
        )
