"""Refuses a base model that our own passes over its layers would run wrongly."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

from nspdsl.errors import InputError

from .hub import first_line
from .packing import Decoding, encode, word_logits

# Tests hold these to our passes, so a model that is only to predict is spared the check.
KNOWN_TO_AGREE = "bart", "bert", "roberta"

# Relative. Rounding in fp32 stays under a tenth of it.
_TOLERANCE = 1e-4


@contextmanager
def refusing(name: str, role: str) -> Iterator[None]:
    """Turns the failure of a model that isn't built as ours expect into one line."""
    try:
        yield
    except InputError:
        raise
    except (AssertionError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{name} can't be the base model of {role}: {first_line(error)}") from error


@contextmanager
def exactly() -> Iterator[None]:
    """In full fp32, whatever precision the caller has chosen for products."""
    products: Any = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    with ExitStack() as undo, torch.no_grad(), torch.autocast("cpu", enabled=False):
        undo.callback(setattr, products, "fp32_precision", products.fp32_precision)
        products.fp32_precision = "ieee"
        yield


def require_agreement(ours: torch.Tensor, own: torch.Tensor) -> None:
    """Raises ValueError, for `refusing` to name the model."""
    if ours.shape != own.shape or not (ours - own).norm() <= _TOLERANCE * own.norm():
        raise ValueError("nspdsl's pass over its layers doesn't give what its own pass gives")


def check_spelling(tokenize: Callable[[str], list[int]], spellings: Mapping[int, bytes], size: int) -> None:
    """That the text between a program's symbols is tokenized as it is, in ids below `size`."""
    for piece in "NULL", "diff(", ",", ")<=", ",100))", "\n":
        if b"".join(spellings.get(token, b"") for token in tokenize(piece)) != piece.encode():
            raise ValueError(f"its tokenizer changes {piece!r}, and must be byte-level and add no blank")
    if max(spellings) >= size:
        raise ValueError("its tokenizer has more tokens than it has")


def check_packing(model: Any, read: list[int], written: list[int]) -> None:
    """That an encoder-decoder's logits are its own when its input is packed behind another."""
    decoder, ids = model.get_decoder(), torch.tensor(written)
    with exactly():
        memory = encode(model.get_encoder(), [((), read[:3]), ((), read)])
        sees = torch.ones(len(ids), len(ids), dtype=torch.bool).tril()
        hidden = Decoding(decoder, memory).feed(decoder.embed_tokens(ids), sees, [1] * len(ids))
        own = model(torch.tensor([read]), decoder_input_ids=ids[None], use_cache=False)
        require_agreement(memory.states[memory.rows[1, : len(read)]], own.encoder_last_hidden_state[0])
        require_agreement(word_logits(model, hidden, ids), own.logits[0][:, ids])
