import pytest

from tests.making import FOREST, public_file
from workbench.data.reading.tables import read_table
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.export.export import model_state
from workbench.model.problem.problem import Setup, build_problem
from workbench.model.scoring.scoring import score_file
from workbench.model.training.training import Training

# name: (rows, columns, the target's name or position)
FILES = {
    "titanic_train": (891, 12, "Survived"),
    "titanic_test": (418, 11, None),
    "telco_churn": (7043, 21, "Churn"),
    "house_prices_train": (1460, 81, "SalePrice"),
    "house_prices_test": (1459, 80, None),
    "bank_additional": (4119, 21, "y"),
    "winequality_white": (4898, 12, "quality"),
    "bike_hour": (17379, 17, "cnt"),
    "penguins_raw": (344, 17, "Species"),
    "california_housing": (20640, 10, "median_house_value"),
    "sonar": (208, 61, "column_61"),
    "ionosphere": (351, 35, "column_35"),
    "glass": (214, 10, "column_10"),
    "letter": (20000, 17, "letter"),
    "ru_regions_2011_cp1251": (92, 10, "Injury.2011"),
    "seoul_temperature_cp949": (39926, 5, "최고기온(℃)"),
    "worldbank_aruba": (1431, 64, None),
}


def trained(name):
    problem = build_problem(read_table(public_file(name)), Setup(FILES[name][2], folds=2))
    return Training(problem, design_from_record(FOREST), Cache()).run()


@pytest.mark.parametrize("name", FILES)
def test_it_opens_untouched_and_trains(name):
    table = read_table(public_file(name))
    assert (table.rows, len(table.columns)) == FILES[name][:2]
    if FILES[name][2]:
        run = trained(name)
        metric = run.problem.leading_metric(None)
        assert run.result.scores[metric] > run.baseline.scores[metric]
        assert ("gives it away" in " ".join(run.problem.notices)) == (name == "bike_hour")


@pytest.mark.parametrize(
    ("name", "notice"),
    [("titanic", "'Fare' had no gaps"), ("house_prices", "not seen in training")],
)
def test_the_test_files_are_scored(name, notice):
    scored = score_file(model_state(trained(f"{name}_train")), public_file(f"{name}_test"))
    assert scored.rows == FILES[f"{name}_test"][0] and notice in " ".join(scored.notices)
