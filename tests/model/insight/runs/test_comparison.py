import math
from dataclasses import replace

from workbench.model.insight.runs.comparison import run_table
from workbench.model.project.document import RunRecord


def test_runs_of_different_targets_share_a_table_with_the_newest_first(two_classes, number):
    given_up = replace(RunRecord.of_run(number, 1), run=None)
    records = [given_up, RunRecord.of_run(two_classes, 2)]
    table = run_table(records, leading="recall", on_show=two_classes)
    newest, oldest = table.lines
    assert list(table.metrics) == ["recall", "auc", "accuracy", "r2"]
    assert (newest.position, oldest.position) == (1, 0)
    assert (newest.is_on_show, oldest.is_on_show) == (True, False)
    assert newest.scores["auc"] == two_classes.result.scores["auc"]
    assert oldest.scores["r2"] == number.result.scores["r2"]
    assert math.isnan(oldest.scores["auc"])
    assert oldest.table == "made.csv"
