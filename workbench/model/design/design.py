"""The design: an immutable tree of blocks. Every edit returns a new one."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.combining import SEARCHED_WEIGHTS
from workbench.model.design.blocks.spec import BlockSpec

MOST_BLOCKS, DEEPEST = 200, 8


def _new_uid() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Block:
    kind: str
    params: dict[str, Any] = field(default_factory=dict)  # only those that were set
    members: tuple[Block, ...] = ()
    final: Block | None = None
    name: str = ""
    enabled: bool = True
    weight: tuple[float, ...] = (
        1.0,
    )  # its say in a vote with manual weights: one number, or one per class
    seed: int = 0  # stored, so that moving a block does not refit it
    uid: str = field(default_factory=_new_uid)
    # Whether a search chose a vote's manual weights. None where nothing says so, as in design JSON.
    weights_searched: bool | None = field(default=None, compare=False)

    @property
    def spec(self) -> BlockSpec:
        return CATALOGUE[self.kind]

    @property
    def children(self) -> tuple[Block, ...]:
        return self.members if self.final is None else (*self.members, self.final)

    @property
    def active_members(self) -> list[Block]:
        return [member for member in self.members if member.enabled]

    @property
    def voters(self) -> list[Block]:
        """The members that are switched on and, where weights are set, have one."""
        is_manual = self.params.get("weights") == "manual"
        return [member for member in self.active_members if any(member.weight) or not is_manual]

    @property
    def active_final(self) -> Block | None:
        return self.final if self.final and self.final.enabled else None

    @property
    def takes_many(self) -> bool:
        return bool(self.spec.members and self.spec.members.many)

    @property
    def fits_members_apart(self) -> bool:
        return self.takes_many and not self.params.get("specialise")

    def walk(self, active_only: bool = False) -> Iterator[Block]:
        yield self
        for child in self.children:
            if child.enabled or not active_only:
                yield from child.walk(active_only)

    def depth(self) -> int:
        return 1 + max((child.depth() for child in self.children), default=0)

    def settings(self, task: str) -> dict[str, Any]:
        return self.spec.settings(self.params, task)

    def title(self, task: str) -> str:
        return self.name or self.spec.name_for(task)

    def show_setting(self, name: str, value: Any) -> str:
        if name == "weights" and value == "manual" and self.weights_searched:
            return SEARCHED_WEIGHTS
        return self.spec.param(name).show(value)

    def with_weights(self, weights: Mapping[str, tuple[float, ...]]) -> Block:
        """The user's own, by member."""
        members = tuple(
            replace(member, weight=weights.get(member.uid, member.weight))
            for member in self.members
        )
        return replace(self, members=members, weights_searched=False).with_params(weights="manual")

    def summary(self, task: str) -> str:
        parts = []
        for name, value in self.settings(task).items():
            param = self.spec.param(name)
            if param.summary and value not in (None, "equal") and value is not False:
                shown = self.show_setting(name, value)
                parts.append(param.summary.format(shown[:1].lower() + shown[1:]))
        return " · ".join(parts)

    def in_words(self, task: str) -> str:
        summary, inside = (
            self.summary(task),
            ", ".join(member.in_words(task) for member in self.active_members),
        )
        return (
            self.title(task)
            + (f" ({summary})" if summary else "")
            + (f" of {inside}" if inside else "")
        )

    def with_params(self, **changes: Any) -> Block:
        return replace(self, params=self.params | changes)

    def changed_to(self, kind: str) -> Block:
        """The same members, combined another way."""
        return self if kind == self.kind else replace(self, kind=kind, params={}, final=None)

    def renewed(self) -> Block:
        """A copy that can stand beside the original."""
        members, final = (
            tuple(member.renewed() for member in self.members),
            self.final and self.final.renewed(),
        )
        return replace(self, members=members, final=final, uid=_new_uid())


@dataclass(frozen=True)
class Decision:
    """When a two-class design calls a row positive. By default its own rule decides."""

    threshold: float | None = None
    tuned: bool = False  # learn the threshold that costs least
    false_alarm_cost: float = 1.0
    miss_cost: float = 1.0

    @property
    def applies(self) -> bool:
        return self.tuned or self.threshold is not None

    def in_words(self) -> str:
        return (
            "learned threshold"
            if self.tuned
            else f"threshold {self.threshold:g}"
            if self.applies
            else ""
        )


class Place(NamedTuple):
    """Where a block can go. No parent means the top of the design."""

    parent: str | None = None
    position: int | None = None  # None is the end
    final: bool = False


