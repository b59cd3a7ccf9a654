"""A design with every setting spelt out, so that it means the same under any later defaults."""

from __future__ import annotations

from typing import Any

from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import BlockSpec, Param, is_number, is_same_value
from workbench.model.design.design import DEEPEST, MOST_BLOCKS, Block, Decision, Design
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.model.project.schema.fields import Fields, Record
from workbench.model.soundness import require
from workbench.runtime.errors import UserError


def design_record(design: Design) -> Record:
    return {
        "root": None if design.root is None else _block_record(design.root),
        "decision": _decision_record(design.decision),
        "searched": design.searched,
    }


def read_design(fields: Fields, task: str) -> Design:
    """`task` is the one that the design was made for, since a few defaults depend on it."""
    root = fields.optional_part("root")
    if root is not None:
        _check_size(root)
    return Design(
        root=None if root is None else _read_block(root, task),
        decision=_read_decision(fields.part("decision")),
        searched=fields.get("searched", bool, default=False),
    )


def _decision_record(decision: Decision) -> Record:
    return {
        "threshold": decision.threshold,
        "tuned": decision.tuned,
        "false_alarm_cost": decision.false_alarm_cost,
        "miss_cost": decision.miss_cost,
        "calibrated": decision.calibrated,
    }


def _read_decision(fields: Fields) -> Decision:
    return Decision(
        threshold=fields.optional("threshold", float),
        tuned=fields.get("tuned", bool, default=False),
        false_alarm_cost=fields.get("false_alarm_cost", float, default=1.0),
        miss_cost=fields.get("miss_cost", float, default=1.0),
        calibrated=fields.get("calibrated", bool, default=False),
    )


def _block_record(block: Block) -> Record:
    settings = _every_setting(block, CLASSES)
    for_numbers = {
        name: value
        for name, value in _every_setting(block, NUMBERS).items()
        if not is_same_value(value, settings[name])
    }
    return {
        "block": block.kind,
        "id": block.uid,
        "name": block.name,
        "number": block.number,
        "enabled": block.enabled,
        "seed": block.seed,
        "weight": block.weight,
        "weights_searched": block.weights_searched,
        "settings": settings,
        "settings_for_numbers": for_numbers,
        "set_by_user": list(block.params),
        "members": [_block_record(member) for member in block.members],
        "final": None if block.final is None else _block_record(block.final),
    }


def _read_block(fields: Fields, task: str) -> Block:
    spec = CATALOGUE[fields.get("block", str)]
    weight = fields.sequence("weight", float)
    require(weight, "a block's weight")
    final = fields.optional_part("final")
    return Block(
        kind=spec.id,
        uid=fields.get("id", str),
        name=fields.get("name", str, default=""),
        number=fields.get("number", int, default=0),
        enabled=fields.get("enabled", bool, default=True),
        seed=fields.get("seed", int, default=0),
        weight=weight,
        weights_searched=fields.optional("weights_searched", bool),
        params=_read_params(fields, spec, task),
        members=tuple(_read_block(member, task) for member in fields.parts("members")),
        final=None if final is None else _read_block(final, task),
    )


def _every_setting(block: Block, task: str) -> dict[str, Any]:
    defaults = {param.name: param.default_for(task) for param in block.spec.params}
    return defaults | block.params


def _read_params(fields: Fields, spec: BlockSpec, task: str) -> dict[str, Any]:
    """What the user set, and whatever else today's defaults would change."""
    stored = fields.get("settings", dict)
    if task == NUMBERS:
        stored = stored | fields.get("settings_for_numbers", dict, default={})
    values = {}
    changed_defaults = []
    for param in spec.params:
        if param.name in stored:
            values[param.name] = _read_value(param, stored[param.name])
        else:
            values[param.name] = param.before_it_existed(task)
        defaults = (param.default_for(task), param.former_default)
        if not any(is_same_value(values[param.name], default) for default in defaults):
            changed_defaults.append(param.name)
    names = [*fields.sequence("set_by_user", str), *changed_defaults]
    return {name: values[name] for name in names if name in values}


def _read_value(param: Param, value: Any) -> Any:
    """A value that is no longer allowed is kept. `check` asks for another before training."""
    try:
        return param.accept(value)
    except UserError:
        require(_could_have_been_allowed(param, value), "a block's setting")
        return tuple(value) if isinstance(value, list) else value


def _could_have_been_allowed(param: Param, value: Any) -> bool:
    if param.is_numeric:
        return value is None or is_number(value)
    if isinstance(value, list):
        return all(map(is_number, value))
    if isinstance(value, dict):
        return all(map(is_number, value.values()))
    return value is None or isinstance(value, str | bool) or is_number(value)


def _check_size(root: Fields) -> None:
    """Level by level, so that an oversized design is refused before it is built."""
    level = [root]
    n_blocks = 0
    for _ in range(DEEPEST):
        n_blocks += len(level)
        require(n_blocks <= MOST_BLOCKS, "the number of blocks")
        level = [child for block in level for child in _children(block)]
    require(not level, "the design's depth")


def _children(block: Fields) -> list[Fields]:
    final = block.optional_part("final")
    members = block.parts("members")
    return members if final is None else [*members, final]
