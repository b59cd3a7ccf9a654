import pytest

from tests.making import ADABOOST, FOREST, LINEAR, block, coded_frame, ratio_frame
from tests.ui.driving import panel, settle, train
from workbench.ui.panels.registry import TABS

BOOSTER = block("gradient_boosting", n_estimators=20, learning_rate=0.3)


def derived_bars(window):
    explain = panel(window, "explain")
    explain.shown.buttons["derived"].click()
    settle(window)
    return explain.derived.plot.shown


def test_the_ratio_that_decides_is_named_with_its_size(open_frame):
    window = open_frame(ratio_frame())
    train(window, LINEAR)
    assert not panel(window, "explain").shown.buttons["derived"].isVisible()
    train(window, block("voting", LINEAR, block("derived_features", BOOSTER, arithmetic=1)))
    (first,) = derived_bars(window)
    assert first.name in ("debt ÷ income", "income ÷ debt")
    # y is uniform over 8, so two rows differ by a third of that on average.
    assert first.value == pytest.approx(8 / 3, rel=0.2)


def test_a_code_is_named_as_a_category(open_frame):
    window = open_frame(coded_frame())
    train(window, block("derived_features"))
    assert derived_bars(window)[0].name == "x0 as a category"


@pytest.mark.parametrize(
    "member", [BOOSTER, FOREST, ADABOOST, block("voting", LINEAR, block("tabular_net", passes=3))]
)
def test_inside_draws_the_block_and_all_within_it(open_frame, member):
    window = open_frame(coded_frame(rows=900, n_codes=100))
    train(window, block("derived_features", member))
    for part in window.session.design.blocks():
        window.session.select_block(part.uid)
        for view in TABS["inside"].views:
            if view.applies_to(part):
                assert panel(window, view.name).message.text() == "", (part.kind, view.name)
