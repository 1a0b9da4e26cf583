import pytest

from nspdsl.claims.labels import Label
from nspdsl.evaluation.accuracy import breakdown, hits
from nspdsl.evaluation.calibration import calibration_error, coverage_curve, interval


def test_scores_that_mean_what_they_say_have_no_calibration_error():
    assert calibration_error([0.8] * 5, [1, 1, 1, 1, 0]) == 0


def test_errors_in_different_bins_do_not_cancel():
    assert calibration_error([0.9, 0.1], [0, 1]) == pytest.approx(0.9)


@pytest.mark.parametrize(("right", "bounds"), [([1] * 5, [56.6, 100]), ([1, 0] * 50, [40.4, 59.6])])
def test_an_interval_is_wilsons(right, bounds):
    assert interval(right) == bounds


def test_coverage_takes_the_best_scored_first():
    curve = coverage_curve([0.2, 0.9, 0.6, 0.4], [0, 1, 1, 0])
    assert [(point["coverage"], point["f1"]) for point in curve] == [
        (25, 100),
        (50, 100),
        (75, 66.67),
        (100, 50),
    ]


def test_a_set_without_contradictions_counts_one_as_neutral():
    predicted, gold = [Label.CONTRADICTION], [Label.NEUTRAL]
    assert (hits(predicted, gold, two_way=True), hits(predicted, gold, two_way=False)) == ([True], [False])


def test_a_breakdown_counts_each_group():
    assert breakdown(["a", "b", "a"], [True, True, False]) == {
        "a": {"count": 2, "accuracy": 50},
        "b": {"count": 1, "accuracy": 100},
    }
