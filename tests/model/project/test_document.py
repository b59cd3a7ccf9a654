from dataclasses import replace

import pytest

from workbench.model.project import document
from workbench.model.project.document import RunRecord, within_budget


def have_models(records):
    return [record.run is not None for record in within_budget(records)]


def test_fifty_runs_are_listed_and_the_latest_eight_keep_their_models(run):
    records = [RunRecord.of_run(run, number) for number in range(60)]
    assert have_models(records) == [False] * 42 + [True] * 8


@pytest.mark.parametrize("has_fits", [True, False])
def test_past_the_budget_only_the_newest_keeps_its_models(run, monkeypatch, has_fits):
    if not has_fits:
        run = replace(run, fits={})
    monkeypatch.setattr(document, "WHOLE_RUN_BYTES", run.problem.data.X.nbytes)
    records = [RunRecord.of_run(run, number) for number in range(3)]
    assert have_models(records) == [False, False, True]
