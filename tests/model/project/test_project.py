import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.making import LINEAR, VOTE, block, mixed_frame, train
from tests.model.project.editing import contents_of
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record, design_record
from workbench.model.insight.inside.rules import results_by_rule
from workbench.model.project import project as project_module
from workbench.model.project.document import Document, RunRecord
from workbench.model.project.project import Project, open_project, save_project
from workbench.model.project.schema import fit_cache
from workbench.model.report.report import report_html
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError


def scores_by_rule(run):
    return {rule: result.scores for rule, result in results_by_rule(run, Cache()).items()}


def fits_needed(run):
    return Training(run.problem, run.design, Cache(), known=run.fits).fits_needed()


def test_a_project_reopens_whole(run, saved):
    project = open_project(saved)
    assert project.document.design == run.design
    assert project.document.setup == run.problem.setup
    assert design_record(project.document.design) == design_record(run.design)
    assert project.document == Document.of_run(project.run)
    assert project.records[0].run is project.run
    assert report_html(project.run) == report_html(run)


def test_saving_an_opened_project_changes_nothing(saved, tmp_path):
    save_project(open_project(saved), tmp_path / "again.ewb")
    assert contents_of(tmp_path / "again.ewb") == contents_of(saved)


def test_a_reopened_project_recombines_without_a_fit(run, saved):
    reopened = open_project(saved).run
    assert fits_needed(reopened) == 0
    assert len(scores_by_rule(reopened)) == 12
    assert scores_by_rule(reopened) == scores_by_rule(run)


def test_another_engines_fits_are_dropped_and_the_results_kept(run, saved, monkeypatch):
    monkeypatch.setattr(fit_cache, "ENGINE_VERSION", fit_cache.ENGINE_VERSION + 1)
    reopened = open_project(saved).run
    assert reopened.fits == {}
    assert fits_needed(reopened) == run.fits_made
    assert report_html(reopened) == report_html(run)


def test_the_cache_adds_no_copy_of_the_runs_models(tmp_path):
    run = train(mixed_frame(80), VOTE, folds=2)
    save_project(Project.of_run(run), tmp_path / "with.ewb")
    save_project(Project.of_run(replace(run, fits={})), tmp_path / "without.ewb")
    with_cache = contents_of(tmp_path / "with.ewb")
    assert with_cache["cache"]["fits"]
    assert len(with_cache["nodes"]) == len(contents_of(tmp_path / "without.ewb")["nodes"])


def test_a_setting_that_was_set_to_its_default_is_still_the_users(tmp_path):
    record = block("random_forest", n_estimators=200, max_features=1, class_weight={"$float": 2})
    save_project(Project(Document(design=design_from_record(record))), tmp_path / "p.ewb")
    params = open_project(tmp_path / "p.ewb").document.design.root.params
    assert params == record["params"]
    assert isinstance(params["max_features"], int)  # one column, where 1.0 would be all


def test_tables_of_earlier_runs_are_not_handed_on(run, tmp_path):
    private_run = train(mixed_frame(40).assign(secret="hush"), LINEAR)
    private = RunRecord.of_run(private_run, number=1)
    save_project(replace(Project.of_run(run), records=(private,)), tmp_path / "p.ewb")
    assert "hush" not in str(contents_of(tmp_path / "p.ewb"))
    assert open_project(tmp_path / "p.ewb").records[0].scores == private.scores


@pytest.mark.parametrize("has_fits", [True, False])
def test_an_autosave_leaves_out_heavy_models_but_not_their_scores(run, monkeypatch, has_fits):
    if not has_fits:
        run = replace(run, fits={})
    project = Project.of_run(run)
    assert project.lightened().run is run
    monkeypatch.setattr(project_module, "AUTOSAVE_BYTES", 1)
    lightened = project.lightened()
    assert lightened.run is None
    assert lightened.records[0].run is None
    assert lightened.records[0].scores == run.result.scores


KILL_DURING_SAVES = """
import os, random, signal, sys, time
from workbench.model.project.project import open_project, save_project

project = open_project(sys.argv[1])
path = sys.argv[2]
draws = random.Random(0)
started = time.perf_counter()
save_project(project, path)
seconds = time.perf_counter() - started
seen = set()
for _ in range(100):
    child = os.fork()
    while not child:
        save_project(project, path)
    time.sleep(seconds * draws.uniform(0.2, 2.5))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    assert open_project(path).run.result.scores == project.run.result.scores
    seen.update(os.listdir(os.path.dirname(path)))
print(len(seen) - 1)
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs fork and SIGKILL")
def test_a_hundred_kills_during_saves_lose_nothing(saved, tmp_path):
    command = [sys.executable, "-c", KILL_DURING_SAVES, saved, tmp_path / "p.ewb"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    drafts_left_behind = int(finished.stdout)
    assert drafts_left_behind > 10  # so the kills did land in the middle of a write


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_running_out_of_space_leaves_the_old_project(run, tmp_path):
    import resource

    path = tmp_path / "p.ewb"
    path.write_bytes(b"old")
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, hard_limit))
    try:
        with pytest.raises(UserError, match="unchanged"):
            save_project(Project.of_run(run), path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft_limit, hard_limit))
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]
