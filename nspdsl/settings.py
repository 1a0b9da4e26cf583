"""Training settings, and the TOML or JSON config files that change them."""

from __future__ import annotations

import json
import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from nspdsl.errors import InputError

_Settings = TypeVar("_Settings")

_POSITIVE = {
    "rank",
    "beams",
    "batch_size",
    "learning_rate",
    "max_program_tokens",
    "candidates",
    "training_tokens",
    "rounds",
    "patience",
}
_SHARES = {"dropout", "warmup", "c_program_share", "number_share", "held_out"}
GATE_INPUTS = ("text", "answers", "types")
_CHOICES = {"mixed_precision": ("auto", "no", "bf16", "fp16"), "optimizer": ("muon", "adamw")}


@dataclass(frozen=True)
class PartSettings:
    """How one model is adapted and trained. The batch size is the total over all processes."""

    base_model: str
    rank: int = 16
    frozen_layers: int = 0
    epochs: float = 3.0
    batch_size: int = 16
    learning_rate: float = 1e-3
    warmup: float = 0.05
    weight_decay: float = 0.01
    optimizer: str = "muon"
    all_weights: bool = False


@dataclass(frozen=True)
class DecoderSettings(PartSettings):
    base_model: str = "facebook/bart-base"
    epochs: float = 8.0
    dropout: float = 0.0
    max_program_tokens: int = 64
    c_program_share: float = 1.0
    beams: int = 5


@dataclass(frozen=True)
class ClassifierSettings(PartSettings):
    base_model: str = "FacebookAI/roberta-large-mnli"
    rank: int = 8
    epochs: float = 0.0
    learning_rate: float = 5e-4


@dataclass(frozen=True)
class LoopSettings:
    seed: int = 0
    mixed_precision: str = "auto"
    checkpoint_seconds: float = 120.0


@dataclass(frozen=True)
class NliSettings(LoopSettings):
    match_odds: float = 0.0
    decoder: DecoderSettings = DecoderSettings()
    classifier: ClassifierSettings = ClassifierSettings()


@dataclass(frozen=True)
class PredictorSettings(PartSettings):
    base_model: str = "deepset/tinyroberta-squad2"
    number_share: float = 1.0
    training_tokens: int = 512


@dataclass(frozen=True)
class GateSettings:
    inputs: str = "answers"
    held_out: float = 0.15
    steps: int = 300


@dataclass(frozen=True)
class QaSettings(LoopSettings):
    verifier: str = ""
    candidates: int = 3
    decoder: DecoderSettings = DecoderSettings(epochs=4.0, batch_size=32)
    predictors: PredictorSettings = PredictorSettings()
    gate: GateSettings = GateSettings()


@dataclass(frozen=True)
class RuleClassifierSettings(PartSettings):
    base_model: str = "FacebookAI/roberta-base"
    epochs: float = 0.5
    batch_size: int = 8
    learning_rate: float = 4e-4
    dropout: float = 0.0
    shared_context: bool = True
    clause_weight: float = 0.0


@dataclass(frozen=True)
class RulesSettings(LoopSettings):
    rounds: int = 6
    patience: int = 2
    curriculum: float = 0.25
    rules: bool = True
    held_out: float = 0.05
    keep_rounds: bool = False
    classifier: RuleClassifierSettings = RuleClassifierSettings()
    excerpts: int = 0


def read_config(path: str | Path) -> dict[str, Any]:
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        config = json.loads(text) if Path(path).suffix.lower() == ".json" else tomllib.loads(text)
    except (OSError, ValueError) as error:
        raise InputError(f"can't read the config {path}: {error}") from error
    if not isinstance(config, dict):
        raise InputError(f"the config {path} must hold settings by name")
    return config


def updated(settings: _Settings, changes: Mapping[str, Any], section: str = "") -> _Settings:
    """The settings with the changes made. An unknown name or an unfit value is an error."""
    assert is_dataclass(settings) and not isinstance(settings, type)
    names = [field.name for field in fields(settings)]
    values = {}
    for name, value in changes.items():
        if name not in names:
            raise InputError(f"unknown setting {section}{name}: the settings there are {', '.join(names)}")
        current = getattr(settings, name)
        if is_dataclass(current) and isinstance(value, Mapping):
            values[name] = updated(current, value, f"{section}{name}.")
        elif expected := _fault(name, current, value):
            raise InputError(f"the setting {section}{name} must be {expected}, not {value!r}")
        else:
            values[name] = type(current)(value)
    return replace(settings, **values)


def _fault(name: str, current: object, value: Any) -> str | None:
    if is_dataclass(current):
        return "a table of settings"
    if name in _CHOICES:
        return None if value in _CHOICES[name] else f"one of {', '.join(_CHOICES[name])}"
    if isinstance(current, bool):
        return None if isinstance(value, bool) else "true or false"
    if name == "inputs":
        is_known = isinstance(value, str) and set(value.split("+")) <= set(GATE_INPUTS)
        return None if is_known else f"{', '.join(GATE_INPUTS)}, or several joined by +"
    if isinstance(current, str):
        return None if isinstance(value, str) else "text"
    if type(value) not in {int, type(current)} or not math.isfinite(value):
        return "a whole number" if isinstance(current, int) else "a number"
    if name in _SHARES:
        return None if 0 <= value <= 1 else "between 0 and 1"
    if name in _POSITIVE:
        return None if value > 0 else "above 0"
    return None if value >= 0 else "0 or more"
