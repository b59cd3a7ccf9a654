import numpy as np
import pandas as pd
import pytest

from tests.making import table_of
from workbench.model.insight.data.explore.ranking import rank_columns, with_words_ranked
from workbench.model.insight.data.explore.scope import find_scope
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.setup import Setup

ROWS = 3_000


def tells(frame, **setup):
    scope = find_scope(Preparation(table_of(frame)), Setup(target="y", **setup), None)
    ranking = with_words_ranked(rank_columns(scope))
    return {column.name: column.tells for column in ranking.columns}


def labels(numbers):
    return [f"c{number}" for number in numbers]


@pytest.mark.parametrize("classes", [0, 2, 14])
def test_ids_and_noise_tell_nothing_however_many_their_levels(classes):
    draws = np.random.default_rng(0)
    signal = draws.normal(size=ROWS)
    y = signal**2 + draws.normal(size=ROWS)
    frame = pd.DataFrame(
        {
            "id": draws.permutation(ROWS),
            "noise": draws.normal(size=ROWS),
            "few": labels(draws.integers(5, size=ROWS)),
            "many": labels(draws.integers(1_000, size=ROWS)),
            "signal": signal,
            "y": labels(pd.qcut(y, classes, labels=False)) if classes else y,
        }
    )
    found = tells(frame)
    assert list(found)[:2] == ["y", "signal"]
    assert found["signal"] > 0.05
    assert max(found[name] for name in ("id", "noise", "few", "many")) < 0.003


def test_the_figure_is_the_share_of_the_variance():
    draws = np.random.default_rng(1)
    group = draws.integers(2, size=ROWS)
    blank = np.where(group, np.nan, draws.normal(size=ROWS))
    y = 2 * group + draws.normal(size=ROWS)
    found = tells(pd.DataFrame({"group": labels(group), "blank": blank, "y": y}))
    explained = np.corrcoef(group, y)[0, 1] ** 2
    assert found["group"] == pytest.approx(explained, abs=0.01)
    assert found["blank"] == pytest.approx(explained, abs=0.015)


def test_weights_decide_which_rows_count():
    draws = np.random.default_rng(2)
    first, second = draws.integers(2, size=(2, ROWS))
    is_heavy = np.arange(ROWS) < ROWS / 10
    frame = pd.DataFrame({"first": first, "second": second, "w": np.where(is_heavy, 1000, 1)})
    frame["y"] = np.where(is_heavy, first, second)
    assert tells(frame)["second"] > 0.7
    weighted = tells(frame, weight="w")
    assert weighted["first"] > 0.9
    assert weighted["w"] is None


def test_a_column_that_only_names_the_group_tells_nothing_about_other_groups():
    person = np.arange(ROWS) // 10
    y = np.random.default_rng(3).normal(size=ROWS)[person]
    frame = pd.DataFrame({"person": person, "badge": labels(person), "y": y})
    assert tells(frame)["badge"] > 0.9
    assert tells(frame, group="person")["badge"] == 0


@pytest.mark.parametrize("classes", [2, 3])
def test_free_text_is_ranked_by_its_words_and_random_words_tell_nothing(classes):
    draws = np.random.default_rng(4)
    words = ["".join(letters) for letters in draws.choice([*"abcdefgh"], size=(200, 5))]
    y = draws.choice(["good", "bad", "plain"][:classes], size=600)

    def chatter():
        return " ".join(draws.choice(words, size=6))

    frame = pd.DataFrame({"random": [chatter() for _ in y], "y": y})
    frame["review"] = [f"{chatter()} {verdict}" for verdict in y]
    found = tells(frame)
    assert found["review"] > 0.9
    assert found["random"] == 0
