"""What the plan of fits knows about a block: how to fit it, and what to call it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sklearn.base import BaseEstimator

from workbench.engine.combining.combiners.protocol import Combiner, Needs
from workbench.engine.core.early_stopping import with_fixed_rounds
from workbench.engine.core.scope import FINAL
from workbench.evaluation.dataset import Dataset, Split
from workbench.evaluation.enough_folds import InnerFold, enough_inner_folds
from workbench.evaluation.fits import MemberPath
from workbench.runtime.errors import UserError


@dataclass(frozen=True, eq=False, kw_only=True)
class Recipe:
    key: str  # equal keys give equal fits
    name: str  # of what is fitted, for the message if that fails
    blocks: Mapping[MemberPath, str]  # the design's id for this block, at (), and those within it
    members: tuple[Recipe, ...] = ()  # those that are fitted apart
    stops_early: bool = False  # if so, its own fit on all rows takes its rounds from the folds

    @property
    def block(self) -> str:
        return self.blocks[()]

    def block_at(self, path: MemberPath) -> str:
        """A default learner has no block of its own, so it goes by this one."""
        return self.blocks.get(path, self.block)

    @property
    def fitted_block(self) -> str:
        """The block under which its fits are shown."""
        return self.block

    @property
    def is_planned(self) -> bool:
        """Whether its fits are counted, shown and stoppable, or else worked out when asked for."""
        return True

    @cached_property
    def stage(self) -> int:
        """A planned fit needs only those of lower stages."""
        return 0

    @cached_property
    def depends_on_folds(self) -> bool:
        """Whether its model of all rows differs with the folds that were scored."""
        return any(part.stops_early for part in self.walk())

    def walk(self) -> Iterator[Recipe]:
        yield self
        for member in self.members:
            yield from member.walk()

    def with_rounds(self, rounds: Mapping[MemberPath, int]) -> Self:
        """A copy in which the block at each path trains that many rounds, and never stops early."""
        raise NotImplementedError

    def failure(self, error: Exception) -> UserError:
        if isinstance(error, MemoryError):
            return UserError(
                f"{self.name} ran out of memory. Make it smaller, or train on a sample of the rows."
            )
        reason = str(error).strip().rstrip(".")
        return UserError(f"{self.name} could not be trained: {reason}. Change or remove it.")


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimatorRecipe(Recipe):
    """A block that is fitted in one piece, with whatever is inside it."""

    estimator: BaseEstimator

    def with_rounds(self, rounds: Mapping[MemberPath, int]) -> Self:
        return replace(self, estimator=with_fixed_rounds(self.estimator, rounds))


@dataclass(frozen=True, eq=False, kw_only=True)
class CombinerRecipe(Recipe):
    """A block that only combines the answers of its `members`."""

    combiner: Combiner
    spares_folds: bool = False  # whether its combiner makes do with some inner folds, or with none

    @property
    def fitted_block(self) -> str:
        return self.block_at((FINAL,))

    @property
    def is_planned(self) -> bool:
        return self.combiner.trains_model

    @cached_property
    def stage(self) -> int:
        below = max(member.stage for member in self.members)
        return below + 1 if self.is_planned else below

    def dataset(self, data: Dataset, split: Split) -> Dataset:
        """As its combiner sees it."""
        return data.for_split(split)

    def inner_folds(self, data: Dataset, split: Split) -> list[InnerFold]:
        """Those whose held-out answers its combiner learns from."""
        if self.combiner.needs is not Needs.HELD_OUT_ANSWERS:
            return []
        return enough_inner_folds(data, split) if self.spares_folds else data.inner(split)

    def with_rounds(self, rounds: Mapping[MemberPath, int]) -> Self:
        # Only a stack has rounds. Their paths begin with FINAL, the step to `final_estimator`.
        return replace(self, combiner=with_fixed_rounds(self.combiner, rounds))


@dataclass(frozen=True, eq=False, kw_only=True)
class TargetUnitsRecipe(CombinerRecipe):
    """Around one member that learned a rate or a logarithm. It sees the target as it is."""

    def dataset(self, data: Dataset, split: Split) -> Dataset:
        return data.in_target_units
