"""Run as its own process: loads the export named on the command line and scores the JSON columns on stdin."""

import json
import pickle
import runpy
import sys
import warnings

import pandas as pd

sys.modules.update(dict.fromkeys(["workbench", "sklearn", "numba", "scipy", "PySide6"]))  # type: ignore[arg-type]
warnings.simplefilter("ignore")
path = sys.argv[-1]
if path.endswith(".py"):
    model = runpy.run_path(path)["load"](path[:-3] + ".npz")
else:
    with open(path, "rb") as file:
        model = pickle.load(file)
frame = pd.DataFrame(json.load(sys.stdin.buffer))
predictions = model.predict(frame)
values = predictions[:, None] if model.classes_ is None else model.predict_proba(frame)
json.dump({"values": values.tolist(), "labels": predictions.tolist()}, sys.stdout)
