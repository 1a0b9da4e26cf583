"""The layers with which a decoder points at tags."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import layer_norm, pad

from .features import PointerFeatures
from .matcher import Matcher
from .similarity import similarities
from .stacks import History, Pointing, Reading, Stack
from .table_matcher import TableEncoding, TableMatcher

_WIDTH = 128
_MOST_TEXTS = 2
# Brings a new layer's output down to the length of a word's embedding, which the position is added to.
_FEED_SCALE = 0.1


@dataclass(frozen=True, slots=True)
class _StackTargets:
    """The tags as keys to point at and as the decoder's next inputs, and the questions' words."""

    keys: torch.Tensor
    inputs: torch.Tensor
    words: torch.Tensor | None = None
    features: PointerFeatures | None = None
    table: TableEncoding | None = None


class Targets:
    """A batch's tags. `nulls` has what adds to each input's logit of NULL, if anything does."""

    def __init__(self, stacks: Sequence[Stack], by_stack: Sequence[_StackTargets]) -> None:
        self.by_stack, self.most = by_stack, max(each.keys.shape[1] for each in by_stack)
        # An input's rows are what adds to the decoder's first input, and then its tags. Row 0 adds nothing.
        self._starts, rows, done = dict[int, int](), [], 1
        for stack, each in zip(stacks, by_stack, strict=True):
            own = pad(each.inputs, (0, 0, 1, 0))
            if each.table:
                own[:, 0] = _FEED_SCALE * each.table.summary
            self._starts |= {owner: done + at * own.shape[1] for at, owner in enumerate(stack.owners)}
            rows.append(own.flatten(0, 1))
            done += len(rows[-1])
        self.inputs = pad(torch.cat(rows), (0, 0, 1, 0))
        nulls = [each.table.null for each in by_stack if each.table]
        order = torch.tensor([owner for stack in stacks for owner in stack.owners]).argsort()
        self.nulls = torch.cat(nulls)[order] if nulls else None

    def fed(self, words: torch.Tensor, tags: Sequence[tuple[int, int | None]]) -> torch.Tensor:
        """Each of the `words` with its owner and its tag, which is -1 for the first input, or else None."""
        rows = [
            (0 if tag is None else self._starts[owner] + 1 + tag, tag in (None, -1)) for owner, tag in tags
        ]
        places, is_word = torch.tensor(rows, device=words.device).unbind(1)
        return words * is_word[:, None] + self.inputs[places]


class Pointer(torch.nn.Module):
    """A tag is the mean of its tokens' encodings. From it come its score, and the decoder's next input."""

    def __init__(self, width: int, features_version: int | None, embedding: int = 0) -> None:
        """Without a version of the features, it has only the encodings to go by."""
        super().__init__()
        self.texts = torch.nn.Embedding(_MOST_TEXTS, width)
        self.key = torch.nn.Linear(width, _WIDTH)
        self.query = torch.nn.Linear(width, _WIDTH)
        self.feed = torch.nn.Sequential(torch.nn.Linear(width, _WIDTH), torch.nn.Linear(_WIDTH, width))
        torch.nn.init.normal_(self.texts.weight, std=0.3)
        self.matcher = Matcher(width) if features_version else None
        self.tables = TableMatcher(width, embedding) if features_version and features_version > 1 else None

    def targets(
        self, states: torch.Tensor, rows: torch.Tensor, stacks: Sequence[Stack], vectors: torch.Tensor | None
    ) -> Targets:
        """`rows` has the place among the `states` of each input's tokens. `vectors` are an embedder's."""
        return Targets(stacks, [self._read(states, rows[owners], each, vectors) for owners, each in stacks])

    def _read(
        self, states: torch.Tensor, rows: torch.Tensor, reading: Reading, vectors: torch.Tensor | None
    ) -> _StackTargets:
        def at(places: torch.Tensor) -> torch.Tensor:
            return torch.unflatten(states.index_select(0, places.flatten()), 0, places.shape)

        starts, ends, texts = reading.places.unbind(2)
        tokens = torch.arange(rows.shape[1], device=rows.device)
        shares = ((starts[..., None] <= tokens) & (tokens < ends[..., None])) / (ends - starts).clamp(min=1)[
            ..., None
        ]
        tags = _normal(shares.to(states) @ at(rows)) + self.texts(texts)
        if self.matcher is None or reading.features is None:
            return _StackTargets(self.key(tags), _FEED_SCALE * self.feed(tags))
        tags = tags + self.matcher.traits(reading.features.by_tag)
        question, table = _normal(at(rows.gather(1, reading.question))), None
        if self.tables and reading.table:
            passage = _normal(at(rows.gather(1, reading.passage)))
            found = (
                similarities(reading.phrases, vectors) if reading.phrases and vectors is not None else None
            )
            table = self.tables.read(
                reading.table, reading.features, passage, question, reading.is_word, found
            )
            tags = tags + table.tags
        return _StackTargets(
            self.key(tags),
            _FEED_SCALE * self.feed(tags),
            self.matcher.word(question),
            reading.features,
            table,
        )

    def scores(self, hidden: torch.Tensor, targets: Targets, pointings: Sequence[Pointing]) -> torch.Tensor:
        """For each step, the logit of each tag. Those past its input's last tag mean nothing."""
        scores = hidden.new_zeros(len(hidden), targets.most, dtype=torch.float)
        for stack, steps, slots, history in pointings:
            size = history.used.shape[:2]
            padded = hidden.new_zeros(size.numel(), hidden.shape[1]).index_copy(0, slots, hidden[steps])
            own = self._scores(torch.unflatten(_normal(padded), 0, size), targets.by_stack[stack], history)
            scores[steps, : own.shape[2]] = own.flatten(0, 1)[slots].float()
        return scores

    def _scores(self, hidden: torch.Tensor, targets: _StackTargets, history: History) -> torch.Tensor:
        scores: torch.Tensor = self.query(hidden) @ targets.keys.mT / _WIDTH**0.5
        if self.matcher is None or targets.words is None or targets.features is None:
            return scores
        scores = scores + self.matcher.scores(hidden, targets.words, targets.features, history)
        if self.tables and targets.table:
            scores = scores + self.tables.scores(hidden, targets.table, targets.features, history)
        return scores


def _normal(states: torch.Tensor) -> torch.Tensor:
    return layer_norm(states, states.shape[-1:])
