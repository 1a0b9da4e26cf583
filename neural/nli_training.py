"""Training a verifier: the decoder, and the classifier if asked, into a model folder."""

from __future__ import annotations

import hashlib
import json
import random
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeAlias

from accelerate.utils import set_seed

from nspdsl.claims.gate import Gate
from nspdsl.claims.supervision import Supervised, supervise
from nspdsl.data.nli import NliExample, read_nli
from nspdsl.data.writing import check_writable
from nspdsl.errors import InputError
from nspdsl.language import Call, Language, Literal, Signature, parse, walk
from nspdsl.settings import NliSettings, read_config, updated
from nspdsl.values import Type

from .adapters import set_trained_weights, trained_weights
from .classifier import Classifier, LabelledPair
from .decoder import Lesson, ProgramDecoder
from .folder import CONFIG_NAME, ModelFolder
from .nli_evaluation import Evaluation
from .training import make_accelerator, train
from .verifier import Verifier

Config: TypeAlias = Mapping[str, Any] | str | Path | None

_MISMATCHES_SHOWN = 10
# A saved adapter fixes these. All else is up to the new run.
_SHAPE_SETTINGS = "base_model", "rank", "frozen_layers"


def train_nli(
    files: Sequence[str | Path],
    out: str | Path,
    *,
    config: Config = None,
    dev: str | Path | None = None,
    model: str | Path | None = None,
    device: str | None = None,
    language: Language | None = None,
) -> None:
    """Train a verifier into the folder `out`, afresh or from `model`. `config` is a file or a mapping."""
    start = None if model is None else ModelFolder.open(model, "nli")
    settings = settings_for(config, start)
    examples = [example for path in files for example in read_nli(path)]
    options = {"--config": config if isinstance(config, str | Path) else None, "--dev": dev, "--model": model}
    # Names only: a model folder gets shared, and the paths of its maker's machine are no one else's business.
    flags = [part for flag, path in options.items() if path for part in (flag, Path(path).name)]
    names = [Path(path).name for path in files]
    record = {
        "command": shlex.join(["nspdsl", "train", "nli", *names, "--out", Path(out).name, *flags]),
        "data": names,
    }
    held_out = read_nli(dev) if dev else ()
    fit(
        examples,
        Path(out),
        settings,
        record=record,
        dev=held_out,
        start=start,
        device=device,
        language=language,
    )


def settings_for(config: Config, start: ModelFolder | None) -> NliSettings:
    settings = NliSettings()
    if start:
        saved = start.config["settings"]
        shapes = {
            part: {name: saved[part][name] for name in _SHAPE_SETTINGS} for part in ("decoder", "classifier")
        }
        settings = updated(settings, shapes)
    return updated(settings, read_config(config) if isinstance(config, str | Path) else config or {})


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
    if (out / CONFIG_NAME).exists():
        raise InputError(f"{out} already holds a model: choose another --out, or delete it")
    check_writable(out / CONFIG_NAME)
    language = language or Language()
    accelerator = make_accelerator(settings, device)
    rows = _supervised_rows(examples, language, report=accelerator.is_main_process)
    signatures, quotes = _vocabulary(rows, language, start)
    history = start.config["training"] if start else []
    fingerprint = json.dumps([history, digest(examples)])
    checkpoints = out / "checkpoints"

    def run(part: str, model: Any, lessons: Sequence[Any]) -> dict[str, Any]:
        if start and (weights := start.weights(part)):
            set_trained_weights(model, weights)
        path = checkpoints / f"{part}.safetensors"
        train(model, lessons, getattr(settings, part), settings, accelerator, path, fingerprint)
        return trained_weights(model)

    set_seed(settings.seed)
    decoder = ProgramDecoder(settings.decoder, signatures, Type.BOOLEAN, quotes)
    lessons = _lessons(decoder, rows, settings)
    if not lessons and not settings.classifier.epochs:
        raise InputError(
            "no row has programs to learn from: add e_program, or set classifier.epochs in a config"
        )
    parts = {"decoder": run("decoder", decoder, lessons)}
    if settings.classifier.epochs:
        set_seed(settings.seed)
        classifier = Classifier(settings.classifier, adapted=True)
        parts["classifier"] = run("classifier", classifier, _pairs(classifier, examples))
    elif start and (weights := start.weights("classifier")):
        parts["classifier"] = weights
    accelerator.wait_for_everyone()
    if not accelerator.is_main_process:
        return
    config = {
        "task": "nli",
        "base_models": {"decoder": settings.decoder.base_model, "classifier": settings.classifier.base_model},
        "signatures": [str(signature) for signature in signatures],
        "quotes": quotes,
        "gate": _starting_gate(start, settings),
        "settings": asdict(settings),
        "training": [
            *history,
            {**record, "rows": len(examples), "digest": digest(examples), "settings": asdict(settings)},
        ],
    }
    folder = ModelFolder.write(out, config, parts)
    if dev:
        evaluation = Evaluation(Verifier(folder, device=device, language=language), dev)
        gate = evaluation.calibrate()
        scores = evaluation.scores()
        folder.config.update(gate=asdict(gate), development=scores)
        print(f"development accuracy: {scores['accuracy']:.2f}", file=sys.stderr)
    folder.save_config()
    shutil.rmtree(checkpoints, ignore_errors=True)


