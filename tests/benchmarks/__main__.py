"""python -m tests.benchmarks [NAME ...] prints the tables of docs/performance.md. With no name, it runs them all."""

import os
import platform
import sys
import warnings
from importlib import import_module

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

BENCHMARKS = {
    "speed": "speed",
    "vote": "speed",
    "million": "speed",
    "scale": "large",
    "reading": "large",
    "workbook": "workbook",
    "history": "large",
    "window": "window",
    "defaults": "accuracy",
    "auto": "accuracy",
    "published": "published",
    "wrong_labels": "wrong_labels",
    "soak": "soak",
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]).difference(BENCHMARKS):
        sys.exit(f"There is no benchmark {unknown.pop()}. Choose from {', '.join(BENCHMARKS)}.")
    warnings.simplefilter("ignore")
    import_module("workbench.engine.warm_up").warm_up()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"## {name}\n", flush=True)
        getattr(import_module(f"tests.benchmarks.{BENCHMARKS[name]}"), name)()
