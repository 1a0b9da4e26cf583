"""What the training of every task has in common: the folder, the checkpoints and the record of the run."""

import json
import shlex
import shutil
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import torch
from accelerate import Accelerator

from nspdsl.data.atomic import check_writable
from nspdsl.data.fields import Source
from nspdsl.data.splits import digest
from nspdsl.errors import InputError
from nspdsl.language import Call, Language, Node, Signature, walk
from nspdsl.language.rewriting import quotes_in
from nspdsl.printing import print_message
from nspdsl.settings import DecoderSettings, LoopSettings, PartSettings, read_config, updated
from nspdsl.writers.shorthand import with_shorthand

from ..runtime.adapters import set_trained_weights, trained_weights
from ..runtime.folder import CONFIG_NAME, ModelFolder
from ..runtime.hub import commit_of
from .loop import train

Config: TypeAlias = Mapping[str, Any] | str | Path | None

_Settings = TypeVar("_Settings", bound=LoopSettings)
_FAULTS_SHOWN = 10
# At the rate that suits a fresh adapter, a trained one gets worse before it gets better.
_RATE_SHARE = 0.3
# Another model may be shipped with another size, so a config's own give way.
_ADAPTER_SIZE = "rank", "frozen_layers"
# A saved adapter fixes these. All else is up to the new run.
_SHAPE_SETTINGS = (
    "base_model",
    "revision",
    *_ADAPTER_SIZE,
    "all_weights",
    "shared_context",
    "embedder",
    "embedder_revision",
    "signs",
)


def settings_from(defaults: _Settings, config: Config, start: ModelFolder | None) -> _Settings:
    if start:
        saved = start.config["settings"]
        shapes = {
            part: {name: saved[part][name] for name in _SHAPE_SETTINGS if name in saved[part]}
            for part in start.config["base_models"]
        }
        slower = {
            name: {"learning_rate": _RATE_SHARE * part.learning_rate}
            for name, part in _parts(defaults).items()
            if name in start.config["parts"]
        }
        defaults = updated(updated(defaults, shapes), slower)
    changes = read_config(config) if isinstance(config, str | Path) else config or {}
    settings = updated(defaults, changes)
    for part in start.config["base_models"].keys() & start.config["parts"] if start else ():
        settings = updated(
            settings, {part: {name: vars(vars(defaults)[part])[name] for name in _ADAPTER_SIZE}}
        )
    # A revision means nothing for another base model.
    moved = [
        name
        for name, part in _parts(settings).items()
        if part.base_model != getattr(defaults, name).base_model
    ]
    return updated(settings, {name: {"revision": changes[name].get("revision", "")} for name in moved})


def over_the_base_of(donor: ModelFolder, settings: _Settings) -> _Settings:
    """A decoder that starts from another task's takes its size, and by default its revision and embedder."""
    theirs, ours = donor.config["settings"]["decoder"], vars(_parts(settings)["decoder"])
    names = [*_ADAPTER_SIZE, *([] if ours["embedder"] else ["embedder", "embedder_revision"])]
    names += ["revision"] if theirs["base_model"] == ours["base_model"] and not ours["revision"] else []
    return updated(settings, {"decoder": {name: theirs.get(name, "") for name in names}})


def pinned(settings: _Settings) -> _Settings:
    """With the commit of each base model on the hub as its revision."""
    commits = {}
    for name, part in _parts(settings).items():
        try:
            commits[name] = {"revision": commit_of(part.base_model, part.revision)}
            if isinstance(part, DecoderSettings) and part.embedder:
                commits[name]["embedder_revision"] = commit_of(part.embedder, part.embedder_revision)
        except InputError as error:
            # A part that isn't trained may never be loaded, so training needs no network for it.
            if part.epochs:
                raise
            print_message(f"the {name}'s revision isn't recorded: {error}")
    return updated(settings, commits)


def _parts(settings: LoopSettings) -> dict[str, PartSettings]:
    return {name: part for name, part in vars(settings).items() if isinstance(part, PartSettings)}


