"""Training a verifier: the decoder, and the classifier if asked, into a model folder."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nspdsl.claims.gate import ClaimGate
from nspdsl.claims.verdict import Policy
from nspdsl.data.fields import Source
from nspdsl.data.nli import NliExample, read_nli
from nspdsl.errors import InputError
from nspdsl.evaluation.nli import Evaluation as Evaluation
from nspdsl.language import Language, parse
from nspdsl.search.nli_supervision import SupervisedClaim, supervise_claims
from nspdsl.settings import NliSettings
from nspdsl.values import Type

from ..models.classifier import Classifier, LabelledPair
from ..models.decoder import DecoderExample, ProgramDecoder
from ..runtime.folder import ModelFolder
from ..runtime.process import set_seed
from ..verifier import Verifier
from .accelerator import accelerating
from .runs import Config, Run, pinned, record_of, settings_from, vocabulary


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
    settings = settings_from(NliSettings(), config, start)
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
    with accelerating(settings, device) as accelerator:
        run = Run(out, settings, examples, record, start, accelerator)
        _train(run, settings, examples, dev, device, language or Language())


def _train(
    run: Run,
    settings: NliSettings,
    examples: Sequence[NliExample],
    dev: Sequence[NliExample],
    device: str | None,
    language: Language,
) -> None:
    start = run.start
    rows = _supervised_rows(run, examples, language)
    programs = {program for row in rows for program in (row.e_program, row.c_program)}
    signatures, quotes = vocabulary(map(parse, programs), language, start)
    set_seed(settings.seed)
    decoder = ProgramDecoder(settings.decoder, signatures, Type.BOOLEAN, quotes)
    encoded = _decoder_examples(run, decoder, rows, settings)
    if not encoded and not settings.classifier.epochs:
        raise InputError(
            "no row has programs to learn from: add e_program, or set classifier.epochs in a config"
        )
    run.train("decoder", decoder, encoded)
    if settings.classifier.epochs:
        set_seed(settings.seed)
        classifier = Classifier(settings.classifier, adapted=True)
        run.train("classifier", classifier, _pairs(run, classifier, examples))
    elif start and (weights := start.weights("classifier")):
        run.parts["classifier"] = weights
    run.accelerator.wait_for_everyone()
    if not run.accelerator.is_main_process:
        return
    folder = run.write("nli", signatures, quotes, _starting_gate(start, settings))
    if dev:
        evaluation = Evaluation(Verifier(folder, device, language, "auto", Policy.PROGRAMS_FIRST), dev)
        gate = evaluation.calibrate()
        scores = evaluation.scores()
        folder.config.update(gate=asdict(gate), development=scores)
        run.say(f"development accuracy: {scores['accuracy']:.2f}")
    run.finish(folder)


def _starting_gate(start: ModelFolder | None, settings: NliSettings) -> dict[str, Any]:
    """A gate that was fitted to another classifier says nothing of this one."""
    gate = dict(start.config["gate"]) if start and not settings.classifier.epochs else asdict(ClaimGate())
    return gate | ({"match_odds": settings.match_odds} if settings.match_odds else {})


def _supervised_rows(run: Run, examples: Sequence[NliExample], language: Language) -> list[SupervisedClaim]:
    supervision = supervise_claims(examples, language)
    run.say("rows: " + ", ".join(f"{count:,} {kind}" for kind, count in supervision.sources.items()))
    run.say_faults([f"left out of the decoder's training, {line}" for line in supervision.mismatches])
    return supervision.rows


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


def _decoder_examples(
    run: Run, decoder: ProgramDecoder, rows: Sequence[SupervisedClaim], settings: NliSettings
) -> list[DecoderExample]:
    rng = random.Random(settings.seed)
    examples, faults = [], []
    for row in rows:
        # Negating the E-program is soon learned, so a share of those C-programs can be spared.
        is_spared = row.c_is_negation and rng.random() >= settings.decoder.c_program_share
        try:
            examples.append(
                decoder.example(row.prepared, [row.e_program, *([] if is_spared else [row.c_program])])
            )
        except InputError as error:
            faults.append(f"left out of the decoder's training: {error}")
    run.say_faults(faults)
    return examples
