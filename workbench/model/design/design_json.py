"""Designs as the JSON that users write and share, and the templates that ship in that form.

It holds only the settings that were set. A project stores its designs in full instead.
"""

from __future__ import annotations

import json
import os
import reprlib
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from workbench.data.writing.safe_writing import atomic_write
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import BlockSpec, is_number
from workbench.model.design.design import DEEPEST, MOST_BLOCKS, Block, Decision, Design, new_block
from workbench.model.resources import resource
from workbench.runtime.errors import UserError

Record = dict[str, Any]
BLOCK_KEYS = ("block", "params", "members", "final", "name", "enabled", "number")
DESIGN_KEYS = ("decision", "searched")  # which only the outermost block may have
THRESHOLD_KEYS = ("threshold", "tuned", "false_alarm_cost", "miss_cost")
DECISION_KEYS = (*THRESHOLD_KEYS, "calibrated")
KEY_TYPES = {"params": dict, "members": list, "name": str, "enabled": bool}
DEFAULT_MEMBERS = ({"block": "linear"}, {"block": "random_forest"}, {"block": "gradient_boosting"})
DEFAULT_TEMPLATE = "starter"
LARGEST_FILE = 2**20


def design_from_record(record: object) -> Design:
    outermost = record if isinstance(record, dict) else {}
    root_record = {key: value for key, value in outermost.items() if key not in DESIGN_KEYS}
    root = _read_block(root_record, depth=1)
    design = Design(
        root=replace(root, enabled=True),
        decision=_read_decision(outermost.get("decision", {})),
        searched=bool(outermost.get("searched")),
    )
    if len(design.blocks()) > MOST_BLOCKS:
        raise UserError(
            f"The design has more than the limit of {MOST_BLOCKS} blocks. "
            "Use bagging for many copies."
        )
    return design


def _read_block(record: Any, depth: int) -> Block:
    if depth > DEEPEST:
        raise UserError(f"The design nests deeper than the limit of {DEEPEST} levels. Flatten it.")
    spec = _spec_of(record)
    _check_keys(record, spec)
    member_records = _member_records(record, spec)
    if record.get("final") is not None and spec.final is None:
        raise UserError(f"'{spec.id}' has no final model. Only stacking does.")
    block = Block(
        kind=spec.id,
        name=record.get("name", ""),
        number=_read_number(record.get("number", 0)),
        enabled=record.get("enabled", True),
        members=_read_members(member_records, depth + 1),
    )
    try:
        block = _with_params(block, record.get("params", {}))
    except UserError as error:
        raise UserError(f"{block.name or spec.name}: {error}") from None
    if record.get("final") is None:
        return block
    return replace(block, final=_read_block(record["final"], depth + 1))


def _spec_of(record: object) -> BlockSpec:
    if not isinstance(record, dict) or not isinstance(record.get("block"), str):
        raise UserError('Each block must be an object such as {"block": "tree"}.')
    kind = record["block"]
    if kind not in CATALOGUE:
        raise UserError(f"There is no block '{kind}'. The blocks are {', '.join(CATALOGUE)}.")
    return CATALOGUE[kind]


def _check_keys(record: Record, spec: BlockSpec) -> None:
    for key in record:
        if key not in BLOCK_KEYS:
            raise UserError(
                f"A block has no key '{key}'. Its keys are {', '.join(BLOCK_KEYS)}; "
                "settings go under params."
            )
    for key, key_type in KEY_TYPES.items():
        if key in record and not isinstance(record[key], key_type):
            raise UserError(
                f"In '{spec.id}', params must be an object, members a list, name a text "
                "and enabled true or false."
            )


def _member_records(record: Record, spec: BlockSpec) -> list[Any]:
    members = record.get("members", [])
    if spec.members is None:
        most = 0
        limit_in_words = "no members"
    elif spec.members.many:
        members = record.get("members", list(DEFAULT_MEMBERS))
        most = MOST_BLOCKS
        limit_in_words = f"at most {MOST_BLOCKS} members"
    else:
        most = 1
        limit_in_words = "one member"
    if len(members) > most:
        raise UserError(
            f"'{spec.id}' takes {limit_in_words}. To combine models, put them in a voting block."
        )
    return members


def _read_members(records: list[Any], depth: int) -> tuple[Block, ...]:
    """Twins get seeds of their own, unless the file gives them one."""
    members: list[Block] = []
    for record in records:
        member = _read_block(record, depth)
        if "random_state" not in record.get("params", {}):
            n_twins = sum(_are_twins(member, earlier) for earlier in members)
            member = replace(member, seed=n_twins)
        members.append(member)
    return tuple(members)


def _are_twins(first: Block, second: Block) -> bool:
    return first.kind == second.kind and first.params == second.params


def _with_params(block: Block, params: Record) -> Block:
    """In JSON, the params also hold the block's seed and its members' weights."""
    params = dict(params)
    seed = _read_seed(params.pop("random_state", 0) or 0)
    members = block.members
    if block.kind == "voting" and isinstance(params.get("weights"), list):
        members = _with_weights(members, params["weights"])
        params["weights"] = "manual"
    if params.get("loss") == "quantile" and "alpha" in params:  # scikit-learn has both spellings
        params.setdefault("quantile", params.pop("alpha"))
    accepted = {name: block.spec.param(name).accept(value) for name, value in params.items()}
    return replace(block, params=accepted, members=members, seed=seed)


