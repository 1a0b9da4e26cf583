"""Losses and searches over an answer's tokens."""

from collections.abc import Sequence

import torch

_LONGEST_SPAN = 80
_RIVAL_BEGINNING = 0.4
_CONTINUATION = 0.25
_LEAST_ITEM = 0.02
_OUTSIDE, _BEGIN, _INSIDE = range(3)


def span_loss(logits: torch.Tensor, places: Sequence[range]) -> torch.Tensor:
    """`logits` has a start and an end for each token. Any occurrence of the answer will do."""
    starts, ends = logits.log_softmax(0).T
    first, last = [each.start for each in places], [each.stop - 1 for each in places]
    return -torch.logsumexp(starts[first] + ends[last], 0)


def best_span(logits: torch.Tensor) -> tuple[list[range], float]:
    starts, ends = logits.softmax(0).T
    probability, index = (starts[:, None] * ends).triu().tril(_LONGEST_SPAN).flatten().max(0)
    start, last = divmod(int(index), len(logits))
    return [range(start, last + 1)], float(probability)


def labelling_loss(logits: torch.Tensor, spans: Sequence[Sequence[range]]) -> torch.Tensor:
    """Of the labellings that mark one occurrence or more of each span, and nothing else."""
    labels = _label_log_probabilities(logits)
    is_free = torch.ones(len(labels), dtype=torch.bool)
    likelihood = labels.new_zeros(())
    # Longest first, so that "American" can't claim a token of "African American".
    for places in sorted(spans, key=lambda places: -len(places[0])):
        marked, unmarked = [], []
        for place in places:
            if is_free[place.start : place.stop].all():
                is_free[place.start : place.stop] = False
                own = labels[place.start : place.stop]
                marked.append(own[0, _BEGIN] + own[1:, _INSIDE].sum())
                unmarked.append(own[:, _OUTSIDE].sum())
        if marked:
            # Term by term: this occurrence is the first that is marked, and the later ones are either.
            yes, no = torch.stack(marked), torch.stack(unmarked)
            either = yes.logaddexp(no)
            likelihood = likelihood + (no.cumsum(0) - no + yes + either.sum() - either.cumsum(0)).logsumexp(0)
    return -(likelihood + labels[is_free, _OUTSIDE].sum())


def labelled_spans(logits: torch.Tensor, is_a_list: bool = False) -> tuple[list[range], float]:
    """The spans whose beginnings are nearly as likely as the likeliest, and the mean of those likelihoods.

    Where the model is unsure, no token passes one half, so a fixed threshold would cut spans short. For a
    list they need only be nearly as likely as its second item.
    """
    _, begins, insides = _label_log_probabilities(logits).exp().T.tolist()
    spans = _spans_from(_RIVAL_BEGINNING * max(begins), begins, insides)
    rest = [*begins[: spans[0].start], *begins[spans[0].stop :]]
    if is_a_list and len(spans) == 1 and max(rest, default=0) >= _LEAST_ITEM:
        spans = _spans_from(max(_RIVAL_BEGINNING * max(rest), _LEAST_ITEM), begins, insides)
    return spans, sum(begins[span.start] for span in spans) / len(spans)


def _spans_from(least: float, begins: Sequence[float], insides: Sequence[float]) -> list[range]:
    spans: list[range] = []
    for start, probability in enumerate(begins):
        if probability >= least and not (spans and start < spans[-1].stop):
            stop = start + 1
            while stop < len(insides) and insides[stop] >= _CONTINUATION * probability:
                stop += 1
            spans.append(range(start, stop))
    return spans


def _label_log_probabilities(logits: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.pad(logits, (1, 0)).log_softmax(1)
