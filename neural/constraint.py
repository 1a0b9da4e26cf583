"""The decoding constraint as a transformers logits processor, and as a training loss."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch
from transformers import LogitsProcessor

from nspdsl.decoding import Cursor, Scope
from nspdsl.errors import InputError
from nspdsl.language import Language
from nspdsl.tagging import Prepared
from nspdsl.values import Type

from .runtime.tokens import allowed_ids, as_mask, masks_for, opening_token, restricted_log_softmax

IGNORED_LABEL = -100

_Key = tuple[int, tuple[int, ...]]


class ProgramConstraint(LogitsProcessor):
    """Lets `generate` write only well-typed programs over each row's own symbols and text.

    Give it one prepared input for each row of the batch, and the `max_new_tokens` that `generate` gets, which
    counts the end token. It works with greedy search, sampling and beams, and can serve several calls.
    """

    _length: int

    def __init__(
        self,
        tokenizer: Any,
        prepared: Prepared | Sequence[Prepared],
        max_new_tokens: int = 48,
        *,
        language: Language | None = None,
        result_type: Type | str | None = None,
        eos_token_id: int | Sequence[int] | None = None,
        allow_null: bool = True,
    ) -> None:
        inputs = [prepared] if isinstance(prepared, Prepared) else list(prepared)
        if not inputs or not all(isinstance(each, Prepared) for each in inputs):
            raise InputError(
                "ProgramConstraint needs one result of nspdsl.prepare() for each row of the batch"
            )
        ends = tokenizer.eos_token_id if eos_token_id is None else eos_token_id
        self._end_tokens = [ends] if isinstance(ends, int) else [int(id_) for id_ in ends or ()]
        if not self._end_tokens:
            raise InputError("the tokenizer has no end token: pass eos_token_id")
        self._opening = opening_token(tokenizer)
        masks = masks_for(tokenizer)
        scopes = [
            Scope.of(each, language=language, result_type=result_type, allow_null=allow_null)
            for each in inputs
        ]
        self._starts = [masks.start(scope, max_new_tokens - 1) for scope in scopes]
        shortest = self._starts if self._opening is None else [start.skip() for start in self._starts]
        if not all(start.can_close for start in shortest):
            raise InputError(
                f"no program fits in max_new_tokens={max_new_tokens}, start and end tokens included"
            )
        self._begin([], None)

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> Any:
        rows = input_ids.tolist()
        keys = self._keys(rows, self._copies(len(rows)))
        allowed = [self._allowed(self._cursor(key), first=not key[1]) for key in keys]
        width = scores.shape[-1]
        places = (
            allowed[0]
            if len(rows) == 1
            else torch.cat([ids + row * width for row, ids in enumerate(allowed)])
        )
        places = places.to(scores.device)
        # Not `take` and `put_`: MPS lacks them, and deterministic mode refuses the second.
        kept = scores.flatten().index_select(0, places)
        if kept.min().item() == -torch.inf:
            # Another processor, such as a ban on repeated n-grams, may have ruled out every allowed token.
            rows_kept = torch.split(kept, [len(ids) for ids in allowed])
            kept = torch.cat([each.masked_fill(each.isneginf().all(), 0.0) for each in rows_kept])
        return scores.new_full([scores.numel()], -torch.inf).index_copy_(0, places, kept).view_as(scores)

    def mask(self, labels: torch.Tensor, vocabulary_size: int) -> torch.Tensor:
        """For each position of `labels`, which tokens were allowed there: (batch, length, vocabulary_size).

        Positions labelled -100, and those after the end token, allow everything.
        """
        return self._mask(labels, vocabulary_size)[0]

    def loss(self, logits: torch.Tensor, labels: torch.Tensor, reduction: str = "mean") -> torch.Tensor:
        """Cross-entropy normalised over the allowed tokens, where `logits[b, t]` predicts `labels[b, t]`.

        `reduction` is "mean" over the programs' tokens, "sum", or "none" for (batch, length).
        """
        if reduction not in {"mean", "sum", "none"}:
            raise InputError(f"unknown reduction {reduction!r}: it is mean, sum or none")
        mask, counted = self._mask(labels, logits.shape[-1])
        targets = labels.masked_fill(~counted, IGNORED_LABEL).to(logits.device)
        # Flat, since CUDA's loss over more dimensions isn't deterministic.
        log_probs = restricted_log_softmax(logits, mask).flatten(0, 1)
        loss = torch.nn.functional.nll_loss(log_probs, targets.flatten(), reduction=reduction)
        return loss.view_as(targets) if reduction == "none" else loss

    def _mask(self, labels: torch.Tensor, vocabulary_size: int) -> tuple[torch.Tensor, torch.Tensor]:
        mask = torch.ones(*labels.shape, vocabulary_size, dtype=torch.bool)
        counted = torch.zeros(labels.shape, dtype=torch.bool)
        copies = self._copies(len(labels))
        for index, row in enumerate(labels.tolist()):
            cursor: Cursor | None = self._starts[index // copies]
            labelled = [(position, token) for position, token in enumerate(row) if token != IGNORED_LABEL]
            for count, (position, token) in enumerate(labelled):
                mask[index, position] = as_mask([self._allowed(cursor, first=count == 0)], vocabulary_size)[0]
                if not mask[index, position, token]:
                    raise InputError(f"the constraint doesn't allow token {position} of label row {index}")
                counted[index, position] = True
                if token in self._end_tokens:
                    break
                cursor = self._advance(cursor, token, first=count == 0)
        return mask.to(labels.device), counted.to(labels.device)

    def _copies(self, rows: int) -> int:
        copies, rest = divmod(rows, len(self._starts))
        if rest or not copies:
            raise InputError(
                f"the batch has {rows} rows, but the constraint was given {len(self._starts)} inputs"
            )
        return copies

    def _keys(self, rows: list[list[int]], copies: int) -> list[_Key]:
        """Beams are reordered without notice, so a row is known only by its example and its prefix."""
        length = len(self._prompts[0]) if self._prompts else 0
        keys = [(index // copies, tuple(row[length:])) for index, row in enumerate(rows)]
        same_prompts = [row[:length] for row in rows[::copies]] == self._prompts
        call = _running_generate()
        # Within one `generate`, a guess may be taken back. A caller's own loop goes a token at a time.
        same_call = call is self._call and (call is not None or len(rows[0]) == self._length + 1)
        self._length = len(rows[0])
        if (
            same_call
            and same_prompts
            and all(prefix and (example, prefix[:-1]) in self._cursors for example, prefix in keys)
        ):
            return keys
        self._begin(rows[::copies], call)
        return [(example, ()) for example, _ in keys]

    def _begin(self, prompts: list[list[int]], call: object) -> None:
        self._prompts, self._call, self._length = prompts, call, len(prompts[0]) if prompts else 0
        self._cursors: dict[_Key, Cursor | None] = {
            (example, ()): start for example, start in enumerate(self._starts)
        }

    def _cursor(self, key: _Key) -> Cursor | None:
        if key not in self._cursors:
            example, prefix = key
            parent = self._cursors[example, prefix[:-1]]
            self._cursors[key] = self._advance(parent, prefix[-1], first=len(prefix) == 1)
        return self._cursors[key]

    def _advance(self, cursor: Cursor | None, token: int, *, first: bool) -> Cursor | None:
        if cursor is None or token in self._end_tokens:
            return None
        return cursor.skip() if first and token == self._opening else cursor.advance(token)

    def _allowed(self, cursor: Cursor | None, *, first: bool) -> torch.Tensor:
        ids = allowed_ids(cursor, self._end_tokens)
        return torch.cat([ids, torch.tensor([self._opening])]) if first and self._opening is not None else ids


def _running_generate() -> object:
    """What stands for the outermost call of `generate` under way: its own copy of the settings, or None.

    A processor isn't told when a call begins, and the rows can't tell it: a new prompt may be an earlier one
    with any part of its answer.
    """
    frame, outermost = inspect.currentframe(), None
    while frame := frame and frame.f_back:
        if frame.f_code.co_qualname == "GenerationMixin.generate":
            outermost = frame
    return outermost.f_locals.get("generation_config") if outermost else None
