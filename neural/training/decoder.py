"""Teaches a decoder from questions with programs, for `ask` and `verify` alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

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


def supervised_rows(
    run: Run, examples: Sequence[QaExample], most: int, language: Language
) -> list[SupervisedQuestion]:
    rows, faults = [], list[str]()
    with Progress("finding programs", len(examples), shown=run.accelerator.is_main_process) as progress:
        for example in examples:
            with naming(example):
                rows.append(supervise_question(example, most, language))
            faults += (f"set aside, row {example.id}: {each}" for each in rows[-1].mismatches)
            progress.advance()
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


def _examples(run: Run, decoder: ProgramDecoder, rows: Sequence[SupervisedQuestion]) -> list[DecoderExample]:
    examples, faults = [], []
    for row, excerpt in _excerpts(decoder, [row for row in rows if row.programs]):
        names = {tag.symbol: symbol for symbol, tag in excerpt.tags.items()}
        try:
            examples.append(
                decoder.example(excerpt.local, [unparse(rename(each, names)) for each in row.programs])
            )
        except InputError as error:
            faults.append(f"left out of the decoder's training: {error}")
    run.say_faults(faults)
    return examples


def _excerpts(
    decoder: ProgramDecoder, rows: Sequence[SupervisedQuestion]
) -> Iterator[tuple[SupervisedQuestion, Excerpt]]:
    """The questions on a long passage share one excerpt where it fits, and so share its encoding."""
    by_passage = defaultdict(list)
    for row in rows:
        by_passage[row.prepared.sources[0]].append(row)
    limit, count = min(decoder.settings.training_tokens, DECODER_PASSAGE_TOKENS), decoder.count_tokens
    for passage, own in by_passage.items():
        needed = [places_used(row.programs, row.prepared) for row in own]
        evidence: tuple[Span, ...] = ()
        if not fits(passage, limit, count):
            questions = " ".join(row.prepared.sources[1] for row in own)
            evidence = for_question(
                own[0].prepared.documents[0],
                questions,
                limit,
                count,
                [span for each in needed for span in each],
            )
        is_shared = evidence and fits(
            " ".join(passage[slice(*span)] for span in evidence), DECODER_PASSAGE_TOKENS, count
        )
        for row, places in zip(own, needed, strict=True):
            whole = Span(0, len(row.prepared.sources[1]))
            yield (
                row,
                Excerpt.of(row.prepared, evidence, whole)
                if is_shared
                else excerpt_of(row.prepared, limit, count, places),
            )
