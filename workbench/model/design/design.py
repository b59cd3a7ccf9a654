"""The design: an immutable tree of blocks. Every edit returns a new one."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.combining import AUTOMATIC_WEIGHTS, SEARCHED_WEIGHTS
from workbench.model.design.blocks.spec import BOTH, BlockSpec
from workbench.runtime.figures import show_number

MOST_BLOCKS = 200
DEEPEST = 8
FULL_WEIGHT = (1.0,)


def _new_uid() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Block:
    kind: str  # its id in the catalogue
    params: dict[str, Any] = field(default_factory=dict)  # only those that were set
    members: tuple[Block, ...] = ()
    final: Block | None = None
    name: str = ""
    enabled: bool = True
    # Its say in a vote with manual weights: one number, or one per class.
    weight: tuple[float, ...] = FULL_WEIGHT
    seed: int = 0  # stored, so that moving a block does not refit it
    uid: str = field(default_factory=_new_uid)
    # Whether a search chose a vote's manual weights. None where nothing says so, as in design JSON.
    weights_searched: bool | None = field(default=None, compare=False)
    # Tells it from others of its title, and shows from 2 up. It is 0 until a design gives it one.
    number: int = field(default=0, compare=False)

    @property
    def spec(self) -> BlockSpec:
        return CATALOGUE[self.kind]

    @property
    def children(self) -> tuple[Block, ...]:
        return self.members if self.final is None else (*self.members, self.final)

    @property
    def active_children(self) -> list[Block]:
        return [child for child in self.children if child.enabled]

    @property
    def active_members(self) -> list[Block]:
        return [member for member in self.members if member.enabled]

    @property
    def active_final(self) -> Block | None:
        return self.final if self.final is not None and self.final.enabled else None

    @property
    def has_manual_weights(self) -> bool:
        return self.params.get("weights") == "manual"

    @property
    def has_automatic_weights(self) -> bool:
        return self.params.get("weights") == AUTOMATIC_WEIGHTS

    @property
    def averages(self) -> bool:
        """Whether it is a vote by the mean of probabilities or of numbers."""
        return self.kind == "voting" and self.params.get("rule", "soft") in ("soft", "mean")

    @property
    def voters(self) -> list[Block]:
        """The members that are switched on and, where weights are set, have one."""
        if not self.has_manual_weights:
            return self.active_members
        return [member for member in self.active_members if any(member.weight)]

    @property
    def takes_many(self) -> bool:
        slot = self.spec.members
        return slot is not None and slot.many

    @property
    def fits_members_apart(self) -> bool:
        """Whether each member is a fit of its own, which other ways of combining can reuse."""
        return self.takes_many and not self.params.get("specialise")

    def walk(self, active_only: bool = False) -> Iterator[Block]:
        """This block, then all that are inside it."""
        yield self
        for child in self.active_children if active_only else self.children:
            yield from child.walk(active_only=active_only)

    def depth(self) -> int:
        return 1 + max((child.depth() for child in self.children), default=0)

    def settings(self, task: str) -> dict[str, Any]:
        return self.spec.settings(self.params, task)

    def title(self, task: str) -> str:
        return self.name or self.spec.name_for(task)

    def numbered_title(self, task: str) -> str:
        title = self.title(task)
        return f"{title} {self.number}" if self.number > 1 else title

    def renamed(self, name: str) -> Block:
        return self if name == self.name else replace(self, name=name, number=0)

    def show_setting(self, name: str, value: Any) -> str:
        if name == "weights" and value == "manual" and self.weights_searched:
            return SEARCHED_WEIGHTS
        return self.spec.param(name).show(value)

    def summary(self, task: str) -> str:
        """The settings that its card shows."""
        parts = []
        for name, value in self.settings(task).items():
            template = self.spec.param(name).summary
            goes_without_saying = value is None or value is False or value == "equal"
            if template and not goes_without_saying:
                shown = self.show_setting(name, value)
                parts.append(template.format(shown[:1].lower() + shown[1:]))
        return " · ".join(parts)

    def in_words(self, task: str) -> str:
        words = self.title(task)
        summary = self.summary(task)
        if summary:
            words += f" ({summary})"
        if self.active_members:
            words += " for " if self.kind == "derived_features" else " of "
            words += ", ".join(member.in_words(task) for member in self.active_members)
        return words

    def with_params(self, **changes: Any) -> Block:
        return replace(self, params=self.params | changes)

    def with_weights(self, weights: Mapping[str, tuple[float, ...]]) -> Block:
        """The user's own, by the members' uids."""
        members = tuple(
            replace(member, weight=weights.get(member.uid, member.weight))
            for member in self.members
        )
        return replace(self, members=members, weights_searched=False).with_params(weights="manual")

    def changed_to(self, kind: str) -> Block:
        """The same members, combined another way."""
        if kind == self.kind:
            return self
        number = self.number if self.name else 0
        return replace(self, kind=kind, params={}, final=None, number=number)

    def as_one_piece(self) -> Block:
        """As it is fitted in a bag, a boost or a final model, where automatic weights are equal.

        Learning them there would take six times the fits, on rows that a bag has repeated.
        """

        def settled(block: Block) -> Block:
            return block.with_params(weights="equal") if block.has_automatic_weights else block

        return self.mapped(settled)

    def as_trained(self) -> Block:
        """With `as_one_piece` applied to all that is fitted so."""
        if not self.fits_members_apart:
            return self.as_one_piece()
        members = tuple(member.as_trained() for member in self.members)
        final = None if self.final is None else self.final.as_one_piece()
        return replace(self, members=members, final=final)

    def renewed(self) -> Block:
        """A copy that can stand beside the original."""
        return self.mapped(lambda block: replace(block, uid=_new_uid(), number=0))

    def unnumbered(self) -> Block:
        return self.mapped(lambda block: replace(block, number=0))

    def mapped(self, change: Callable[[Block], Block]) -> Block:
        """With `change` made to it, and to all that are inside it."""
        members = tuple(member.mapped(change) for member in self.members)
        final = None if self.final is None else self.final.mapped(change)
        return change(replace(self, members=members, final=final))


def new_block(kind: str) -> Block:
    """As the palette gives it. What differs from the defaults is set, so design files say it."""
    return Block(kind, params={"weights": AUTOMATIC_WEIGHTS} if kind == "voting" else {})


@dataclass(frozen=True)
class Decision:
    """What becomes of a design's probabilities. By default they stand, and its own rule decides."""

    threshold: float | None = None
    tuned: bool = False  # learn the threshold that costs least
    false_alarm_cost: float = 1.0
    miss_cost: float = 1.0
    calibrated: bool = False  # for any number of classes, and before the threshold

    @property
    def applies(self) -> bool:
        """Whether there is a threshold, which is for two classes."""
        return self.tuned or self.threshold is not None

    def in_words(self) -> str:
        parts = ["calibrated" if self.calibrated else "", self._threshold_in_words()]
        return ", ".join(part for part in parts if part)

    def _threshold_in_words(self) -> str:
        if self.tuned:
            return "learned threshold"
        if self.threshold is not None:
            return f"threshold {show_number(self.threshold, digits=6)}"
        return ""


