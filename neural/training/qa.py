"""Training a question answerer: the decoder, the predictors and then the gate, into a model folder."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nspdsl.data.fields import Source
from nspdsl.data.qa import QaExample, naming, read_answered
from nspdsl.data.splits import rows_held_out
from nspdsl.errors import InputError
from nspdsl.evaluation.qa import QaEvaluation as QaEvaluation
from nspdsl.evidence.excerpts import excerpt_of
from nspdsl.language import Language, unparse
from nspdsl.language.rewriting import rename
from nspdsl.progress import Progress
from nspdsl.questions.answers import AnswerType
from nspdsl.questions.pipeline import check_texts
from nspdsl.search.qa_supervision import SupervisedQuestion, places_used, supervise_question
from nspdsl.settings import GATE_INPUTS, NliSettings, QaSettings, updated

from ..answerer import QuestionAnswerer
from ..models.decoder import DecoderExample, ProgramDecoder
from ..models.predictors import Predictors
from ..runtime.adapters import set_trained_weights, trained_weights
from ..runtime.folder import ModelFolder
from ..runtime.process import set_seed
from ..writer import PASSAGE_TOKENS
from .accelerator import accelerating
from .gate import cross_validated_f1, fit_gate, with_f1
from .runs import Config, Run, pinned, record_of, settings_from, vocabulary

_DIGIT_FAVOUR = 4


def train_qa(
    files: Sequence[Source],
    out: str | Path,
    *,
    config: Config = None,
    dev: Source | None = None,
    model: str | Path | None = None,
    device: str | None = None,
    language: Language | None = None,
) -> None:
    """Train an answerer into the folder `out`, afresh or from `model`. `config` is a file or a mapping.

    The gate learns from `dev`, or else from a share of the first file's passages. The experts see neither.
    """
    start = None if model is None else ModelFolder.open(model, "qa")
    settings, language = settings_from(QaSettings(), config, start), language or Language()
    read = [read_answered(path) for path in files]
    held_out = read_answered(dev)[0] if dev else hold_out(read[0][0], settings.gate.held_out)
    unseen = {example.passage for example in held_out}
    examples = [each for rows, _ in read for each in rows if each.passage not in unseen]
    if not examples:
        raise InputError("every passage to train on is also in --dev, which the experts must not see")
    verifier = ModelFolder.open(settings.verifier, "nli") if settings.verifier and not start else None
    settings = pinned(_over_the_base_of(verifier, settings) if verifier else settings)
    with accelerating(settings, device) as accelerator:
        record = record_of("qa", files, out, config, dev, model)
        run = Run(Path(out), settings, examples, record, start, accelerator)
        run.say(
            f"rows: {len(examples):,} for the experts, {len(held_out):,} for the gate, "
            f"{sum(blank for _, blank in read):,} left out for lack of an answer"
        )
        _train(run, settings, examples, held_out, verifier, device, language)


def _over_the_base_of(verifier: ModelFolder, settings: QaSettings) -> QaSettings:
    """A decoder that starts from a verifier's takes its revision, unless it is given another."""
    theirs, ours = updated(NliSettings(), verifier.config["settings"]).decoder, settings.decoder
    is_same = theirs.base_model == ours.base_model and not ours.revision
    return updated(settings, {"decoder": {"revision": theirs.revision}}) if is_same else settings


