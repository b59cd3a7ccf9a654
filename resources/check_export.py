"""Loads the export named on the command line, and scores the JSON columns on stdin.

It runs as its own process, in which an export can import none of what it must not need.
"""

import json
import pickle
import runpy
import sys
import warnings

import pandas as pd

for name in ("workbench", "sklearn", "numba", "scipy", "PySide6"):
    sys.modules[name] = None  # type: ignore[assignment]  # so that importing it fails
warnings.simplefilter("ignore")
path = sys.argv[-1]
if path.endswith(".py"):
    load = runpy.run_path(path)["load"]
    model = load(path[: -len(".py")] + ".npz")
else:
    with open(path, "rb") as file:
        model = pickle.load(file)
frame = pd.DataFrame(json.load(sys.stdin.buffer))
predictions = model.predict(frame)
values = predictions[:, None] if model.classes_ is None else model.predict_proba(frame)
json.dump({"values": values.tolist(), "labels": predictions.tolist()}, sys.stdout)
