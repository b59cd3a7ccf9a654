"""Prints the tables of docs/performance.md. With no name, it runs every benchmark.

python -m tests.benchmarks [NAME ...]
"""

import os
import platform
import sys
import warnings
from importlib import import_module

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# Each is a function of that name in this module.
BENCHMARKS = {
    "speed": "speed",
    "stumps": "speed",
    "vote": "speed",
    "million": "speed",
    "scale": "large",
    "reading": "large",
    "scoring": "scoring",
    "workbook": "workbook",
    "history": "large",
    "projects": "sizes",
    "suspects": "sizes",
    "start": "start",
    "window": "window",
    "app": "app",
    "defaults": "accuracy",
    "auto": "auto_build",
    "auto_longer": "auto_build",
    "columns": "preparation",
    "reviews": "preparation",
    "published": "published",
    "wrong_labels": "wrong_labels",
    "reasons": "reasons",
    "ranges": "ranges",
    "drift": "drift",
    "segments": "segments",
    "soak": "soak",
}


def main(names):
    for name in names:
        if name not in BENCHMARKS:
            sys.exit(f"There is no benchmark {name}. Choose from {', '.join(BENCHMARKS)}.")
    warnings.simplefilter("ignore")
    from workbench.engine.warm_up import warm_up  # numpy must load after the settings above

    warm_up()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    for name in names or BENCHMARKS:
        print(f"## {name}\n", flush=True)
        module = import_module(f"tests.benchmarks.{BENCHMARKS[name]}")
        getattr(module, name)()


if __name__ == "__main__":
    main(sys.argv[1:])
