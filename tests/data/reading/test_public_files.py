from typing import NamedTuple

import pytest

from tests.making import FOREST, public_file
from workbench.data.reading.tables import read_table
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.export.export import model_state
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.scoring.scoring import score_file
from workbench.model.training.training import Training


class Known(NamedTuple):
    rows: int
    columns: int
    target: str | None


FILES = {
    "titanic_train": Known(891, 12, "Survived"),
    "titanic_test": Known(418, 11, None),
    "telco_churn": Known(7043, 21, "Churn"),
    "house_prices_train": Known(1460, 81, "SalePrice"),
    "house_prices_test": Known(1459, 80, None),
    "bank_additional": Known(4119, 21, "y"),
    "winequality_white": Known(4898, 12, "quality"),
    "bike_hour": Known(17379, 17, "cnt"),
    "penguins_raw": Known(344, 17, "Species"),
    "california_housing": Known(20640, 10, "median_house_value"),
    "sonar": Known(208, 61, "column_61"),
    "ionosphere": Known(351, 35, "column_35"),
    "glass": Known(214, 10, "column_10"),
    "letter": Known(20000, 17, "letter"),
    "ru_regions_2011_cp1251": Known(92, 10, "Injury.2011"),
    "seoul_temperature_cp949": Known(39926, 5, "최고기온(℃)"),
    "worldbank_aruba": Known(1431, 64, None),
}


def trained(name):
    problem = build_problem(
        read_table(public_file(name)), Setup(target=FILES[name].target, folds=2)
    )
    return Training(problem, design_from_record(FOREST), Cache()).run()


@pytest.mark.parametrize("name", FILES)
def test_it_opens_untouched(name):
    table = read_table(public_file(name))
    assert table.rows == FILES[name].rows
    assert len(table.columns) == FILES[name].columns


@pytest.mark.parametrize("name", [name for name in FILES if FILES[name].target])
def test_it_trains_and_only_a_real_leak_is_reported(name):
    run = trained(name)
    metric = run.problem.leading_metric(None)
    assert run.result.scores[metric] > run.baseline.scores[metric]
    reports_a_leak = "gives it away" in " ".join(run.problem.notices)
    assert reports_a_leak == (name == "bike_hour")


@pytest.mark.parametrize(
    ("name", "notice"),
    [("titanic", "'Fare' had no gaps"), ("house_prices", "not seen in training")],
)
def test_the_test_files_are_scored(name, notice):
    scored = score_file(model_state(trained(f"{name}_train")), public_file(f"{name}_test"))
    assert scored.rows == FILES[f"{name}_test"].rows
    assert notice in " ".join(scored.notices)
