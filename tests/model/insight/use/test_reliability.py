from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from tests.making import LINEAR, block, coin_flips, mixed_frame, train
from workbench.evaluation.diagnostics import even_groups
from workbench.model.insight.use.reliability import (
    reliability_in_words,
    reliability_of,
    reliability_warning,
)
from workbench.runtime.answer import from_probabilities

FULL_TREE = block("tree")


def with_outcomes(run, chances, is_hit):
    """As if its held-out rows had been given those chances, and had turned out so."""
    y = np.empty(len(is_hit), dtype=int)
    y[run.rows] = is_hit
    answer = from_probabilities(np.column_stack([1 - chances, chances]))
    return replace(
        run,
        problem=replace(run.problem, data=replace(run.problem.data, y=y)),
        results={run.root.uid: replace(run.result, answer=answer)},
    )


def share_warned_of(run, *, typical, factor=1, rows_alike=1):
    warned = []
    for seed in range(60):
        draws = np.random.default_rng(seed)
        n_units = len(run.rows) // rows_alike
        chances = draws.beta(1, 1 / typical - 1, n_units)
        is_hit = draws.random(n_units) < factor * chances
        unit = run.rows // rows_alike
        warned.append(bool(reliability_warning(with_outcomes(run, chances[unit], is_hit[unit]))))
    return np.mean(warned)


@pytest.mark.parametrize("typical", [0.3, 0.02])
def test_sound_probabilities_are_seldom_called_off_and_wrong_ones_are(typical):
    run = train(coin_flips(rows=3000), LINEAR)
    assert share_warned_of(run, typical=typical) <= 0.05
    assert share_warned_of(run, typical=typical, factor=2.5) > 0.95


def test_rows_of_one_group_do_not_count_as_many():
    frame = coin_flips(rows=3000).assign(customer=np.arange(3000) // 10)
    run = train(frame, LINEAR, group="customer")
    assert share_warned_of(run, typical=0.3, rows_alike=10) <= 0.05


def test_a_bin_has_its_rows_their_rate_and_the_exact_interval(two_classes):
    reliability = reliability_of(two_classes)
    bins = reliability.bins
    y = two_classes.problem.data.y[np.isin(two_classes.problem.rows, reliability.rows_in(3))]
    assert bins.n_rows[3] == len(y)
    assert bins.came_true[3] == pytest.approx(y.mean())
    expected = binomtest(int(y.sum()), len(y)).proportion_ci()
    assert (bins.low[3], bins.high[3]) == pytest.approx(tuple(expected))


def test_equal_probabilities_are_never_parted():
    groups = even_groups(np.repeat([0.0, 1.0], [70, 30]), None, 10)
    assert groups.tolist() == [0] * 70 + [1] * 30


@pytest.mark.parametrize("classes", [2, 3])
def test_a_sure_tree_is_warned_of_until_it_is_calibrated(classes):
    frame = mixed_frame(rows=600, classes=classes)
    assert "are off: of the rows given about" in reliability_warning(train(frame, FULL_TREE))
    run = train(frame, FULL_TREE | {"decision": {"calibrated": True}})
    assert reliability_warning(run) == ""
    assert reliability_of(run).before.is_off.any()


def test_few_rows_give_no_assurance():
    assert "too few" in reliability_in_words(reliability_of(train(mixed_frame(rows=40), LINEAR)))


def test_a_number_has_no_warning():
    assert reliability_warning(train(mixed_frame(classes=0), LINEAR)) == ""
