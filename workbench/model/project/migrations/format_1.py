"""Format 1 to format 2.

Format 1 was a dump of that release's classes: a list of `objects`, each with its class's fields,
which refer to each other as {"$object": position}.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.model.project.migrations.format_1_defaults import DEFAULTS, DEFAULTS_FOR_NUMBERS

Record = dict[str, Any]
Reference = dict[str, int]
POOLS = ("tables", "setups", "designs", "problems", "runs", "answers", "weight_histories")
FINAL_TEST_FOLD = -1


def from_format_1(contents: Record) -> Record:
    return _Migration(contents["objects"]).project(contents["project"])


def _renamed(record: Record, **old_names: str) -> Record:
    """A copy, in which each keyword takes the place of the old name that it is given."""
    new_names = {old: new for new, old in old_names.items()}
    return {new_names.get(name, name): value for name, value in record.items()}


class _Migration:
    """Each method takes a reference to an old object. A field that it does not name is kept."""

    def __init__(self, objects: list[Record]) -> None:
        self._objects = objects
        self._pools: dict[str, list[Record]] = {name: [] for name in POOLS}
        self._positions: dict[tuple[str, int], int] = {}
        self._blocks: dict[int, Record] = {}

    def project(self, reference: Reference) -> Record:
        old = self._old(reference)
        return {
            "document": self._document(old["document"]),
            "run_list": [self._entry(entry) for entry in old["records"]],
            "shown_run": self._pooled("runs", old["run"], self._run),
            **self._pools,
        }

    def _old(self, reference: Reference) -> Record:
        return self._objects[reference["$object"]]

    def _pooled(
        self, pool: str, reference: Reference | None, convert: Callable[[Reference], Record]
    ) -> int | None:
        if reference is None:
            return None
        key = (pool, reference["$object"])
        if key not in self._positions:
            self._pools[pool].append(convert(reference))
            self._positions[key] = len(self._pools[pool]) - 1
        return self._positions[key]

    def _document(self, reference: Reference) -> Record:
        old = self._old(reference)
        return {
            "table": self._pooled("tables", old["table"], self._table),
            "setup": self._pooled("setups", old["setup"], self._setup),
            "design": self._pooled("designs", old["design"], self._design),
        }

    def _entry(self, reference: Reference) -> Record:
        old = self._old(reference)
        entry = old | {
            "setup": self._pooled("setups", old["setup"], self._setup),
            "design": self._pooled("designs", old["design"], self._design),
            "run": self._pooled("runs", old["run"], self._run),
        }
        if old["run"] is not None:
            problem = self._old(self._old(old["run"])["problem"])
            entry["table_name"] = self._old(problem["table"])["name"]
        return entry

    def _table(self, reference: Reference) -> Record:
        old = self._old(reference)
        return {
            "name": old["name"],
            "file": {"full_path": old["path"]} if old["path"] else None,
            "columns": [self._old(column) for column in old["columns"]],
            "choices": self._old(old["options"]),
            "reading": self._old(old["reading"]),
            "notices": old["notices"],
        }

    def _setup(self, reference: Reference) -> Record:
        setup = _renamed(self._old(reference), final_test="hide_test", excluded_rows="excluded")
        corrections = setup.pop("corrections")
        setup["corrected_rows"] = [row for row, _ in corrections]
        setup["corrected_values"] = [value for _, value in corrections]
        return setup

    def _design(self, reference: Reference) -> Record:
        old = self._old(reference)
        return old | {
            "root": None if old["root"] is None else self._block(old["root"]),
            "decision": self._old(old["decision"]),
        }

    def _block(self, reference: Reference) -> Record:
        # Once each, or a few blocks that each hold the next twice would never finish.
        position = reference["$object"]
        if position not in self._blocks:
            block = _renamed(self._old(reference), block="kind", id="uid")
            block |= _spelt_out(block["block"], block.pop("params"))
            block["members"] = [self._block(member) for member in block["members"]]
            if block["final"] is not None:
                block["final"] = self._block(block["final"])
            self._blocks[position] = block
        return self._blocks[position]

    def _problem(self, reference: Reference) -> Record:
        problem = _renamed(self._old(reference), table_rows="rows", dataset="data")
        return problem | {
            "table": self._pooled("tables", problem["table"], self._table),
            "setup": self._pooled("setups", problem["setup"], self._setup),
            "dataset": self._dataset(problem["dataset"]),
        }

    def _dataset(self, reference: Reference) -> Record:
        dataset = _renamed(self._old(reference), targets="y", fold_of_row="fold")
        dataset["columns"] = list(dataset.pop("X").T)
        return dataset

    def _run(self, reference: Reference) -> Record:
        run = _renamed(self._old(reference), final_test="test_answer", weight_histories="histories")
        run.pop("fits", None)  # the engine has changed since
        dataset = self._dataset(self._old(run["problem"])["data"])
        return run | {
            "problem": self._pooled("problems", run["problem"], self._problem),
            "design": self._pooled("designs", run["design"], self._design),
            "results": {uid: self._result(result) for uid, result in run["results"].items()},
            "baseline": self._baseline(run["baseline"], dataset),
            "final_test": self._pooled("answers", run["final_test"], self._answer),
            "weight_histories": {
                uid: self._pooled("weight_histories", history, self._history)
                for uid, history in run["weight_histories"].items()
            },
        }

    def _answer(self, reference: Reference) -> Record:
        return _renamed(self._old(reference), raw_scores="scores")

    def _result(self, reference: Reference) -> Record:
        """Without its scores, which are then computed: recall and F1 left out unanswered rows."""
        old = self._old(reference)
        held_out = self._pooled("answers", old["answer"], self._answer)
        return {"held_out": held_out, "seconds": old["seconds"]}

    def _baseline(self, reference: Reference, dataset: Record) -> Record:
        """It answered each fold's own commonest class, though its title names a single one."""
        baseline = self._result(reference)
        answer = self._pools["answers"][baseline["held_out"]]
        if answer["labels"] is not None:
            targets = dataset["targets"][dataset["fold_of_row"] != FINAL_TEST_FOLD]
            classes, counts = np.unique(targets, return_counts=True)
            answer["labels"] = np.full_like(answer["labels"], classes[counts.argmax()])
        return baseline

    def _history(self, reference: Reference) -> Record:
        history = _renamed(
            self._old(reference),
            matrix="X",
            targets="y",
            dataset_rows="rows",
            checkpoint_log_weights="log_weights",
            checkpoint_miss_counts="miss_counts",
        )
        history["features"] = [self._old(feature) for feature in history["features"]]
        return history


def _spelt_out(kind: str, params: Record) -> Record:
    """Format 1 held only the settings that the user had set."""
    for_numbers = DEFAULTS_FOR_NUMBERS.get(kind, {})
    return {
        "settings": DEFAULTS[kind] | params,
        "settings_for_numbers": {
            name: value for name, value in for_numbers.items() if name not in params
        },
        "set_by_user": list(params),
    }
