"""Designs as JSON, and the templates that ship as such files."""

from __future__ import annotations

import json
import os
import reprlib
import sys
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import is_number
from workbench.model.design.design import DEEPEST, MOST_BLOCKS, Block, Decision, Design
from workbench.model.resources import resource
from workbench.runtime.errors import UserError

BLOCK_KEYS = ("block", "params", "members", "final", "name", "enabled")
DEFAULT_MEMBERS = ({"block": "linear"}, {"block": "random_forest"}, {"block": "gradient_boosting"})
DEFAULT_TEMPLATE = "starter"
LARGEST_FILE = 2**20


@dataclass(frozen=True)
class _OverlongNumber:
    """Stands in for an integer that Python will not convert, so that its setting can refuse it."""

    digits: int

    def __repr__(self) -> str:
        return f"one of {self.digits:,} digits"


def _whole_number(text: str) -> int | _OverlongNumber:
    try:
        return int(text)
    except ValueError:
        return _OverlongNumber(len(text))


def _with_weights(members: list[Block], weights: list[Any]) -> list[Block]:
    rows = [row if isinstance(row, list) else [row] for row in weights]
    if len(rows) != len(members) or not all(
        row and all(is_number(w) and w >= 0 for w in row) for row in rows
    ):
        raise UserError(
            f"'weights' needs a number of 0 or more, or a list of them, for each of the {len(members)} members."
        )
    return [
        replace(member, weight=tuple(map(float, row)))
        for member, row in zip(members, rows, strict=True)
    ]


def _seed(value: Any) -> int:
    if type(value) is not int or value < 0:
        raise UserError(
            "'random_state' must be a whole number of 0 or more, "
            f"of at most {sys.get_int_max_str_digits():,} digits, not {reprlib.repr(value)}."
        )
    return value


def _block(record: Any, depth: int) -> Block:
    if depth > DEEPEST:
        raise UserError(f"The design nests deeper than the limit of {DEEPEST} levels. Flatten it.")
    if not isinstance(record, dict) or not isinstance(record.get("block"), str):
        raise UserError('Each block must be an object such as {"block": "tree"}.')
    if record["block"] not in CATALOGUE:
        raise UserError(
            f"There is no block '{record['block']}'. The blocks are {', '.join(CATALOGUE)}."
        )
    if unknown := [key for key in record if key not in BLOCK_KEYS]:
        raise UserError(
            f"A block has no key '{unknown[0]}'. Its keys are {', '.join(BLOCK_KEYS)}; settings go under params."
        )
    spec = CATALOGUE[record["block"]]
    given = record.get("params", {})
    listed = record.get(
        "members", list(DEFAULT_MEMBERS) if spec.members and spec.members.many else []
    )
    name, enabled = record.get("name", ""), record.get("enabled", True)
    if not (
        isinstance(given, dict)
        and isinstance(listed, list)
        and isinstance(name, str)
        and isinstance(enabled, bool)
    ):
        raise UserError(
            f"In '{spec.id}', params must be an object, members a list, name a text and enabled true or false."
        )
    if len(listed) > (
        MOST_BLOCKS if spec.members and spec.members.many else 1 if spec.members else 0
    ):
        most = (
            "no members"
            if not spec.members
            else f"at most {MOST_BLOCKS} members"
            if spec.members.many
            else "one member"
        )
        raise UserError(f"'{spec.id}' takes {most}. To combine models, put them in a voting block.")
    if record.get("final") is not None and not spec.final:
        raise UserError(f"'{spec.id}' has no final model. Only stacking does.")
    given, members = dict(given), list[Block]()
    for entry in listed:
        member = _block(entry, depth + 1)
        twins = sum(
            other.params == member.params and other.kind == member.kind for other in members
        )
        members.append(
            member if "random_state" in entry.get("params", {}) else replace(member, seed=twins)
        )
    try:
        seed = _seed(given.pop("random_state", 0) or 0)
        if spec.id == "voting" and isinstance(given.get("weights"), list):
            members = _with_weights(members, given["weights"])
            given["weights"] = "manual"
        params = {key: spec.param(key).accept(value) for key, value in given.items()}
    except UserError as error:
        raise UserError(f"{name or spec.name}: {error}") from None
    final = None if record.get("final") is None else _block(record["final"], depth + 1)
    return Block(spec.id, params, tuple(members), final, name, enabled, seed=seed)


