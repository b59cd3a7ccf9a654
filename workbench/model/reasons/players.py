"""Who shares a prediction: the user's columns, and the pairs of them that a feature rests on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.encoders.many_categories import ManyCategoriesEncoder


@dataclass(frozen=True, eq=False, kw_only=True)
class Players:
    """First the inputs, in order, and then the pairs."""

    names: list[str]  # of the inputs
    pairs: list[tuple[int, int]]  # positions in `names`
    of_feature: Array

    @property
    def count(self) -> int:
        return len(self.names) + len(self.pairs)

    def by_input(self, shares: Array) -> Array:
        """From rows × players to rows × inputs. Each column of a pair gets half of its share."""
        values = shares[:, : len(self.names)].copy()
        for player, pair in enumerate(self.pairs, start=len(self.names)):
            values[:, pair] += shares[:, [player]] / 2
        return values


def players_of(inputs: Sequence[Encoder]) -> Players:
    names = [encoder.name for encoder in inputs]
    pairs: list[tuple[int, int]] = []
    of_feature = []
    for position, encoder in enumerate(inputs):
        own = np.full(len(encoder.features), position)
        if isinstance(encoder, ManyCategoriesEncoder):
            width = len(encoder.outcomes)  # its own means come first, and then each pair's
            for table, partner in enumerate(encoder.partners, start=1):
                own[table * width : (table + 1) * width] = len(names) + len(pairs)
                pairs.append((position, names.index(partner)))
        of_feature.append(own)
    return Players(names=names, pairs=pairs, of_feature=np.concatenate(of_feature))