def record_of(
    task: str,
    files: Sequence[Source],
    out: str | Path,
    config: Config,
    dev: Source | None,
    model: str | Path | None,
) -> dict[str, Any]:
    options = {"--config": config if isinstance(config, str | Path) else None, "--dev": dev, "--model": model}
    # Names only: a model folder gets shared, and the paths of its maker's machine are no one else's business.
    flags = [part for flag, path in options.items() if path for part in (flag, Path(path).name)]
    names = [Path(path).name for path in files]
    return {
        "command": shlex.join(["nspdsl", "train", task, *names, "--out", Path(out).name, *flags]),
        "data": names,
    }


def vocabulary(
    programs: Iterable[Node], language: Language, start: ModelFolder | None
) -> tuple[tuple[Signature, ...], bool]:
    """The signatures that the decoder will have seen in use, and whether it will have seen quoted text."""
    programs = list(programs)
    names = {node.name for program in programs for node in walk(program) if isinstance(node, Call)}
    quotes = any(map(quotes_in, programs))
    if start:
        names |= {signature.name for signature in start.signatures(language)}
        quotes = quotes or start.config["quotes"]
    return tuple(
        signature for signature in with_shorthand(language).signatures if signature.name in names
    ), quotes


class Run:
    """One training command. Its parts train one after another, and each resumes from its own checkpoint."""

    def __init__(
        self,
        out: Path,
        settings: LoopSettings,
        examples: Sequence[Any],
        record: Mapping[str, Any],
        start: ModelFolder | None,
        accelerator: Accelerator,
    ) -> None:
        if (out / CONFIG_NAME).exists():
            raise InputError(f"{out} already holds a model: choose another --out, or delete it")
        check_writable(out / CONFIG_NAME)
        self.out, self.settings, self.start = out, settings, start
        self.accelerator = accelerator
        self.parts: dict[str, Mapping[str, torch.Tensor]] = {}
        self._history = start.config["training"] if start else []
        self._record = {
            **record,
            "rows": len(examples),
            "digest": digest(examples),
            "settings": asdict(settings),
        }
        self._checkpoints = out / "checkpoints"

    def say(self, message: str) -> None:
        if self.accelerator.is_main_process:
            print_message(message)

    def say_faults(self, faults: Sequence[str]) -> None:
        for fault in faults[:_FAULTS_SHOWN]:
            self.say(fault)
        if len(faults) > _FAULTS_SHOWN:
            self.say(f"and {len(faults) - _FAULTS_SHOWN:,} more like these")

    def train(
        self,
        part: str,
        model: Any,
        examples: Sequence[Any],
        groups: Sequence[Hashable] | None = None,
        *,
        settings: PartSettings | None = None,
        round_number: int = 0,
    ) -> None:
        """A part may train in numbered rounds, each from where the last ended and in an order of its own."""
        if self.start and part not in self.parts and (weights := self.start.weights(part)):
            set_trained_weights(model, weights)
        path = self._checkpoints / f"{part}{f', round {round_number}' if round_number else ''}.safetensors"
        loop = replace(self.settings, seed=self.settings.seed + round_number)
        fingerprint = json.dumps([self._history, self._record["digest"]])
        train(
            model,
            examples,
            settings or getattr(self.settings, part),
            loop,
            self.accelerator,
            path,
            fingerprint,
            groups,
        )
        self.parts[part] = trained_weights(model)

    def write(
        self,
        task: str,
        signatures: Sequence[Signature],
        quotes: bool,
        gate: Mapping[str, Any],
        out: Path | None = None,
    ) -> ModelFolder:
        """The folder with the weights so far. It has no config until `finish`."""
        config = {
            "task": task,
            "base_models": {name: part.base_model for name, part in _parts(self.settings).items()},
            "signatures": [str(signature) for signature in signatures],
            "quotes": quotes,
            "gate": gate,
            "settings": asdict(self.settings),
            "training": [*self._history, self._record],
        }
        return ModelFolder.write(out or self.out, config, self.parts)

    def finish(self, folder: ModelFolder) -> None:
        folder.save_config()
        shutil.rmtree(self._checkpoints, ignore_errors=True)