def _train(
    run: Run,
    settings: QaSettings,
    examples: Sequence[QaExample],
    held_out: Sequence[QaExample],
    verifier: ModelFolder | None,
    device: str | None,
    language: Language,
) -> None:
    start = run.start
    set_seed(settings.seed)
    predictors = Predictors(settings.predictors)
    for example in held_out:
        with naming(example):
            check_texts(example.prepare(), predictors.count_tokens)
    rows = _supervised_rows(run, examples, predictors, settings, language)
    signatures, quotes = vocabulary((program for row in rows for program in row.programs), language, start)
    decoder = ProgramDecoder(settings.decoder, signatures, None, quotes, questions=True)
    if verifier:
        set_trained_weights(decoder, trained_weights(decoder) | (verifier.weights("decoder") or {}))
    encoded = _decoder_examples(run, decoder, rows) if settings.decoder.epochs else []
    run.train("decoder", decoder, encoded, [example.prepared.sources[0] for example in encoded])
    rng, share = random.Random(settings.seed), settings.predictors.number_share
    drawn = [row for row in rows if rng.random() < _chance(row, share)]
    run.train("predictors", predictors, list(filter(None, map(predictors.example, drawn))))
    del decoder, predictors
    run.accelerator.wait_for_everyone()
    if not run.accelerator.is_main_process:
        return
    fits = start and start.config["settings"]["gate"]["inputs"] == settings.gate.inputs
    if start and fits and (gate := start.weights("gate")):
        run.parts["gate"] = gate
    folder = run.write("qa", signatures, quotes, {})
    if held_out and settings.gate.steps:
        development = _train_gate(run, QuestionAnswerer(folder, device, language, "auto"), held_out)
        folder = run.write("qa", signatures, quotes, {})
        folder.config["development"] = development
    elif "gate" not in run.parts:
        run.say("The gate is untrained: it goes by the answer's type and each expert's confidence.")
    run.finish(folder)


def hold_out(examples: Sequence[QaExample], share: float) -> list[QaExample]:
    return rows_held_out(examples, lambda example: example.passage, share)


def _chance(row: SupervisedQuestion, share: float) -> float:
    """That the predictors learn from the row. Of a number they can give only a digit."""
    if row.answer.type is not AnswerType.NUMBER:
        return 1.0
    return share if row.digit is None else _DIGIT_FAVOUR * share


def _supervised_rows(
    run: Run, examples: Sequence[QaExample], predictors: Predictors, settings: QaSettings, language: Language
) -> list[SupervisedQuestion]:
    rows, faults = [], list[str]()
    with Progress("finding programs", len(examples), shown=run.accelerator.is_main_process) as progress:
        for example in examples:
            with naming(example):
                row = supervise_question(example, settings.candidates, language)
                check_texts(row.prepared, predictors.count_tokens)
            rows.append(row)
            faults += (f"set aside, row {example.id}: {each}" for each in row.mismatches)
            progress.advance()
    sources = Counter(row.source for row in rows)
    run.say("programs: " + ", ".join(f"{count:,} {source}" for source, count in sources.items()))
    run.say_faults(faults)
    return rows


def _decoder_examples(
    run: Run, decoder: ProgramDecoder, rows: Sequence[SupervisedQuestion]
) -> list[DecoderExample]:
    examples, faults = [], []
    for row in (row for row in rows if row.programs):
        needed = places_used(row.programs, row.prepared)
        excerpt = excerpt_of(row.prepared, PASSAGE_TOKENS, decoder.count_tokens, needed)
        names = {tag.symbol: symbol for symbol, tag in excerpt.tags.items()}
        best, *rivals = (unparse(rename(program, names)) for program in row.programs)
        try:
            examples.append(decoder.example(excerpt.local, [best], rivals))
        except InputError as error:
            faults.append(f"left out of the decoder's training: {error}")
    run.say_faults(faults)
    return examples


def _train_gate(run: Run, answerer: QuestionAnswerer, held_out: Sequence[QaExample]) -> dict[str, object]:
    """Gives the held-out F1 under each of the gate's inputs."""
    settings = answerer.settings.gate
    outputs = with_f1(QaEvaluation(answerer, held_out).outputs, held_out)
    start = {settings.inputs: run.parts.get("gate")}
    run.parts["gate"] = trained_weights(fit_gate(outputs, settings, start[settings.inputs]))
    passages = [example.passage for example in held_out]
    scores = {
        inputs: cross_validated_f1(outputs, passages, replace(settings, inputs=inputs), start.get(inputs))
        for inputs in dict.fromkeys([settings.inputs, *GATE_INPUTS])
    }
    if scores[settings.inputs] is not None:
        run.say(
            "held-out F1 by the gate's inputs: " + ", ".join(f"{name} {f1}" for name, f1 in scores.items())
        )
    return {"count": len(held_out), "f1": scores[settings.inputs], "f1_by_gate_inputs": scores}