def _starting_gate(start: ModelFolder | None, settings: NliSettings) -> dict[str, Any]:
    """A gate that was fitted to another classifier says nothing of this one."""
    gate = dict(start.config["gate"]) if start and not settings.classifier.epochs else asdict(Gate())
    return gate | ({"match_odds": settings.match_odds} if settings.match_odds else {})


def digest(examples: Sequence[NliExample]) -> str:
    return hashlib.sha256(json.dumps([each.to_json() for each in examples], default=str).encode()).hexdigest()


def _supervised_rows(examples: Sequence[NliExample], language: Language, *, report: bool) -> list[Supervised]:
    supervision = supervise(examples, language)
    if report:
        print(
            "rows: " + ", ".join(f"{count:,} {kind}" for kind, count in supervision.sources.items()),
            file=sys.stderr,
        )
        for line in supervision.mismatches[:_MISMATCHES_SHOWN]:
            print(f"left out of the decoder's training, {line}", file=sys.stderr)
    return supervision.rows


def _vocabulary(
    rows: Sequence[Supervised], language: Language, start: ModelFolder | None
) -> tuple[tuple[Signature, ...], bool]:
    """The signatures that the decoder will have seen in use, and whether it will have seen quoted text."""
    programs = {program for row in rows for program in (row.e_program, row.c_program)}
    nodes = [node for program in programs for node in walk(parse(program))]
    names = {node.name for node in nodes if isinstance(node, Call)}
    quotes = any(isinstance(node, Literal) and isinstance(node.value, str) for node in nodes)
    if start:
        names |= {signature.name for signature in start.signatures(language)}
        quotes = quotes or start.config["quotes"]
    return tuple(signature for signature in language.signatures if signature.name in names), quotes


def _pairs(classifier: Classifier, examples: Sequence[NliExample]) -> list[LabelledPair]:
    pairs = []
    for number, example in enumerate(examples, 1):
        pair = LabelledPair(example.premise, example.hypothesis, example.label)
        if classifier.fits(pair):
            pairs.append(pair)
        else:
            print(
                f"left out of the classifier's training, row {example.id or number}: too long",
                file=sys.stderr,
            )
    return pairs


def _lessons(decoder: ProgramDecoder, rows: Sequence[Supervised], settings: NliSettings) -> list[Lesson]:
    rng = random.Random(settings.seed)
    lessons = []
    for row in rows:
        # Negating the E-program is soon learned, so a share of those C-programs can be spared.
        is_spared = row.c_is_negation and rng.random() >= settings.decoder.c_program_share
        try:
            lessons.append(
                decoder.lesson(row.prepared, [row.e_program, *([] if is_spared else [row.c_program])])
            )
        except InputError as error:
            print(f"left out of the decoder's training: {error}", file=sys.stderr)
    return lessons
