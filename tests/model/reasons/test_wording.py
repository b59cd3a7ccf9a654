import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, mixed_frame, table_of, train
from workbench.data.new_steps import formula_step
from workbench.model.export.export import model_state
from workbench.model.reasons.cells import file_cells, table_cells
from workbench.model.reasons.contributions import Contributions
from workbench.model.reasons.waterfall import waterfall_of
from workbench.model.reasons.wording import reason_columns, show_effect
from workbench.model.scoring.scoring import score_file
from workbench.runtime.state import TargetColumn

FRAME = pd.DataFrame(
    {
        "Contract": ["Month-to-month", "Two year"],
        "Income": [np.nan, 1 / 3],
        "base": ["word " * 40, "short"],
    }
)
CELLS = table_cells(table_of(FRAME), np.arange(2))
CHANCES = Contributions(
    target=TargetColumn("Churn", classes=("No", "Yes"), class_names=("No", "Yes"), positive=1),
    names=list(FRAME),
    base=np.array([0.25, 0.25]),
    values=np.array([[0.1412, 0.02, -0.05], [0, -0.0042, 0]]),
    classes=np.array([1, 1]),
    is_sampled=False,
)


def test_reasons_come_largest_first_and_end_with_the_columns_that_act():
    columns = reason_columns(CHANCES, CELLS, 4)
    first, second = np.array(list(columns.values())).T.tolist()
    assert list(columns) == ["reason_1", "reason_2", "reason_3", "reason_4"]
    assert first == [
        "Contract is Month-to-month (+14 points)",
        f"base is {'word ' * 9}word… (−5 points)",
        "Income is blank (+2 points)",
        "",
    ]
    assert second == ["Income is 0.333333 (−0.4 points)", "", "", ""]


@pytest.mark.parametrize(
    ("value", "is_chance", "text"),
    [(-182_437.5, False, "−182,000"), (0.012345, False, "+0.0123"), (0.01, True, "+1 point")],
)
def test_an_effect_is_rounded(value, is_chance, text):
    assert show_effect(value, is_chance=is_chance) == text


def test_an_input_named_base_gives_way():
    assert list(CHANCES.columns) == ["base", "Contract", "Income", "base_input"]
    assert CHANCES.columns["base"].tolist() == [0.25, 0.25]


def test_a_waterfall_leads_from_the_base_to_the_prediction():
    waterfall = waterfall_of(CHANCES, 0, CELLS, most_steps=2)
    assert waterfall.outcome == "Chance of Yes"
    assert [(step.name, step.figure) for step in waterfall.steps] == [
        ("Contract is Month-to-month", "+14 points"),
        ("2 others", "−3 points"),
    ]
    assert (waterfall.base.figure, waterfall.prediction.figure) == ("25.0%", "36.1%")


def test_a_files_cells_are_quoted_as_typed_and_as_the_steps_make_them(tmp_path):
    frame = mixed_frame()
    step = formula_step("third", "[b] / 3", table_of(frame))
    run = train(frame, LINEAR, folds=2, steps=(step,))
    path = tmp_path / "new.csv"
    path.write_text("A,b,colour,day\n1.50,1,red,2021-03-04\n2,,blue,2021-03-05\n")
    scored = score_file(model_state(run), path)
    cells = file_cells(scored.state.pipeline, scored.frame, scored.rules)
    assert cells("a", np.array([1, 0])) == ["2", "1.50"]
    assert cells("third", np.array([1, 0])) == ["", "0.333333"]