class Place(NamedTuple):
    """Where a block can go."""

    parent: str | None = None  # its uid; None is the top of the design
    position: int | None = None  # among its members; None is the end
    final: bool = False


Edit = Callable[[Block], Block | None]


@dataclass(frozen=True)
class Design:
    root: Block | None = None
    decision: Decision = Decision()
    # Chosen by auto-build or tuning, which makes plain cross-validation a little kind to it.
    searched: bool = False

    def __post_init__(self) -> None:
        if self.root is not None:
            object.__setattr__(self, "root", _numbered(self.root))
        # Settled when a vote first stands at the top, so later tuning cannot claim its weights.
        root = self.root
        if root is not None and root.kind == "voting" and root.weights_searched is None:
            searched = self.searched and _is_weighted_as_by_auto_build(root)
            object.__setattr__(self, "root", replace(root, weights_searched=searched))

    def calibrated_like(self, other: Design) -> Design:
        """Calibration suits any model, whereas a threshold was chosen for one."""
        return replace(self, decision=replace(self.decision, calibrated=other.decision.calibrated))

    def blocks(self, *, active_only: bool = False) -> list[Block]:
        if self.root is None:
            return []
        return list(self.root.walk(active_only=active_only))

    def find(self, uid: str | None) -> Block | None:
        return next((block for block in self.blocks() if block.uid == uid), None)

    def parent(self, uid: str) -> Block | None:
        for block in self.blocks():
            if any(child.uid == uid for child in block.children):
                return block
        return None

    def titles(self, task: str) -> dict[str, str]:
        """Each block's title by its uid, numbered where two would be the same."""
        return {block.uid: block.numbered_title(task) for block in self.blocks()}

    def place_after(self, uid: str) -> Place | None:
        """The next position among a block's fellow members, if it can have any."""
        parent = self.parent(uid)
        if parent is None or not parent.takes_many:
            return None
        uids = [member.uid for member in parent.members]
        if uid not in uids:  # it is the final model
            return None
        return Place(parent=parent.uid, position=uids.index(uid) + 1)

    def change(self, uid: str, edit: Edit) -> Design:
        """Replace a block by `edit` of it, or remove it if that is None."""
        root = _edited(self.root, uid, edit)
        return Design() if root is None else replace(self, root=root)

    def remove(self, uid: str) -> Design:
        return self.change(uid, lambda _: None)

    def insert(self, block: Block, place: Place) -> Design:
        """A slot for one block, as the top of the design is, gives up the one that it held."""
        if place.parent is None:
            return Design(root=replace(block, enabled=True))
        return self.change(place.parent, lambda parent: _with_child(parent, block, place))

    def add(self, block: Block, place: Place) -> Design:
        """Insert a new block, seeded apart from any twin. At the top, it joins what is there."""
        block = block.unnumbered()
        seeds_of_twins = [other.seed for other in self.blocks() if other.kind == block.kind]
        if block.seed in seeds_of_twins:
            block = replace(block, seed=max(seeds_of_twins) + 1)
        if place.parent is not None or self.root is None:
            return self.insert(block, place)
        if self.root.takes_many:
            return self.insert(block, Place(parent=self.root.uid))
        if block.takes_many and not block.members:
            return self.wrap(self.root.uid, block)
        return replace(self, root=replace(new_block("voting"), members=(self.root, block)))

    def move(self, uid: str, place: Place) -> Design:
        block = self.find(uid)
        assert block is not None
        new_parent = self.find(place.parent)
        position = place.position
        if new_parent is not None and position and block in new_parent.members[:position]:
            place = place._replace(position=position - 1)  # it leaves a gap behind
        return self.remove(uid).insert(block, place)

    def wrap(self, uid: str, wrapper: Block) -> Design:
        """The wrapper takes the block's place, and its say in any vote."""

        def around(block: Block) -> Block:
            members = (replace(block, weight=FULL_WEIGHT), *wrapper.members)
            return replace(wrapper, members=members, weight=block.weight)

        return self.change(uid, around)

    def tuned(self, uid: str, params: dict[str, Any]) -> Design:
        design = self.change(uid, lambda block: block.with_params(**params))
        return replace(design, searched=True)


