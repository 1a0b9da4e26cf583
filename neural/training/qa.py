"""Training a question answerer: the decoder, the predictors and then the gate, into a model folder."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from nspdsl.claims.gaps import is_from_a_claim
from nspdsl.data.fields import Source
from nspdsl.data.qa import QaExample, naming, read_answered
from nspdsl.data.splits import rows_held_out
from nspdsl.errors import InputError
from nspdsl.evaluation.calibration import interval
from nspdsl.evaluation.qa import QaEvaluation as QaEvaluation
from nspdsl.language import Language
from nspdsl.questions.answers import AnswerType
from nspdsl.questions.pipeline import check_texts
from nspdsl.search.qa_supervision import SupervisedQuestion
from nspdsl.settings import GATE_INPUTS, QaSettings

from ..answerer import QuestionAnswerer
from ..models.signs import predictors_for
from ..runtime.adapters import trained_weights
from ..runtime.folder import ModelFolder
from ..runtime.process import set_seed
from .accelerator import accelerating
from .decoder import supervised_rows, train_decoder
from .gate import cross_validated_f1, fit_gate, with_f1
from .runs import Config, Run, over_the_base_of, pinned, record_of, settings_from

_DIGIT_FAVOUR = 4
_ENOUGH_FOR_A_GATE = 500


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
    settings = pinned(over_the_base_of(verifier, settings) if verifier else settings)
    with accelerating(settings, device) as accelerator:
        record = record_of("qa", files, out, config, dev, model)
        run = Run(Path(out), settings, examples, record, start, accelerator)
        run.say(
            f"rows: {len(examples):,} for the experts, {len(held_out):,} for the gate, "
            f"{sum(blank for _, blank in read):,} left out for lack of an answer"
        )
        _train(run, settings, examples, held_out, verifier, device, language)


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
    predictors = predictors_for(settings.predictors)
    for example in held_out:
        with naming(example):
            check_texts(example.prepare(), predictors.count_tokens)
    rows = supervised_rows(run, examples, settings.candidates, language)
    for example, row in zip(examples, rows, strict=True):
        with naming(example):
            check_texts(row.prepared, predictors.count_tokens)
    signatures, quotes = train_decoder(run, settings.decoder, rows, language, start or verifier)
    rng, share = random.Random(settings.seed), settings.predictors.number_share
    drawn = [row for row in rows if rng.random() < _chance(row, share)] if settings.predictors.epochs else []
    run.train("predictors", predictors, list(filter(None, map(predictors.example, drawn))))
    del predictors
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
    if is_from_a_claim(row.prepared.sources[1]):
        return 0.0
    if row.answer.type is not AnswerType.NUMBER:
        return 1.0
    return share if row.digit is None else _DIGIT_FAVOUR * share


def _train_gate(run: Run, answerer: QuestionAnswerer, held_out: Sequence[QaExample]) -> dict[str, object]:
    """Gives the held-out F1 under each of the gate's inputs."""
    settings = answerer.settings.gate
    outputs = with_f1(QaEvaluation(answerer, held_out).outputs, held_out)
    start = {settings.inputs: run.parts.get("gate")}
    earlier = run.start.config.get("development", {}) if run.start and "gate" in run.parts else {}
    # A gate is as firm as the rows behind it, unless as many new ones show how the experts have changed.
    seen = earlier.get("gate_rows", earlier.get("count", 0))
    seen = seen if len(held_out) < min(seen, _ENOUGH_FOR_A_GATE) else 0
    run.parts["gate"] = trained_weights(fit_gate(outputs, settings, start[settings.inputs], seen))
    passages = [example.passage for example in held_out]
    scores = {
        inputs: cross_validated_f1(
            outputs, passages, replace(settings, inputs=inputs), start.get(inputs), seen
        )
        for inputs in dict.fromkeys([settings.inputs, *GATE_INPUTS])
    }
    means = {inputs: round(100 * fmean(own), 2) if own else None for inputs, own in scores.items()}
    bounds = interval(scores[settings.inputs]) if scores[settings.inputs] else None
    if bounds:
        run.say(
            f"held-out F1 on {len(held_out):,} questions: {means[settings.inputs]} "
            f"(95% interval {bounds[0]} to {bounds[1]}). "
            "By the gate's inputs: " + ", ".join(f"{name} {f1}" for name, f1 in means.items())
        )
    return {
        "count": len(held_out),
        "gate_rows": seen + len(held_out),
        "f1": means[settings.inputs],
        "f1_interval": bounds,
        "f1_by_gate_inputs": means,
    }
