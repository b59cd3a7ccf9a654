"""What every kind of node has."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from ..answer import Answer, Array

if TYPE_CHECKING:
    from .trees import TreesNode

# Handed down through a model, so that the product can walk its trees with a compiled kernel.
TreeSummer = Callable[["TreesNode", Array], Array]

MOST_STORED_CLASSES = 10_000  # a damaged count must not claim all the memory


def require(condition: object, what: str) -> None:
    """Refuse stored data. `what` names the part that is wrong."""
    if not condition:
        raise ValueError(what)


def require_class_count(n_classes: int) -> None:
    require(0 <= n_classes <= MOST_STORED_CLASSES, "a number of classes")


class Node:
    """One fitted step of a model.

    The names of a kind's fields are the keys in stored files: never rename one, and give a new
    one a default. `records` says which types a field may have.
    """

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field]]  # every kind is a dataclass
    kind: ClassVar[str]  # the name that it is stored under
    holds_training_rows: ClassVar[bool] = False  # whoever exports it is warned

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        raise NotImplementedError

    def check(self) -> None:
        """Raise ValueError if fields that came from a file do not fit together.

        Their types, and the nodes inside this one, have been checked already.
        """

    def describe(self) -> str:
        """How it reaches its answer for one row, as a sentence for the user, or ""."""
        return ""

    def inner_nodes(self) -> Iterator[Node]:
        """The nodes that its own fields hold."""
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            items = value if isinstance(value, tuple) else (value,)
            yield from (item for item in items if isinstance(item, Node))

    def walk(self) -> Iterator[Node]:
        """This node and every node inside it, outermost first."""
        yield self
        for inner in self.inner_nodes():
            yield from inner.walk()


class Combination(Node):
    """A node that combines the answers of `members`.

    They may be left out: the cache keeps what a combination learned apart from the members' fits.
    Each kind declares the field itself, last, because it has a default.
    """

    members: tuple[Node, ...]

    def with_members(self, members: Iterable[Node]) -> Combination:
        return dataclasses.replace(self, members=tuple(members))

    def member_answers(self, X: Array, summer: TreeSummer) -> list[Answer]:
        return [member.answer(X, summer) for member in self.members]
