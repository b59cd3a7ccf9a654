"""What a project leaves out, or stores only once, is not missed when it is opened."""

import numpy as np
import pytest

from tests.making import ADABOOST, FOREST, LINEAR, block, frame_of, mixed_frame, train
from tests.model.project.editing import contents_of, with_contents
from workbench.evaluation.fits import arrays_in, bytes_in
from workbench.model.project import array_files, large_models
from workbench.model.project.project import Project, open_project, save_project
from workbench.runtime.errors import UserError


def saved_at(folder, run):
    save_project(Project.of_run(run), folder / "p.ewb")
    return folder / "p.ewb"


def all_bytes(value):
    return [(array.dtype, array.shape, array.tobytes()) for array in arrays_in(value)]


@pytest.fixture(scope="module", params=["discrete", "real"])
def many_classes(request):
    draws = np.random.default_rng(0)
    y = draws.integers(40, size=1_200)
    X = (draws.normal(size=(40, 4))[y] + draws.normal(0, 0.2, (1_200, 4))).round(3)
    design = block("adaboost", n_estimators=8, algorithm=request.param)
    return train(frame_of(X, [f"c{label}" for label in y]), design, folds=2, excluded=(3,))


def test_a_run_of_many_classes_is_small_and_comes_back_whole(many_classes, tmp_path, monkeypatch):
    monkeypatch.setattr(array_files, "CHUNK", 2**14)
    run = many_classes
    path = saved_at(tmp_path, run)
    opened = open_project(path).run
    for part in ("model", "fold_models", "results", "baseline", "fits", "histories"):
        assert all_bytes(getattr(opened, part)) == all_bytes(getattr(run, part)), part
    assert opened.problem.data.key == run.problem.data.key
    assert path.stat().st_size < 0.2 * bytes_in([run.fits, run.results])


def test_a_form_may_not_unpack_past_the_limit(many_classes, tmp_path):
    path = saved_at(tmp_path, many_classes)
    contents = contents_of(path)
    contents["forms"][0]["shape"] = [2**20, 2**20]
    with pytest.raises(UserError, match="limit"):
        open_project(with_contents(path, tmp_path / "other.ewb", contents))


def test_a_form_that_lacks_a_row_is_damage(many_classes, tmp_path):
    path = saved_at(tmp_path, many_classes)
    last_of_each = {form["$form"]: n for n, form in enumerate(contents_of(path)["forms"])}
    assert "sparse" in last_of_each
    for position in last_of_each.values():
        contents = contents_of(path)
        contents["forms"][position]["shape"][0] -= 1
        with pytest.raises(UserError, match="is damaged"):
            open_project(with_contents(path, tmp_path / "other.ewb", contents))


def test_the_matrix_is_stored_only_where_it_differs_from_the_table(tmp_path):
    run = train(mixed_frame(), block("voting", ADABOOST, LINEAR), folds=2, hide_test=True)
    path = saved_at(tmp_path, run)
    contents = contents_of(path)
    columns = contents["problems"][0]["dataset"]["columns"]
    assert columns[:2] == ["a", "b"]
    assert isinstance(columns[-1], dict)
    assert contents["weight_histories"][0]["matrix"] is None
    opened = open_project(path).run
    assert opened.problem.data.key == run.problem.data.key
    assert all_bytes(opened.histories) == all_bytes(run.histories)


def test_large_models_of_folds_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(large_models, "LARGE_MODEL_BYTES", 1_000)
    run = train(mixed_frame(), block("voting", FOREST, LINEAR), folds=3)
    path = saved_at(tmp_path, run)
    opened = open_project(path).run
    assert [node["kind"] for node in contents_of(path)["nodes"]].count("trees") == 1
    assert all_bytes(opened.model) == all_bytes(run.model)
    assert not opened.fold_models
    assert opened.result.scores == run.result.scores