def _decision(record: Any) -> Decision:
    known = asdict(Decision())
    if isinstance(record, dict) and set(record) <= set(known):
        decision = Decision(**record)
        costs = all(
            is_number(cost) and cost > 0 for cost in (decision.false_alarm_cost, decision.miss_cost)
        )
        threshold = decision.threshold
        if (
            costs
            and isinstance(decision.tuned, bool)
            and (threshold is None or (is_number(threshold) and 0 <= threshold <= 1))
        ):
            return decision
    raise UserError(
        "'decision' takes a threshold from 0 to 1, or tuned: true with a false_alarm_cost and a miss_cost above 0."
    )


def design_from_record(record: Any) -> Design:
    outer = record if isinstance(record, dict) else {}
    root = _block(
        {key: value for key, value in outer.items() if key not in ("decision", "searched")}, 1
    )
    design = Design(
        replace(root, enabled=True),
        _decision(outer.get("decision", {})),
        bool(outer.get("searched")),
    )
    if len(design.blocks()) > MOST_BLOCKS:
        raise UserError(
            f"The design has more than the limit of {MOST_BLOCKS} blocks. Use bagging for many copies."
        )
    return design


def block_record(block: Block) -> dict[str, Any]:
    params = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in block.params.items()
    }
    if block.kind == "voting" and params.get("weights") == "manual":
        params["weights"] = [
            list(m.weight) if len(m.weight) > 1 else m.weight[0] for m in block.members
        ]
    record: dict[str, Any] = {"block": block.kind}
    if block.name:
        record["name"] = block.name
    if not block.enabled:
        record["enabled"] = False
    if block.seed:
        params["random_state"] = block.seed
    if params:
        record["params"] = params
    if block.members or block.takes_many:
        record["members"] = [block_record(member) for member in block.members]
        for at, member in enumerate(block.members):  # a twin would be given a new seed on loading
            if not member.seed and any(other.kind == member.kind for other in block.members[:at]):
                record["members"][at].setdefault("params", {})["random_state"] = 0
    if block.final:
        record["final"] = block_record(block.final)
    return record


def design_record(design: Design) -> dict[str, Any]:
    if design.root is None:
        raise UserError("The design is empty. Drag a model from the palette first.")
    record = block_record(design.root)
    if design.decision != Decision():
        record["decision"] = asdict(design.decision)
    if design.searched:
        record["searched"] = True
    return record


def design_from_text(text: str | bytes, source: str) -> Design:
    if len(text) > LARGEST_FILE:
        raise UserError(f"{source} holds more than the limit of 1 MB, so it is not a design.")
    try:
        return design_from_record(json.loads(text, parse_int=_whole_number))
    except json.JSONDecodeError as error:
        raise UserError(
            f"{source} is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}."
        ) from None
    except (UnicodeDecodeError, RecursionError):
        raise UserError(
            f"{source} is not a design. A design is a small JSON file, saved as UTF-8."
        ) from None
    except UserError as error:
        raise UserError(f"{source}: {error}") from None


def load_design(path: str | Path) -> Design:
    path = Path(path)
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UserError(
                f"{path.name} is larger than the limit of 1 MB for a design. Check that it is the right file."
            )
        return design_from_text(path.read_bytes(), path.name)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None


def save_design(design: Design, path: str | Path) -> None:
    from workbench.data.writing.safe_writing import atomic_write

    text = json.dumps(design_record(design), indent=2, ensure_ascii=False)
    with atomic_write(path) as stream:
        stream.write(f"{text}\n".encode())


class Template(NamedTuple):
    title: str
    help: str
    design: dict[str, Any]


@cache
def templates() -> dict[str, Template]:
    return {
        name: Template(**entry)
        for name, entry in json.loads(resource("templates.json").read_bytes()).items()
    }


def named_design(name: str) -> Design:
    """A block with its defaults, a template, or a JSON file."""
    if name in CATALOGUE:
        return design_from_record({"block": name})
    if name in templates():
        return design_from_record(templates()[name].design)
    if os.path.exists(name):
        return load_design(name)
    raise UserError(
        f"'{name}' is no block, template or file. The blocks are {', '.join(CATALOGUE)}; "
        f"the templates are {', '.join(templates())}; or use auto."
    )
