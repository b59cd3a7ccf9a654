import json
import os
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.making import ADABOOST, LINEAR, VOTE, block, mixed_frame, train
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_record, load_design
from workbench.model.export.export import model_state, read_export
from workbench.model.insight.inside.rules import results_by_rule
from workbench.model.project import archive
from workbench.model.project.document import RunRecord
from workbench.model.project.project import Project, open_project, save_project
from workbench.model.report.report import report_html
from workbench.model.scoring.scoring import score_file
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words
from workbench.runtime.errors import UserError

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-1"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    run = train(
        mixed_frame(80), VOTE, folds=3, excluded=(4,), corrections=((6, 1.0),), hide_test=True
    )
    save_project(Project.of_run(run), path := tmp_path_factory.mktemp("project") / "p.ewb")
    return run, path


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def test_a_project_reopens_whole_and_recombines_without_a_fit(saved):
    run, path = saved
    project = open_project(path)
    again = project.run
    assert (project.document.design, project.document.setup) == (run.design, run.problem.setup)
    assert project.document.table is again.problem.table and project.records[0].run is again
    assert report_html(again) == report_html(run)
    assert {r: x.scores for r, x in results_by_rule(again, Cache()).items()} == {
        r: x.scores for r, x in results_by_rule(run, Cache()).items()
    }
    assert len(results_by_rule(again, Cache())) == 12


def test_tables_of_earlier_runs_are_not_handed_on(saved, tmp_path):
    private = RunRecord.of_run(train(mixed_frame(40).assign(secret="hush"), LINEAR), 1)
    save_project(replace(Project.of_run(saved[0]), records=(private,)), tmp_path / "p.ewb")
    assert b"hush" not in zipfile.ZipFile(tmp_path / "p.ewb").read("contents.json")
    assert open_project(tmp_path / "p.ewb").records[0].scores == private.scores


def test_the_version_1_fixtures_open_whole():
    project, expected = (
        open_project(FIXTURES / "project.ewb"),
        json.loads((FIXTURES / "expected.json").read_text()),
    )
    run = project.run
    assert project.document.table.rows == 60 and project.document.setup.excluded == (3,)
    assert run.result.scores == pytest.approx(expected["scores"])
    assert (
        verdict_in_words(judge(run, "auc")).split(", 95%")[0]
        == expected["verdict"].split(", 95%")[0]
    )
    assert [
        history.weights(len(history)).max() for history in run.histories.values()
    ] == pytest.approx(expected["heaviest"])
    assert design_record(load_design(FIXTURES / "design.json")) == design_record(run.design)
    for state in (model_state(run), read_export(FIXTURES / "export.pkl")):
        assert score_file(state, FIXTURES / "data.csv").columns[-1] == pytest.approx(
            expected["probabilities"]
        )


def test_newer_oversized_and_foreign_files_are_refused(saved, tmp_path, monkeypatch):
    newer = rewritten(
        saved[1],
        tmp_path / "n.ewb",
        lambda name, data: b'{"format": 3}' if name == "format.json" else data,
    )
    with pytest.raises(UserError, match="newer"):
        open_project(newer)
    deep = rewritten(
        saved[1],
        tmp_path / "d.ewb",
        lambda name, data: b"[" * 100_000 if name == "contents.json" else data,
    )
    for path in (deep, Path(__file__)):
        with pytest.raises(UserError, match="damaged, or is not a project"):
            open_project(path)
    monkeypatch.setattr(archive, "UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match="limit"):
        open_project(saved[1])


def test_seeded_corruption_is_refused_or_harmless(saved, tmp_path):
    original, refused = saved[1].read_bytes(), 0
    for seed in range(150):
        draws = np.random.default_rng(seed)

        def damage(name, data, draws=draws, seed=seed):
            """Behind valid checksums, so that the checks on shapes and indices are what stands in the way."""
            data = np.frombuffer(data, np.uint8).copy()
            if name == ("contents.json", "arrays/int32.bin")[seed % 3 - 1]:
                spots = (
                    np.flatnonzero(data - 48 < 10)
                    if name.endswith("json")
                    else np.arange(len(data))
                )
                data[draws.choice(spots, 5)] = (
                    draws.integers(48, 58, 5)
                    if name.endswith("json")
                    else draws.integers(0, 256, 5)
                )
            return data.tobytes()

        path = rewritten(saved[1], tmp_path / "bad.ewb", damage)
        if seed % 3 == 0:
            at = draws.integers(len(original))
            path.write_bytes(original[:at] + (draws.bytes(4) + original[at + 4 :]) * (seed % 2))
        try:
            run = open_project(path).run
        except UserError:
            refused += 1
        else:
            assert len(answer_compiled(run.model, run.problem.data.X).values) == len(
                run.problem.rows
            )
    assert refused > 100


KILLER = """
import os, random, signal, sys, time
from workbench.model.project.project import open_project, save_project
project, path, draws = open_project(sys.argv[1]), sys.argv[2], random.Random(0)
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
    done = subprocess.run(
        [sys.executable, "-c", KILLER, saved[1], tmp_path / "p.ewb"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert (
        int(done.stdout) > 10
    )  # drafts left behind show that kills did land in the middle of a write


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_running_out_of_space_leaves_the_old_project(saved, tmp_path):
    import resource

    (path := tmp_path / "p.ewb").write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, limits[1]))
    try:
        with pytest.raises(UserError, match="unchanged"):
            save_project(Project.of_run(saved[0]), path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_report_is_self_contained_and_escapes_users_text(classes):
    frame = (
        mixed_frame(80, classes)
        .rename(columns={"a": "<script>a</script>"})
        .replace("red", "<img src=x>")
    )
    page = report_html(
        train(frame, block("stacking", {**ADABOOST, "name": "<i>mine"}, LINEAR), folds=2)
    )
    assert "&lt;script&gt;" in page and "&lt;i&gt;mine" in page and "found hardest" in page
    assert not any(
        markup in page for markup in ("<script", "<img", "<i>", "http:", "https:", "mid <b>")
    )
