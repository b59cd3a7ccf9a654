import pandas as pd

from tests.making import problem_of
from workbench.model.insight.data.table_summary import summarise_table


def balance_of(y):
    problem = problem_of(pd.DataFrame({"x": [1, 2, 3, 5] * 5, "y": y}))
    return summarise_table(problem.table, problem).balance


def test_classes_are_listed_with_the_commonest_first():
    assert balance_of(["a"] * 5 + ["b"] * 15) == "y: “b” 75.0% · “a” 25.0%"


def test_a_number_has_its_range_and_mean():
    assert balance_of([row + 0.5 for row in range(20)]) == "y: 0.5 to 19.5, mean 10"
