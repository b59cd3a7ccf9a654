"""Runs that the tests of results share. None may be changed."""

import pytest

from tests.making import ADABOOST, FOREST, LINEAR, VOTE, block, mixed_frame, train

# With these left out, table rows and dataset rows differ.
EXCLUDED = (0, 5)


@pytest.fixture(scope="session")
def two_classes():
    return train(mixed_frame(), VOTE, excluded=EXCLUDED, hide_test=True)


@pytest.fixture(scope="session")
def four_classes():
    design = block("voting", LINEAR, ADABOOST, rule="borda")
    return train(mixed_frame(classes=4), design, excluded=EXCLUDED)


@pytest.fixture(scope="session")
def number():
    boosting = block("gradient_boosting", n_estimators=8)
    return train(
        mixed_frame(classes=0), block("voting", LINEAR, FOREST, boosting), excluded=EXCLUDED
    )
