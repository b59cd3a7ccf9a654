import numpy as np
import pandas as pd

from tests.making import mixed_frame, problem_of
from workbench.evaluation.suspects import find_suspects, judging_folds
from workbench.model.insight.weights.labels import PROBABLY_WRONG


def test_a_group_with_the_wrong_label_cannot_vouch_for_itself():
    draws = np.random.default_rng(0)
    people = pd.DataFrame(draws.normal(size=(60, 6))).add_prefix("x")
    people["y"] = np.arange(60) % 2
    people["x0"] += 6 * people["y"]
    people["person"] = [f"p{number}" for number in range(60)]
    people.loc[0, "y"] = 1
    frame = people.loc[people.index.repeat(8)]

    data = problem_of(frame, group="person").data
    suspects = find_suspects(data, np.arange(480), np.ones(480))
    assert np.flatnonzero(suspects.suspicion >= PROBABLY_WRONG).tolist() == list(range(8))


def test_in_time_order_every_row_is_judged_once_and_by_its_past_where_it_has_one():
    data = problem_of(mixed_frame(300), time="day").data
    *later, (judges, earliest) = judging_folds(data, np.arange(300))
    assert all(data.times[past].max() < data.times[judged].min() for past, judged in later)
    assert data.times[earliest].max() < data.times[judges].min()
    judged_later = [judged for _, judged in later]
    assert sorted(np.concatenate([earliest, *judged_later])) == list(range(300))
