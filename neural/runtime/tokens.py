"""From a Hugging Face tokenizer to the core's token masks, and from allowed tokens to probabilities."""

import json
import re
from array import array
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import torch
from transformers.convert_slow_tokenizer import bytes_to_unicode

from nspdsl.decoding import Cursor, TokenMasks, Vocabulary
from nspdsl.errors import InputError

_MASKS: WeakKeyDictionary[Any, TokenMasks] = WeakKeyDictionary()
_OPENINGS: WeakKeyDictionary[Any, int | None] = WeakKeyDictionary()


def masks_for(tokenizer: Any) -> TokenMasks:
    """The masks over a tokenizer's vocabulary, kept for as long as the tokenizer lives."""
    if tokenizer not in _MASKS:
        _MASKS[tokenizer] = TokenMasks(Vocabulary(spellings_of(tokenizer)))
    return _MASKS[tokenizer]


def spellings_of(tokenizer: Any) -> dict[int, bytes]:
    """The bytes that each ordinary token writes."""
    spell, added = _speller(tokenizer), {*tokenizer.all_special_ids, *tokenizer.added_tokens_decoder}
    return {id_: spell(token) for token, id_ in tokenizer.get_vocab().items() if id_ not in added}


def opening_token(tokenizer: Any) -> int | None:
    """The token with which this tokenizer's labels begin, as BART's do with `<s>`."""
    if tokenizer not in _OPENINGS:
        wrapped = tokenizer("").input_ids
        is_opened = wrapped == [tokenizer.bos_token_id, tokenizer.eos_token_id]
        _OPENINGS[tokenizer] = int(wrapped[0]) if is_opened else None
    return _OPENINGS[tokenizer]


def allowed_ids(cursor: Cursor | None, end_tokens: Sequence[int]) -> torch.Tensor:
    """What may follow. A finished or dead prefix may only end, so that no row is left without a token."""
    ids = cursor.allowed() if cursor else array("q")
    if not ids or (cursor and cursor.can_end):
        ids.extend(end_tokens)
    return torch.frombuffer(ids, dtype=torch.int64)


def as_mask(allowed: Sequence[torch.Tensor], width: int) -> torch.Tensor:
    """One row for each list of allowed columns."""
    mask = torch.zeros(len(allowed), width, dtype=torch.bool)
    for row, columns in zip(mask, allowed, strict=True):
        row[columns] = True
    return mask


def restricted_log_softmax(logits: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    return logits.float().masked_fill(~mask.to(logits.device), -torch.inf).log_softmax(-1)


def _speller(tokenizer: Any) -> Callable[[str], bytes]:
    decoder = getattr(getattr(tokenizer, "backend_tokenizer", None), "decoder", None)
    description = json.dumps(json.loads(decoder.__getstate__()), ensure_ascii=False) if decoder else ""
    if "ByteLevel" in description:
        byte_of = {ord(character): byte for byte, character in bytes_to_unicode().items()}
        return lambda token: token.translate(byte_of).encode("latin-1")
    if "▁" in description:
        return _sentencepiece_bytes
    raise InputError(
        f"{type(tokenizer).__name__} can't be constrained: it is neither byte-level nor SentencePiece"
    )


def _sentencepiece_bytes(token: str) -> bytes:
    raw = re.fullmatch(r"<0x([0-9A-F]{2})>", token)
    return bytes.fromhex(raw[1]) if raw else token.replace("▁", " ").encode()
