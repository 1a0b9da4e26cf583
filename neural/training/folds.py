"""Cross-validation: a verifier is trained for each fold, and scored on the pairs that it never saw."""

import statistics
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nspdsl.claims.verdict import Policy
from nspdsl.data.nli import NliExample
from nspdsl.data.splits import digest, split_folds
from nspdsl.errors import InputError
from nspdsl.evaluation.accuracy import lacks_contradictions
from nspdsl.evaluation.nli import CrossValidation, Evaluation
from nspdsl.printing import print_message
from nspdsl.settings import NliSettings, updated

from ..runtime.folder import CONFIG_NAME, ModelFolder
from ..runtime.precision import choose_precision
from ..runtime.pretrained import choose_device
from ..verifier import Verifier
from .accelerator import accelerating
from .nli import fit, nli_settings
from .runs import Config, pinned


def cross_validate(
    examples: Sequence[NliExample],
    folds: int,
    *,
    grouped: bool = False,
    max_folds: int | None = None,
    config: Config = None,
    model: str | Path | None = None,
    out: str | Path | None = None,
    device: str | None = None,
    expert: Policy | str = Policy.PROGRAMS_FIRST,
    precision: str = "auto",
) -> CrossValidation:
    """Every fold starts from the base model, or from `model`.

    With `out`, the folds' models are kept there, and an interrupted run goes on where it stopped.
    """
    if expert == Policy.DEVELOPMENT:
        raise InputError("a fold has no development rows to choose an expert by: compare the experts' scores")
    start = None if model is None else ModelFolder.open(model, "nli")
    history = start.config["training"] if start else []
    if digest(examples) in [run["digest"] for run in history]:
        raise InputError(f"{model} was trained on these rows, so no fold would be held out from it")
    settings = nli_settings(config, start)
    with accelerating(settings, device) as accelerator:
        if accelerator.num_processes > 1:
            raise InputError("cross-validation runs in one process: start it without accelerate launch")
    choose_precision(precision, choose_device(device))
    settings = pinned(settings)
    if start:
        print_message(f"Every fold starts from {model}: the scores hold only if it never saw these rows.")
    two_way = lacks_contradictions([example.label for example in examples])
    splits = islice(split_folds(examples, folds, grouped=grouped, seed=settings.seed), max_folds)
    scores, predictions, errors = [], [], []
    with TemporaryDirectory() as scratch:
        for number, (training, test) in enumerate(splits, 1):
            print_message(
                f"fold {number} of {folds}: {len(training):,} rows to train on, {len(test):,} to test"
            )
            path = Path(out or scratch) / f"fold-{number}"
            if not (path / CONFIG_NAME).exists():
                fit(training, path, settings, record={"fold": number}, start=start, device=device)
            folder = ModelFolder.open(path, "nli")
            *earlier, last = folder.config["training"]
            used = pinned(updated(NliSettings(), last["settings"]))
            if (earlier, last["digest"], used) != (history, digest(training), settings):
                raise InputError(f"{path} is from a run with other data or settings: choose another --out")
            verifier = Verifier(folder, device, None, precision, expert)
            evaluation = Evaluation(verifier, test, two_way)
            scores.append(evaluation.scores())
            errors += evaluation.errors()
            predictions += [{**row, "fold": number} for row in evaluation.predictions()]
    summary: dict[str, Any] = {
        "count": len(predictions),
        "split": "grouped" if grouped else "random",
        "two_way": two_way,
    }
    for name in "accuracy", "programs_only", "classifier_only":
        values = [fold[name] for fold in scores]
        summary[name] = round(statistics.mean(values), 2)
        summary[f"{name}_stdev"] = round(statistics.stdev(values), 2) if len(values) > 1 else None
    result = CrossValidation((summary | {"folds": scores}, predictions))
    result.errors = errors
    return result
