from itertools import product

import pytest
import torch

from nspdsl.neural.models.spans import best_span, labelled_spans, labelling_loss, span_loss


def test_a_spans_likelihood_is_the_sum_over_its_occurrences():
    logits = torch.randn(6, 2, generator=torch.Generator().manual_seed(0))
    starts, ends = logits.softmax(0).T
    expected = starts[0] * ends[1] + starts[4] * ends[5]
    assert (-span_loss(logits, [range(2), range(4, 6)])).exp().item() == pytest.approx(float(expected))


def test_a_labellings_likelihood_is_the_sum_over_those_that_mark_every_span():
    logits = torch.randn(8, 2, generator=torch.Generator().manual_seed(0))
    probabilities = torch.nn.functional.pad(logits, (1, 0)).softmax(1)
    spans = [[range(2), range(5, 7)], [range(2, 3), range(4, 5), range(7, 8)]]
    expected = 0
    for marks in product(*(product([False, True], repeat=len(places)) for places in spans)):
        if all(map(any, marks)):
            labels = [0] * 8
            for places, flags in zip(spans, marks, strict=True):
                for place in (place for place, flag in zip(places, flags, strict=True) if flag):
                    labels[place.start : place.stop] = [1] + [2] * (len(place) - 1)
            expected += probabilities[range(8), labels].prod()
    assert (-labelling_loss(logits, spans)).exp().item() == pytest.approx(float(expected), rel=1e-4)


def test_a_span_never_ends_before_it_starts():
    assert best_span(torch.tensor([[0.0, 9.0], [9.0, 0.0], [0.0, 5.0]]))[0] == [range(1, 3)]


def test_labelling_finds_something_even_where_nothing_is_likely():
    assert labelled_spans(torch.tensor([[-9.0, -9.0], [-3.0, -9.0]]))[0] == [range(1, 2)]


@pytest.mark.parametrize(("is_a_list", "second", "count"), [(False, -2, 1), (True, -2, 3), (True, -6, 1)])
def test_a_list_takes_the_next_likeliest_items(is_a_list, second, count):
    logits = torch.tensor([[4.0, -9], [-9, -9], [second, -9], [-9, -9], [second - 0.5, -9]])
    assert len(labelled_spans(logits, is_a_list)[0]) == count
