"""A damaged or edited export is noticed, in either form."""

import copy
import os
import pickle
import runpy
import warnings
from pathlib import Path

import joblib
import numpy as np
import pytest

from tests.making import LINEAR, TREE, mixed_frame, train
from workbench.model.export import export
from workbench.runtime.errors import UserError
from workbench.runtime.predictor import Predictor

FRAME = mixed_frame(60)


@pytest.fixture(scope="module")
def run():
    return train(FRAME, LINEAR, folds=2)


@pytest.fixture
def module(run, tmp_path):
    for path, content in export.export_files(run, tmp_path / "model.py").items():
        path.write_bytes(content)
    return tmp_path / "model.py"


def load_module(path):
    return runpy.run_path(path)["load"]()


def load_pickle(path):
    return pickle.loads(path.read_bytes())


def load_in_product(path):
    return Predictor(export.read_export(path).to_record())


def flipped(content, bit):
    changed = bytearray(content)
    byte, place = divmod(bit, 8)
    changed[byte] ^= 1 << place
    return bytes(changed)


def test_no_one_bit_change_alters_what_an_export_says(run, tmp_path):
    whole = export.pickle_bytes(run)
    original = pickle.loads(whole)
    expected = original.predict_proba(FRAME)
    path = tmp_path / "model.pkl"
    # Most of the file is source, so the model at its end gets draws of its own.
    draws = np.random.default_rng(0)
    bits = 8 * len(whole)
    anywhere = draws.integers(bits, size=200)
    in_the_model = draws.integers(bits - 16_000, bits, size=200)
    refused = 0
    for bit in (*anywhere, *in_the_model):
        path.write_bytes(flipped(whole, bit))
        for load in (load_pickle, load_in_product):
            try:
                model = load(path)
                probabilities = model.predict_proba(FRAME)
            except Exception:
                refused += 1
                continue
            assert np.array_equal(probabilities, expected)
            assert model.metadata == original.metadata
    assert refused > 700


def test_changed_source_is_refused_before_it_runs(run, tmp_path):
    line = b"from __future__ import annotations"
    changed = export.pickle_bytes(run).replace(line, b"1 / 0".ljust(len(line)), 1)
    with pytest.raises(ValueError, match="checksum"):
        pickle.loads(changed)
    (tmp_path / "model.pkl").write_bytes(changed)
    with pytest.raises(UserError, match="checksum"):
        export.read_export(tmp_path / "model.pkl")


def test_the_product_does_not_run_source_that_passes_the_checksum(run, tmp_path):
    path = tmp_path / "model.pkl"
    failing = Predictor(export.model_state(run).to_record(), source="1 / 0")
    path.write_bytes(pickle.dumps(failing))
    assert export.read_export(path).metadata["rows"] == 60


def test_a_newer_format_asks_for_an_update(run, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(export, "FORMAT", export.FORMAT + 1)
        (tmp_path / "model.pkl").write_bytes(export.pickle_bytes(run))
    with pytest.raises(UserError, match="newer"):
        export.read_export(tmp_path / "model.pkl")


@pytest.mark.parametrize("form", ["pickle", "module"])
def test_copies_predict_alike_and_keep_a_checksum(form, run, module, tmp_path):
    model = pickle.loads(export.pickle_bytes(run)) if form == "pickle" else load_module(module)
    model.metadata["note"] = "approved"
    joblib.dump(model, tmp_path / "model.joblib", compress=3)
    copies = [copy.deepcopy(model), joblib.load(tmp_path / "model.joblib")]
    copies += [pickle.loads(pickle.dumps(model, protocol)) for protocol in (0, 2, 5)]
    for other in copies:
        assert np.array_equal(other.predict_proba(FRAME), model.predict_proba(FRAME))
        with pytest.raises(ValueError, match="checksum"):
            pickle.loads(pickle.dumps(other).replace(b"approved", b"rejected"))


def test_a_damaged_or_foreign_npz_is_an_error(module):
    arrays = module.with_suffix(".npz")
    whole = arrays.read_bytes()
    foreign = export.export_files(train(FRAME, TREE, folds=2), module)[arrays]
    for content in (flipped(whole, 4 * len(whole)), whole[:-1], b"", foreign):
        arrays.write_bytes(content)
        with pytest.raises(ValueError, match=r"model\.npz is damaged"):
            load_module(module)


@pytest.mark.parametrize(
    "edit",
    [
        lambda source: source.replace(b"x > threshold", b"x < threshold"),
        lambda source: source + b"ABSTAIN = 0\n",
    ],
)
def test_an_edited_py_warns(edit, module):
    module.write_bytes(edit(module.read_bytes()))
    with pytest.warns(UserWarning, match="edited"):
        load_module(module)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_line_ends_are_no_edit(line_end, module):
    module.write_bytes(module.read_bytes().replace(b"\n", line_end))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert load_module(module).metadata["rows"] == 60


@pytest.mark.parametrize("failing", [".py", ".npz"])
def test_a_pair_is_kept_or_refused_if_one_rename_fails(failing, module, monkeypatch):
    real_replace = os.replace

    def replace(draft, target):
        if Path(target).name == f"model{failing}":
            raise PermissionError
        real_replace(draft, target)

    other = train(FRAME, TREE, folds=2)
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(UserError, match=f"model{failing}"):
        export.export_model(other, module)
    if failing == ".py":
        assert load_module(module).metadata["design"]["block"] == "linear"
    else:
        with pytest.raises(ValueError, match="not exported with this"):
            load_module(module)
