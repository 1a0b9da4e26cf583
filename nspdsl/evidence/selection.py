"""Picks the sentences of a long premise that bear on a claim, or of a long passage on a question."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from nspdsl.evidence.pieces import Piece
from nspdsl.text.words import Span, content_words

# In tokens. The decoder is best on short inputs, so only sentences that match the claim may fill its limit.
WHOLE_PREMISE_TOKENS = 160
CONTEXT_TOKENS = 100

# As shares of the best sentence's score.
_MATCHING = 0.5
_AS_GOOD = 0.8
_NEIGHBOUR = 0.3
# A third of what the commonest word scores.
_FIGURES = 0.2


class Selector:
    def __init__(self, premise: str, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        self._fits = self._tokens(range(len(pieces))) <= WHOLE_PREMISE_TOKENS
        self._with_figures = [index for index, piece in enumerate(pieces) if piece.has_figures]
        self._few_figures = self._tokens(self._with_figures) <= WHOLE_PREMISE_TOKENS
        self._holders: dict[str, list[int]] = defaultdict(list)
        for index, piece in enumerate(() if self._fits else pieces):
            for word in set(content_words(premise[slice(*piece.span)])):
                self._holders[word].append(index)

    def select(self, claim: str, limit: int, context: str = "") -> tuple[tuple[Span, ...], bool]:
        """The evidence, and whether it has all the sentences with figures that match the claim best."""
        if self._fits:
            return self._joined(range(len(self._pieces))), True
        scores = self._scores(f"{claim} {context}") or dict.fromkeys(self._with_figures or [0], 1.0)
        best = max(scores.values())
        matching = [index for index, score in scores.items() if score >= _MATCHING * best]
        matching.sort(key=lambda index: (not self._pieces[index].has_figures, -scores[index]))
        chosen = {max(scores, key=scores.__getitem__)}
        # A later "he spent 93 of them" shares no word with the claim, but a few figures can all be read.
        chosen.update(self._with_figures if self._few_figures else ())
        self._fill(chosen, (index for index in matching if self._pieces[index].has_figures), limit)
        neighbours = [near for index in matching for near in (index + 1, index - 1)]
        self._fill(chosen, [*matching, *neighbours], min(CONTEXT_TOKENS, limit))
        needed = (i for i in matching if self._pieces[i].has_figures and scores[i] >= _AS_GOOD * best)
        return self._joined(sorted(chosen)), chosen.issuperset(needed)

    def within(self, question: str, limit: int, needed: Sequence[Span] = ()) -> tuple[Span, ...]:
        """The sentences that hold what is `needed`, then the best for the question that fit in the limit."""
        scores = self._scores(question)
        chosen = {
            index
            for index, (span, _, _) in enumerate(self._pieces)
            if any(each.start < span.end and span.start < each.end for each in needed)
        }

        def worth(index: int) -> float:
            around = max(scores.get(index - 1, 0.0), scores.get(index + 1, 0.0))
            return scores.get(index, 0.0) + _NEIGHBOUR * around + _FIGURES * self._pieces[index].has_figures

        ranked = sorted(range(len(self._pieces)), key=worth, reverse=True)
        chosen = chosen or set(ranked[:1])
        self._fill(chosen, ranked, limit)
        return self._joined(sorted(chosen))

    def _scores(self, claim: str) -> dict[int, float]:
        """Rare words count for more."""
        scores: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(content_words(claim)):
            holders = self._holders.get(word, [])
            for index in holders:
                scores[index] += math.log(1 + len(self._pieces) / len(holders))
        return scores

    def _fill(self, chosen: set[int], candidates: Iterable[int], limit: int) -> None:
        room = limit - self._tokens(chosen)
        for index in candidates:
            if 0 <= index < len(self._pieces) and index not in chosen and self._pieces[index].tokens <= room:
                chosen.add(index)
                room -= self._pieces[index].tokens

    def _tokens(self, indexes: Iterable[int]) -> int:
        return sum(self._pieces[index].tokens for index in indexes)

    def _joined(self, indexes: Sequence[int]) -> tuple[Span, ...]:
        spans: list[Span] = []
        for index, previous in zip(indexes, [None, *indexes], strict=False):
            span = self._pieces[index].span
            spans.append(Span(spans.pop().start, span.end) if previous == index - 1 else span)
        return tuple(spans)
