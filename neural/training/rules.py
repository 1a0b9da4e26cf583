"""Training a classifier of rule claims, in rounds: shallow claims first, until held-out ones stop gaining."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from nspdsl.data.fields import Source
from nspdsl.data.rules import read_rule_examples
from nspdsl.data.splits import rows_held_out
from nspdsl.errors import InputError
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.excerpts import excerpts
from nspdsl.rules.scoring import completed
from nspdsl.rules.steps import extended
from nspdsl.settings import RulesSettings

from ..models.rule_classifier import RuleClassifier, RuleInput
from ..runtime.folder import ModelFolder
from ..runtime.process import set_seed
from .accelerator import accelerating
from .runs import Config, Run, pinned, record_of, settings_from

# Each opening round's greatest depth, and whether it has negated claims. With those, finding a claim's words
# in the context says nothing about its label, so a model that starts on them is slow to look.
_CURRICULUM = (0, False), (0, True), (1, True)


def train_rules(
    files: Sequence[Source],
    out: str | Path,
    *,
    config: Config = None,
    dev: Source | None = None,
    model: str | Path | None = None,
    device: str | None = None,
) -> None:
    """Train a classifier into the folder `out`, afresh or from `model`. `config` is a file or a mapping.

    It keeps the round that does best on `dev`, or else on a share of the first file's contexts.
    """
    start = None if model is None else ModelFolder.open(model, "rules")
    settings = settings_from(RulesSettings(), config, start)
    read = [read_rule_examples(path) for path in files]
    held_out, _ = completed(
        read_rule_examples(dev)
        if dev
        else rows_held_out(read[0], lambda each: each.context, settings.held_out)
    )
    unseen = {example.context for example in held_out}
    examples, proved = completed([each for rows in read for each in rows if each.context not in unseen])
    if not examples:
        raise InputError("every context to train on is also in --dev, which the model must not see")
    provable = [each for each, label in zip(examples, proved, strict=True) if label is not None]
    if settings.rules:
        steps = extended(provable)
        examples += [
            RuleExample(s["context"], s["claim"], s["label"], depth=0) for s in steps if s["kind"] == "rule"
        ]
    settings, record = pinned(settings), record_of("rules", files, out, config, dev, model)
    with accelerating(settings, device) as accelerator:
        run = Run(Path(out), settings, examples, record, start, accelerator)
        _train(run, settings, examples, provable, held_out)


def _train(
    run: Run,
    settings: RulesSettings,
    examples: Sequence[RuleExample],
    provable: Sequence[RuleExample],
    held_out: Sequence[RuleExample],
) -> None:
    run.say(f"rows: {len(examples):,} to train on, {len(held_out):,} held out")
    set_seed(settings.seed)
    classifier = RuleClassifier(settings.classifier)
    # A pair that is too long is refused now, and not after an hour.
    _, every_row = _rows(classifier, held_out), _rows(classifier, examples)
    seen = settings.curriculum * settings.classifier.epochs * len(every_row)
    shallow = [_shallow_rows(classifier, examples, *stage) for stage in _CURRICULUM if settings.curriculum]
    opening = [(rows, seen / max(len(rows), 1)) for rows in shallow]
    if settings.excerpts:
        opening.append((_rows(classifier, list(excerpts(provable, settings.excerpts, settings.seed))), 1.0))
    scores: list[float] = []
    best = {}
    for number in range(1, len(opening) + settings.rounds + 1):
        is_opening = number <= len(opening)
        rows, epochs = opening[number - 1] if is_opening else (every_row, settings.classifier.epochs)
        part = replace(settings.classifier, epochs=epochs)
        run.train("classifier", classifier, rows, settings=part, round_number=number)
        scores.append(_accuracy(classifier, held_out))
        run.say(f"round {number}: " + (f"{scores[-1]:.2f}% of the held-out claims" if held_out else "done"))
        if settings.keep_rounds and run.accelerator.is_main_process:
            run.write("rules", (), False, {}, run.out / f"round-{number}").save_config()
        full = scores[len(opening) :]
        if is_opening or not held_out or scores[-1] > max(full[:-1], default=-1):
            best = {name: weight.clone() for name, weight in run.parts["classifier"].items()}
        elif len(full) - 1 - full.index(max(full)) >= settings.patience:
            break
    if run.accelerator.is_main_process:
        run.parts["classifier"] = best
        folder = run.write("rules", (), False, {})
        if held_out:
            accuracy = max(scores[len(opening) :])
            folder.config["development"] = {"count": len(held_out), "accuracy": accuracy, "by_round": scores}
        run.finish(folder)


def _rows(classifier: RuleClassifier, examples: Sequence[RuleExample]) -> list[RuleInput]:
    by_context = defaultdict(list)
    for example in examples:
        by_context[example.context].append(example)
    return [
        row
        for context, own in by_context.items()
        for row in classifier.rows(context, [each.claim for each in own], [bool(each.label) for each in own])
    ]


def _shallow_rows(
    classifier: RuleClassifier, examples: Sequence[RuleExample], depth: int, negated: bool
) -> list[RuleInput]:
    """The shortest third of the rows with claims up to the depth. A model first learns to look a fact up."""
    shallow = [each for each in examples if each.depth is not None and each.depth <= depth]
    rows = _rows(classifier, [each for each in shallow if negated or "not" not in each.claim.split()])
    return sorted(rows, key=len)[: (len(rows) + 2) // 3]


def _accuracy(classifier: RuleClassifier, examples: Sequence[RuleExample]) -> float:
    beliefs = classifier.beliefs([(each.context, each.claim) for each in examples])
    right = [(belief > 0.5) == each.label for belief, each in zip(beliefs, examples, strict=True)]
    return round(100 * fmean(right or [0]), 2)
