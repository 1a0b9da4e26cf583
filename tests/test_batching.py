import random

import pytest

from nspdsl.batching import plan_batches
from nspdsl.settings import PartSettings


@pytest.mark.parametrize("size", [1, 5, 8, 72])
def test_grouped_batches_are_full_and_have_every_example_once(size):
    rng = random.Random(size)
    groups = [group for group in range(300) for _ in range(rng.choice([1, 1, 3, 30]))]
    batches = plan_batches([10] * len(groups), PartSettings("", epochs=1, batch_size=size), 0, groups)
    assert sorted(index for batch in batches for index in batch) == list(range(len(groups)))
    assert {len(batch) for batch in batches[:-1]} == {size}


def test_a_passage_that_fits_half_a_batch_stays_in_one_half():
    groups = [*(group for group in range(10) for _ in range(7)), *range(10, 20)]
    for batch in plan_batches([10] * 80, PartSettings("", epochs=1, batch_size=16), 0, groups):
        assert [len({groups[index] for index in half}) for half in (batch[:8], batch[8:])] == [2, 2]
