"""Training settings, and the TOML or JSON config files that change them."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, StrictBool, TypeAdapter, ValidationError

from nspdsl.errors import InputError

_Settings = TypeVar("_Settings")

GATE_INPUTS = ("text", "answers", "types")
_GATE_INPUT = f"(?:{'|'.join(GATE_INPUTS)})"

_Count = Annotated[int, Field(strict=True, ge=0)]
_Size = Annotated[int, Field(strict=True, gt=0)]
_Amount = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]
_Rate = Annotated[_Amount, Field(gt=0)]
_Share = Annotated[_Amount, Field(le=1)]


@dataclass(frozen=True)
class PartSettings:
    """How one model is adapted and trained. The batch size is the total over all processes."""

    base_model: str
    rank: _Size = 16
    frozen_layers: _Count = 0
    epochs: _Amount = 3.0
    batch_size: _Size = 16
    learning_rate: _Rate = 1e-3
    warmup: _Share = 0.05
    weight_decay: _Amount = 0.01
    optimizer: Literal["muon", "adamw"] = "muon"
    all_weights: StrictBool = False
    revision: str = ""


@dataclass(frozen=True)
class DecoderSettings(PartSettings):
    base_model: str = "facebook/bart-base"
    epochs: _Amount = 8.0
    dropout: _Share = 0.0
    max_program_tokens: _Size = 64
    beams: _Size = 5
    training_tokens: _Size = 768
    embedder: str = ""
    embedder_revision: str = ""


@dataclass(frozen=True)
class ClassifierSettings(PartSettings):
    base_model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    rank: _Size = 8
    epochs: _Amount = 0.0
    learning_rate: _Rate = 5e-4


@dataclass(frozen=True)
class LoopSettings:
    seed: _Count = 0
    mixed_precision: Literal["auto", "no", "bf16", "fp16", "int8"] = "auto"
    checkpoint_seconds: _Amount = 120.0
    workers: _Count = 0


@dataclass(frozen=True)
class NliSettings(LoopSettings):
    answerer: str = ""
    decoder: DecoderSettings = DecoderSettings()
    classifier: ClassifierSettings = ClassifierSettings()


@dataclass(frozen=True)
class PredictorSettings(PartSettings):
    base_model: str = "deepset/tinyroberta-squad2"
    number_share: _Share = 1.0
    training_tokens: _Size = 512
    signs: StrictBool = False


@dataclass(frozen=True)
class GateSettings:
    inputs: Annotated[str, Field(pattern=rf"^{_GATE_INPUT}(?:\+{_GATE_INPUT})*$")] = "answers"
    held_out: _Share = 0.15
    steps: _Count = 300


@dataclass(frozen=True)
class QaSettings(LoopSettings):
    verifier: str = ""
    candidates: _Size = 3
    decoder: DecoderSettings = DecoderSettings(epochs=4.0, batch_size=32)
    predictors: PredictorSettings = PredictorSettings()
    gate: GateSettings = GateSettings()


@dataclass(frozen=True)
class RuleClassifierSettings(PartSettings):
    base_model: str = "FacebookAI/roberta-base"
    epochs: _Amount = 0.5
    batch_size: _Size = 8
    learning_rate: _Rate = 4e-4
    dropout: _Share = 0.0
    shared_context: StrictBool = True
    clause_weight: _Amount = 0.0


@dataclass(frozen=True)
class RulesSettings(LoopSettings):
    rounds: _Size = 6
    patience: _Size = 2
    curriculum: _Amount = 0.25
    rules: StrictBool = True
    held_out: _Share = 0.05
    keep_rounds: StrictBool = False
    classifier: RuleClassifierSettings = RuleClassifierSettings()
    excerpts: _Count = 0


def read_config(path: str | Path) -> dict[str, Any]:
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        config = json.loads(text) if Path(path).suffix.lower() == ".json" else tomllib.loads(text)
    except (OSError, ValueError) as error:
        raise InputError(f"can't read the config {path}: {error}") from error
    if not isinstance(config, dict):
        raise InputError(f"the config {path} must hold settings by name")
    return config


def updated(settings: _Settings, changes: Mapping[str, Any]) -> _Settings:
    """The settings with the changes made. Raises InputError for an unknown name or an unfit value."""
    assert is_dataclass(settings) and not isinstance(settings, type)
    try:
        return TypeAdapter(type(settings)).validate_python(_merged(asdict(settings), changes))
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"]))
        raise InputError(f"the setting {name} is {fault['input']!r}: {fault['msg'].lower()}") from None


def _merged(current: dict[str, Any], changes: Mapping[str, Any], section: str = "") -> dict[str, Any]:
    for name, value in changes.items():
        if name not in current:
            raise InputError(f"unknown setting {section}{name}: the settings there are {', '.join(current)}")
        is_section = isinstance(current[name], dict) and isinstance(value, Mapping)
        current[name] = _merged(current[name], value, f"{section}{name}.") if is_section else value
    return current