def _read_number(value: object) -> int:
    if type(value) is not int or not 0 <= value <= MOST_BLOCKS:
        raise UserError(
            f"A block's 'number' must be a whole number up to {MOST_BLOCKS}, "
            f"not {reprlib.repr(value)}."
        )
    return value


def _read_seed(value: object) -> int:
    if type(value) is not int or value < 0:
        raise UserError(
            "'random_state' must be a whole number of 0 or more, "
            f"of at most {sys.get_int_max_str_digits():,} digits, not {reprlib.repr(value)}."
        )
    return value


def _with_weights(members: tuple[Block, ...], entries: list[Any]) -> tuple[Block, ...]:
    weights = [entry if isinstance(entry, list) else [entry] for entry in entries]
    if len(weights) != len(members) or not all(map(_is_weight, weights)):
        raise UserError(
            "'weights' needs a number of 0 or more, or a list of them, "
            f"for each of the {len(members)} members."
        )
    return tuple(
        replace(member, weight=tuple(map(float, weight)))
        for member, weight in zip(members, weights, strict=True)
    )


def _is_weight(numbers: list[Any]) -> bool:
    return bool(numbers) and all(is_number(number) and number >= 0 for number in numbers)


def _read_decision(record: object) -> Decision:
    if isinstance(record, dict) and set(record) <= set(DECISION_KEYS):
        decision = Decision(**record)
        if _is_valid(decision):
            return decision
    raise UserError(
        "'decision' takes calibrated: true or false, and a threshold from 0 to 1, "
        "or tuned: true with a false_alarm_cost and a miss_cost above 0."
    )


def _is_valid(decision: Decision) -> bool:
    threshold = decision.threshold
    if threshold is not None and not (is_number(threshold) and 0 <= threshold <= 1):
        return False
    costs = (decision.false_alarm_cost, decision.miss_cost)
    if not all(is_number(cost) and cost > 0 for cost in costs):
        return False
    return isinstance(decision.tuned, bool) and isinstance(decision.calibrated, bool)


def design_record(design: Design) -> Record:
    if design.root is None:
        raise UserError("The design is empty. Drag a model from the palette first.")
    record = block_record(design.root, with_numbers=not _is_numbered_in_order(design.root))
    if design.decision != Decision():
        keys = DECISION_KEYS if design.decision.calibrated else THRESHOLD_KEYS
        record["decision"] = {key: getattr(design.decision, key) for key in keys}
    if design.searched:
        record["searched"] = True
    return record


def _is_numbered_in_order(root: Block) -> bool:
    """Then reading it gives each block its number again, so none need be written."""
    in_order = Design(root.unnumbered()).blocks()
    return [block.number for block in in_order] == [block.number for block in root.walk()]


def block_record(block: Block, *, with_numbers: bool = False) -> Record:
    """Without the keys that have their defaults."""
    record: Record = {"block": block.kind}
    if block.name:
        record["name"] = block.name
    if with_numbers and block.number > 1:
        record["number"] = block.number
    if not block.enabled:
        record["enabled"] = False
    params = _params_record(block)
    if params:
        record["params"] = params
    if block.members or block.takes_many:
        record["members"] = _members_record(block.members, with_numbers=with_numbers)
    if block.final is not None:
        record["final"] = block_record(block.final, with_numbers=with_numbers)
    return record


def _params_record(block: Block) -> Record:
    params = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in block.params.items()
    }
    if params.get("loss") == "quantile":
        params.pop("alpha", None)  # Huber's, which would be read as the quantile
    if block.has_manual_weights:
        weights = [member.weight for member in block.members]
        params["weights"] = [list(weight) if len(weight) > 1 else weight[0] for weight in weights]
    if block.seed:
        params["random_state"] = block.seed
    return params


def _members_record(members: tuple[Block, ...], *, with_numbers: bool) -> list[Record]:
    records = []
    earlier_kinds = set()
    for member in members:
        record = block_record(member, with_numbers=with_numbers)
        if not member.seed and member.kind in earlier_kinds:
            record.setdefault("params", {})["random_state"] = 0  # or loading might give it another
        earlier_kinds.add(member.kind)
        records.append(record)
    return records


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
        return _OverlongNumber(digits=len(text))


def design_from_text(text: str | bytes, source: str) -> Design:
    """`source` names the text in messages."""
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
                f"{path.name} is larger than the limit of 1 MB for a design. "
                "Check that it is the right file."
            )
        return design_from_text(path.read_bytes(), source=path.name)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None


def save_design(design: Design, path: str | Path) -> None:
    text = json.dumps(design_record(design), indent=2, ensure_ascii=False)
    with atomic_write(path) as stream:
        stream.write(f"{text}\n".encode())


class Template(NamedTuple):
    title: str
    help: str
    design: Record


@cache
def templates() -> dict[str, Template]:
    entries = json.loads(resource("templates.json").read_bytes())
    return {name: Template(**entry) for name, entry in entries.items()}


def named_design(name: str) -> Design:
    """A block as the palette gives it, a template, or a JSON file."""
    if name in CATALOGUE:
        return design_from_record({"block": name, "params": new_block(name).params})
    if name in templates():
        return design_from_record(templates()[name].design)
    if os.path.exists(name):
        return load_design(name)
    raise UserError(
        f"'{name}' is no block, template or file. The blocks are {', '.join(CATALOGUE)}; "
        f"the templates are {', '.join(templates())}; or use auto."
    )