def _weighted_as_auto_build_does(vote: Block) -> bool:
    """One weight a member, falling from exactly 1."""
    weights = [member.weight for member in vote.members]
    if vote.params.get("weights") != "manual" or any(len(weight) > 1 for weight in weights):
        return False
    return weights[:1] == [(1.0,)] and weights == sorted(weights, reverse=True)


@dataclass(frozen=True)
class Design:
    root: Block | None = None
    decision: Decision = Decision()
    searched: bool = False  # chosen by auto-build or tuning, which makes plain cross-validation a little kind to it

    def __post_init__(self) -> None:
        # Settled once, when a vote first stands at the top, so that later tuning cannot claim its weights.
        root = self.root
        if root is not None and root.kind == "voting" and root.weights_searched is None:
            searched = self.searched and _weighted_as_auto_build_does(root)
            object.__setattr__(self, "root", replace(root, weights_searched=searched))

    def blocks(self) -> list[Block]:
        return list(self.root.walk()) if self.root else []

    def find(self, uid: str | None) -> Block | None:
        return next((block for block in self.blocks() if block.uid == uid), None)

    def parent(self, uid: str) -> Block | None:
        return next(
            (block for block in self.blocks() if any(child.uid == uid for child in block.children)),
            None,
        )

    def titles(self, task: str) -> dict[str, str]:
        """Each block's title, numbered where two would be the same."""
        plain = {block.uid: block.title(task) for block in self.blocks()}
        seen: dict[str, int] = {}
        for uid, title in plain.items():
            seen[title] = seen.get(title, 0) + 1
            plain[uid] = title if seen[title] == 1 else f"{title} {seen[title]}"
        return plain

    def change(self, uid: str, edit: Callable[[Block], Block | None]) -> Design:
        """Replace a block by `edit` of it, or remove it if that is None."""

        def visit(block: Block | None) -> Block | None:
            if block is None or block.uid == uid:
                return block and edit(block)
            return replace(
                block,
                members=tuple(filter(None, map(visit, block.members))),
                final=visit(block.final),
            )

        root = visit(self.root)
        return replace(self, root=root) if root else Design()

    def remove(self, uid: str) -> Design:
        return self.change(uid, lambda _: None)

    def insert(self, block: Block, place: Place) -> Design:
        """A slot for one block gives up the one that it held."""

        def receive(parent: Block) -> Block:
            if place.final:
                return replace(parent, final=block)
            if not parent.takes_many:
                return replace(parent, members=(block,))
            at = len(parent.members) if place.position is None else place.position
            return replace(parent, members=(*parent.members[:at], block, *parent.members[at:]))

        return (
            Design(replace(block, enabled=True))
            if place.parent is None
            else self.change(place.parent, receive)
        )

    def add(self, block: Block, place: Place) -> Design:
        """Insert a new block, with a seed of its own if it has a twin. At the top, it joins what is there."""
        twins = [other.seed for other in self.blocks() if other.kind == block.kind]
        block = replace(block, seed=max(twins) + 1) if block.seed in twins else block
        if place.parent is not None or self.root is None:
            return self.insert(block, place)
        if self.root.takes_many:
            return self.insert(block, Place(self.root.uid))
        if block.takes_many and not block.members:
            return self.wrap(self.root.uid, block)
        return replace(self, root=Block("voting", members=(self.root, block)))

    def move(self, uid: str, place: Place) -> Design:
        block, parent = self.find(uid), self.parent(uid)
        assert block is not None
        if (
            parent
            and parent.uid == place.parent
            and place.position
            and block in parent.members[: place.position]
        ):
            place = place._replace(position=place.position - 1)
        return self.remove(uid).insert(block, place)

    def tuned(self, uid: str, params: dict[str, Any]) -> Design:
        return replace(self.change(uid, lambda block: block.with_params(**params)), searched=True)

    def wrap(self, uid: str, wrapper: Block) -> Design:
        def around(block: Block) -> Block:
            return replace(
                wrapper,
                members=(replace(block, weight=(1.0,)), *wrapper.members),
                weight=block.weight,
            )

        return self.change(uid, around)

    def place_after(self, uid: str) -> Place | None:
        """The next position among a block's fellow members, if it can have any."""
        parent = self.parent(uid)
        uids = [member.uid for member in parent.members] if parent and parent.takes_many else []
        return Place(parent.uid, uids.index(uid) + 1) if parent and uid in uids else None
