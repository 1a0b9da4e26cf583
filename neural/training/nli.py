"""Training a verifier: the decoder, and the classifier if asked, into a model folder."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nspdsl.claims.verdict import Policy
from nspdsl.data.fields import Source
from nspdsl.data.nli import NliExample, read_nli
from nspdsl.errors import InputError
from nspdsl.evaluation.nli import Evaluation as Evaluation
from nspdsl.language import Language
from nspdsl.search.nli_supervision import supervise_claims, with_any_direction
from nspdsl.settings import NliSettings

from ..models.classifier import Classifier, LabelledPair
from ..runtime.folder import ModelFolder
from ..runtime.process import set_seed
from ..verifier import Verifier
from .accelerator import accelerating
from .claim_gates import FEWEST_ROWS, fit_gates
from .decoder import supervised_rows, train_decoder
from .runs import Config, Run, over_the_base_of, pinned, record_of, settings_from

_MOST_PROGRAMS = 3


def train_nli(
    files: Sequence[Source],
    out: str | Path,
    *,
    config: Config = None,
    dev: Source | None = None,
    model: str | Path | None = None,
    device: str | None = None,
    language: Language | None = None,
) -> None:
    """Train a verifier into the folder `out`, afresh or from `model`. `config` is a file or a mapping."""
    start = None if model is None else ModelFolder.open(model, "nli")
    settings = nli_settings(config, start)
    examples = [example for path in files for example in read_nli(path)]
    record = record_of("nli", files, out, config, dev, model)
    held_out = read_nli(dev) if dev else ()
    fit(
        examples,
        Path(out),
        pinned(settings),
        record=record,
        dev=held_out,
        start=start,
        device=device,
        language=language,
    )


def nli_settings(config: Config, start: ModelFolder | None) -> NliSettings:
    settings = settings_from(NliSettings(), config, start)
    if settings.answerer and not start:
        return over_the_base_of(ModelFolder.open(settings.answerer, "qa"), settings)
    return settings


def fit(
    examples: Sequence[NliExample],
    out: Path,
    settings: NliSettings,
    *,
    record: Mapping[str, Any],
    dev: Sequence[NliExample] = (),
    start: ModelFolder | None = None,
    device: str | None = None,
    language: Language | None = None,
) -> None:
    """Train into `out`, resuming from its checkpoints."""
    answerer = ModelFolder.open(settings.answerer, "qa") if settings.answerer and not start else None
    with accelerating(settings, device) as accelerator:
        run = Run(out, settings, examples, record, start, accelerator)
        _train(run, settings, examples, dev, answerer, device, language or Language())


def _train(
    run: Run,
    settings: NliSettings,
    examples: Sequence[NliExample],
    dev: Sequence[NliExample],
    answerer: ModelFolder | None,
    device: str | None,
    language: Language,
) -> None:
    start = run.start
    supervision = supervise_claims(examples if settings.decoder.epochs else [], language)
    run.say(
        "rows: "
        + (", ".join(f"{count:,} {kind}" for kind, count in supervision.sources.items()) or "none to learn")
    )
    run.say_faults([f"left out of the decoder's training, {line}" for line in supervision.mismatches])
    if settings.decoder.epochs and not supervision.rows and not settings.classifier.epochs:
        raise InputError(
            "no row has programs to learn from: add e_program, or set classifier.epochs in a config"
        )
    rng = random.Random(settings.seed)
    rows = supervised_rows(
        run, [with_any_direction(each, rng) for each in supervision.rows], _MOST_PROGRAMS, language
    )
    signatures, quotes = train_decoder(run, settings.decoder, rows, language, start or answerer)
    if settings.classifier.epochs:
        set_seed(settings.seed)
        classifier = Classifier(settings.classifier, adapted=True)
        run.train("classifier", classifier, _pairs(run, classifier, examples))
    elif start and (weights := start.weights("classifier")):
        run.parts["classifier"] = weights
    run.accelerator.wait_for_everyone()
    if not run.accelerator.is_main_process:
        return
    # Gates that were fitted to another classifier say nothing of this one.
    keeps_gates = start and not start.writes_conditions and not settings.classifier.epochs
    folder = run.write("nli", signatures, quotes, start.config["gate"] if start and keeps_gates else {})
    if dev:
        evaluation = Evaluation(Verifier(folder, device, language, "auto", Policy.PROGRAMS_FIRST), dev)
        if len(dev) < FEWEST_ROWS:
            run.say(f"The gates stay as they are: fitting them takes {FEWEST_ROWS} development rows.")
        gates, scores = fit_gates(evaluation), evaluation.scores()
        folder.config.update(gate=asdict(gates), development=scores)
        low, high = scores["accuracy_interval"]
        run.say(
            f"development accuracy on {len(dev):,} rows: {scores['accuracy']:.2f} "
            f"(95% interval {low} to {high})"
        )
    run.finish(folder)


def _pairs(run: Run, classifier: Classifier, examples: Sequence[NliExample]) -> list[LabelledPair]:
    pairs, faults = [], []
    for number, example in enumerate(examples, 1):
        pair = LabelledPair(example.premise, example.hypothesis, example.label)
        if classifier.fits(pair):
            pairs.append(pair)
        else:
            faults.append(f"left out of the classifier's training, row {example.id or number}: too long")
    run.say_faults(faults)
    return pairs
