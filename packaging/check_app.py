"""Put a built app through its commands. It fails on a kernel or a module that the app lacks.

.venv/bin/python packaging/check_app.py dist/ensemble-workbench/ensemble-workbench
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from workbench.engine.core.shipped_kernels import NOT_SHIPPED
from workbench.model.design.blocks import CATALOGUE
from workbench.model.problem.tasks import CLASSES, NUMBERS

ROWS = 400
TRAIN = "--target y --design design.json --folds 2 --project p.ewb --export m.pkl --report r.html"
FOR_EACH_TARGET = (
    f"train data.csv {TRAIN} --weights weights.csv",
    "predict p.ewb data.csv --out scored.csv --top 5 --reasons 2",
)
FOR_THE_NUMBER = (
    "predict m.pkl data.csv --out scored.xlsx --interval 0.9",
    "inspect data.csv --out data.parquet",
    "train data.parquet --target y --design tree --export m.sql --dialect postgres",
)


def made_table(n_classes: int) -> pd.DataFrame:
    """With gaps and a category. The target is a number if there are no classes."""
    draws = np.random.default_rng(0)
    size, age, noise = draws.normal(size=(3, ROWS))
    colour = draws.choice(["red", "green", "blue"], ROWS)
    y = size + np.abs(age) + np.where(colour == "red", 1, 0) + 0.3 * noise
    if n_classes:
        y = pd.qcut(y, n_classes, labels=list("abc")[:n_classes])
    age[::10] = np.nan
    return pd.DataFrame({"size": size, "age": age, "colour": colour, "y": y})


def vote_of_every_model(task: str) -> dict[str, object]:
    members = [
        {"block": spec.id}
        for spec in CATALOGUE.values()
        if task in spec.tasks and not spec.needs and not (spec.members and spec.members.many)
    ]
    return {"block": "voting", "members": members}


def run(program: Path, line: str, folder: str) -> None:
    done = subprocess.run(
        [program, *line.split()], cwd=folder, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        sys.exit(f"The app failed at '{line}':\n{done.stderr}")
    if NOT_SHIPPED in done.stderr:
        sys.exit(f"engine/warm_up.py misses what '{line}' calls:\n{done.stderr}")


def check_app(program: Path) -> None:
    for n_classes in (2, 3, 0):
        with TemporaryDirectory() as folder:
            made_table(n_classes).to_csv(Path(folder, "data.csv"), index=False)
            design = vote_of_every_model(CLASSES if n_classes else NUMBERS)
            Path(folder, "design.json").write_text(json.dumps(design))
            lines = [*FOR_EACH_TARGET] if n_classes else [*FOR_EACH_TARGET, *FOR_THE_NUMBER]
            for line in lines:
                run(program, line, folder)


if __name__ == "__main__":
    check_app(Path(sys.argv[1]).resolve())
