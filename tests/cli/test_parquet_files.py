"""Parquet in and out of the commands, beside the same tables in CSV."""

import pickle
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.data.typed_frame import typed_frame
from workbench.cli.main import main
from workbench.model.project.project import open_project

TRAIN = "--target y --hold-out --formula 'high=[single]>0.1' --design"


def run(line):
    assert main(shlex.split(line)) == 0


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new = typed_frame(seed=1)
    new.loc[0, "single"] = np.float32(0.1)
    for name, frame in {"old": typed_frame(), "new": new}.items():
        frame.to_parquet(f"{name}.parquet")
        frame.to_csv(f"{name}.csv", index=False)
        european = frame.assign(
            amount=frame["amount"].astype(float), day=[f"{day:%d/%m/%Y}" for day in frame["day"]]
        )
        european.to_csv(f"{name}.txt", index=False, sep=";", decimal=",")


def predictions(model, data):
    run(f"predict {model} {data} --out scored.parquet")
    return pd.read_parquet("scored.parquet")["prediction"].tolist()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("design", ["linear", "tree"])
def test_the_format_changes_no_prediction(design):
    found = []
    for suffix in ("parquet", "csv", "txt"):
        run(f"train old.{suffix} {TRAIN} {design} --export model.pkl")
        found += [predictions("model.pkl", f"new.{other}") for other in ("parquet", "txt")]
        export = pickle.loads(Path("model.pkl").read_bytes())
        frames = [
            pd.read_parquet("new.parquet").set_index("day"),
            pd.read_parquet("new.parquet", dtype_backend="pyarrow"),
        ]
        for frame in frames:
            np.testing.assert_allclose(export.predict(frame), found[0], rtol=1e-12)
    assert len(set(found[0])) > 3
    assert all(each == found[0] for each in found)


def test_a_project_of_parquet_reopens_and_scores():
    run(f"train old.parquet {TRAIN} linear --project work.ewb")
    assert open_project("work.ewb").document.table.reading.is_parquet
    run("train new.parquet --like work.ewb")
    run("predict work.ewb new.parquet --out top.parquet --top 9 --contributions parts.parquet")
    top = pq.read_table("top.parquet")
    given = pq.read_table("new.parquet")
    rows = top["long id"].to_numpy() - 2**60
    assert top.drop_columns("prediction").equals(given.take(rows))
    assert np.allclose(pd.read_parquet("parts.parquet").sum(axis=1), top["prediction"])

    run("predict work.ewb new.parquet --out from_parquet.csv")
    run("predict work.ewb new.csv --out from_csv.csv")
    assert Path("from_parquet.csv").read_bytes() == Path("from_csv.csv").read_bytes()


def test_the_table_as_understood_is_written_with_types():
    run("inspect old.txt --out clean.parquet")
    clean = pq.read_table("clean.parquet")
    frame = typed_frame()
    assert clean["long id"].to_pylist() == frame["long id"].tolist()
    assert clean["day"].to_pylist() == frame["day"].tolist()
    assert clean["code"].to_pylist() == frame["code"].tolist()
    assert set(clean["plan"].to_pylist()) == {"None", "=gold", "é", None}
    types = {name: clean[name].type for name in ("count", "amount", "flag", "zoned")}
    assert list(types.values()) == [pa.int64(), pa.float64(), pa.bool_(), pa.timestamp("us")]
