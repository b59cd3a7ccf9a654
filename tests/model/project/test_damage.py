"""A file that is damaged, too large or too new is refused before anything uses it."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pyarrow
import pytest

from tests.model.project.editing import contents_of, with_contents, with_entries
from tests.model.project.released import project_path
from workbench.engine.trees.walk import answer_compiled
from workbench.model.project import archive
from workbench.model.project.migrations import FORMAT
from workbench.model.project.project import open_project
from workbench.runtime.errors import UserError


def assert_damaged(path):
    with pytest.raises(UserError, match=f"{path.name} is damaged"):
        open_project(path)


def with_format(source, target, version):
    return with_entries(source, target, {"format.json": json.dumps({"format": version})})


def test_a_newer_format_is_named(saved, tmp_path):
    with pytest.raises(UserError, match=f"newer .*format {FORMAT + 1}"):
        open_project(with_format(saved, tmp_path / "p.ewb", FORMAT + 1))


def test_the_format_is_stated_where_the_release_looks_for_it(saved):
    with zipfile.ZipFile(saved) as project:
        assert json.loads(project.read("format.json"))["format"] == FORMAT > 1


@pytest.mark.parametrize("version", [0, -(10**12), 1, 1.5, "2", None])
def test_a_false_format_is_damage(saved, tmp_path, version):
    assert_damaged(with_format(saved, tmp_path / "p.ewb", version))


def test_a_file_that_is_no_project_is_refused():
    assert_damaged(Path(__file__))


def test_endless_nesting_is_refused(saved, tmp_path):
    assert_damaged(with_entries(saved, tmp_path / "p.ewb", {"contents.json": b"[" * 100_000}))


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "JSON_BYTES"])
def test_an_oversized_file_is_refused(saved, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 1_000)
    with pytest.raises(UserError, match="limit"):
        open_project(saved)


@pytest.mark.parametrize(("copies", "levels"), [(2, 40), (1, 200)], ids=["wide", "deep"])
def test_shared_nodes_cannot_make_a_huge_model(saved, tmp_path, copies, levels):
    contents = contents_of(saved)
    nodes = contents["nodes"]
    vote = nodes[contents["runs"][0]["model"]["$node"]]
    for _ in range(levels):
        nodes.append(vote | {"members": [{"$node": len(nodes) - 1}] * copies})
    contents["runs"][0]["model"] = {"$node": len(nodes) - 1}
    assert_damaged(with_contents(saved, tmp_path / "p.ewb", contents))


@pytest.mark.parametrize("holds_itself", [False, True])
def test_shared_blocks_of_format_1_cannot_make_a_huge_design(tmp_path, holds_itself):
    source = project_path("untrained")
    contents = contents_of(source)
    objects = contents["objects"]
    design = next(record for record in objects if "root" in record)
    stack = objects[design["root"]["$object"]]
    for _ in range(40):
        member = {"$object": len(objects)} if holds_itself else design["root"]
        objects.append(stack | {"members": [member, member]})
        design["root"] = {"$object": len(objects) - 1}
    assert_damaged(with_contents(source, tmp_path / "p.ewb", contents))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("document", "table"), -1),
        (("document", "setup"), 7),
        (("setups", 0, "target"), "nope"),
        (("setups", 0, "excluded_rows"), [80]),
        (("setups", 0, "folds"), "3"),
        (("tables", 0, "columns"), []),
        (("tables", 0, "columns", 2, "levels"), ["red"]),
        (("problems", 0, "positive"), 2),
        (("problems", 0, "inputs"), []),
        (("designs", 0, "root", "block"), "nope"),
        (("designs", 0, "root", "weight"), []),
        (("designs", 0, "root", "settings", "k"), "two"),
        (("runs", 0, "folds"), [0]),
        (("runs", 0, "fold_models"), [{"$node": 0}] * 4),
        (("runs", 0, "results"), {}),
        (("weight_histories", 0, "alphas"), [1.0]),
    ],
    ids=str,
)
def test_parts_that_do_not_fit_together_are_refused(saved, tmp_path, place, value):
    contents = contents_of(saved)
    record = contents
    for key in place[:-1]:
        record = record[key]
    record[place[-1]] = value
    assert_damaged(with_contents(saved, tmp_path / "p.ewb", contents))


def entry_bytes(path, name):
    with zipfile.ZipFile(path) as project:
        return np.frombuffer(project.read(name), np.uint8).copy()


def with_other_digits(source, target, draws):
    text = entry_bytes(source, "contents.json")
    digits = np.flatnonzero((text >= ord("0")) & (text <= ord("9")))
    text[draws.choice(digits, 5)] = draws.integers(ord("0"), ord("9") + 1, 5)
    with_entries(source, target, {"contents.json": text.tobytes()})


def with_other_indices(source, target, draws):
    lengths = contents_of(source).get("array_lengths")
    name = "arrays/int32/0.zst" if lengths else "arrays/int32.bin"
    data = entry_bytes(source, name)
    if lengths:
        unpacked = pyarrow.decompress(data, 4 * lengths["int32"], "zstd")
        data = np.frombuffer(unpacked, np.uint8).copy()
    data[draws.choice(len(data), 5)] = draws.integers(0, 256, 5)
    damaged = pyarrow.compress(data, "zstd", asbytes=True) if lengths else data.tobytes()
    with_entries(source, target, {name: damaged})


def cut_or_overwritten(source, target, draws):
    data = source.read_bytes()
    position = draws.integers(len(data))
    rest = draws.bytes(4) + data[position + 4 :] if draws.random() < 0.5 else b""
    target.write_bytes(data[:position] + rest)


def count_refusals(source, target, tries):
    """A project that does open must be safe to predict with."""
    refusals = 0
    for damage in (with_other_digits, with_other_indices, cut_or_overwritten):
        for seed in range(tries):
            damage(source, target, np.random.default_rng(seed))
            try:
                run = open_project(target).run
            except UserError:
                refusals += 1
            else:
                answer = answer_compiled(run.model, run.problem.data.X)
                assert len(answer.values) == len(run.problem.rows)
    return refusals


def test_seeded_corruption_is_refused_or_harmless(saved, tmp_path):
    assert count_refusals(saved, tmp_path / "p.ewb", tries=50) > 100


def test_seeded_corruption_of_format_1_is_refused_or_harmless(tmp_path):
    assert count_refusals(project_path("stopped"), tmp_path / "p.ewb", tries=30) > 60
