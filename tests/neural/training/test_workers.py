import os
import sys

import pytest

from nspdsl import InputError
from nspdsl.neural.training.workers import in_workers

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")


def test_other_processes_do_the_work_and_the_order_is_kept():
    numbers, processes = zip(*in_workers(lambda each: (-each, os.getpid()), range(9), 2), strict=True)
    assert numbers == tuple(range(0, -9, -1))
    assert len({*processes} - {os.getpid()}) == 2


def test_bad_input_in_a_worker_gives_its_own_line():
    def refuse(row):
        raise InputError(f"row {row} is blank")

    with pytest.raises(InputError, match=r"\Arow 7 is blank\Z"):
        list(in_workers(refuse, [7], 1))
