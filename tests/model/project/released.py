"""The projects that the release wrote, and what it said of them."""

import json
from pathlib import Path

import numpy as np

FIXTURES = Path(__file__).parents[2] / "fixtures"
WITH_RUNS = ("two-classes", "many-classes", "numbers", "stopped", "other-table")
NAMES = (*WITH_RUNS, "untrained")


def folder_of(name):
    return FIXTURES / f"format-1-{name}"


def project_path(name):
    return folder_of(name) / "project.ewb"


def expected_of(name):
    return json.loads((folder_of(name) / "expected.json").read_text(encoding="utf-8"))


def as_json(value):
    """With lists for tuples, to compare with what was expected."""
    return json.loads(json.dumps(value))


def as_floats(scores):
    """JSON has null for a score that could not be measured."""
    return {name: np.nan if value is None else value for name, value in scores.items()}