def _numbered(root: Block) -> Block:
    """Blocks keep their numbers. Any other gets the lowest that gives it a title of its own."""
    taken: set[tuple[str, str]] = set()

    def claim(block: Block) -> bool:
        titles = {(task, block.numbered_title(task)) for task in BOTH}
        is_free = taken.isdisjoint(titles)
        if is_free:
            taken.update(titles)
        return is_free

    newcomers = [block for block in root.walk() if not (block.number and claim(block))]
    if not newcomers:
        return root
    numbers: dict[str, int] = {}
    latest: dict[tuple[str, str], int] = {}  # so that many twins do not each count from 1
    for block in newcomers:
        number = latest.get((block.kind, block.name), 0) + 1
        while not claim(replace(block, number=number)):
            number += 1
        latest[block.kind, block.name] = number
        numbers[block.uid] = number
    return root.mapped(lambda block: replace(block, number=numbers.get(block.uid, block.number)))


def _is_weighted_as_by_auto_build(vote: Block) -> bool:
    """One weight a member, falling from exactly 1."""
    weights = [member.weight for member in vote.members]
    if not vote.has_manual_weights or any(len(weight) > 1 for weight in weights):
        return False
    return weights[:1] == [FULL_WEIGHT] and weights == sorted(weights, reverse=True)


def _edited(block: Block | None, uid: str, edit: Edit) -> Block | None:
    if block is None:
        return None
    if block.uid == uid:
        return edit(block)
    members = [_edited(member, uid, edit) for member in block.members]
    kept_members = tuple(member for member in members if member is not None)
    return replace(block, members=kept_members, final=_edited(block.final, uid, edit))


def _with_child(parent: Block, child: Block, place: Place) -> Block:
    if place.final:
        return replace(parent, final=child)
    if not parent.takes_many:
        return replace(parent, members=(child,))
    members = list(parent.members)
    members.insert(len(members) if place.position is None else place.position, child)
    return replace(parent, members=tuple(members))
