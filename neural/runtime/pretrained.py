"""Loading base models, and choosing where and in what precision they run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig

from nspdsl.errors import InputError

from .hub import download_base_model, first_line, locate
from .process import quietly


class Pretrained:
    """A transformers model by its folder or its hub name. No code of its own is fetched or run.

    Each part comes without transformers' chatter, and with one line for a failure.
    """

    def __init__(self, name: str, revision: str = "") -> None:
        # Given a name and not a folder, transformers would ask the hub about it even when it is cached.
        self._name, self._folder = name, locate(name, revision)

    def config_dict(self) -> dict[str, Any]:
        with self._loading():
            return PreTrainedConfig.get_config_dict(self._folder)[0]

    def config(self, **changes: Any) -> Any:
        with self._loading():
            # A config may name kernels on the hub as its implementations.
            built_in = {"attn_implementation": None, "experts_implementation": None}
            return AutoConfig.from_pretrained(self._folder, trust_remote_code=False, **built_in, **changes)

    def tokenizer(self) -> Any:
        with self._loading():
            download_base_model(self._name, self._folder)
            tokenizer = AutoTokenizer.from_pretrained(self._folder, trust_remote_code=False)
            # Without its files, transformers makes a tokenizer that reads every text as empty.
            if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
                raise ValueError("it has no tokenizer")
            return tokenizer

    def model(
        self, auto_class: Any, config: Any, dtype: torch.dtype | str = torch.float32, **options: Any
    ) -> Any:
        with self._loading():
            download_base_model(self._name, self._folder)
            return auto_class.from_pretrained(
                self._folder,
                config=config,
                dtype=dtype,
                trust_remote_code=False,
                use_kernels=False,
                **options,
            )

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            with quietly():
                yield
        except InputError:
            raise
        # A damaged file raises whatever its reader does, which for `tokenizers` is a bare Exception.
        except Exception as error:
            cause = first_line(error)
            if "trust_remote_code" in str(error):
                cause = "it needs code of its own, which nspdsl never runs"
            raise InputError(f"can't load the base model {self._name}: {cause}") from error


def choose_device(name: str | torch.device | None) -> torch.device:
    """The device named, or else CUDA, MPS or the CPU, in that order."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name is None:
        return accelerator or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise InputError(f"unknown device {name!r}: try cpu, cuda, cuda:1 or mps") from error
    if device.type != "cpu" and (
        accelerator is None
        or device.type != accelerator.type
        or (device.index or 0) >= torch.accelerator.device_count()
    ):
        raise InputError(f"this machine has no {device} device that torch can use: try --device cpu")
    return device


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(features.get("avx512_bf16") or features.get("amx_bf16"))
