"""A column with too many categories for a code each. Its features say how their rows turned out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..answer import Array
from ..nodes.node import require
from ..reading.levels import NO_LEVEL
from .category import UNSEEN_LEVEL, CategoryEncoder
from .encoder import Feature, SplitEncoder

KEY_BITS = 32


def keys_of(*columns: Array) -> Array:
    """A number for each row's category, or pair of categories. A gap is one more category."""
    keys = np.zeros(len(columns[0]), dtype=np.int64)
    for positions in columns:
        keys = (keys << KEY_BITS) + (positions.astype(np.int64) - UNSEEN_LEVEL)
    return keys


def _places(known: Array, keys: Array) -> Array:
    """Where each key is among the rising `known`, or else one beyond the last."""
    places = np.searchsorted(known, keys)
    is_known = np.append(known, -1)[places] == keys
    return np.where(is_known, places, len(known))


@dataclass(frozen=True, eq=False)
class ManyCategoriesEncoder(CategoryEncoder, SplitEncoder):
    """Reads cells as an ordinary category does."""

    kind = "many_categories"
    fate_of_unseen = "scored as an average one"

    n_coded: int = 0  # the commonest levels, which have a code as well
    outcomes: tuple[str, ...] = ()  # what the means are of, such as "average price"
    effect: str = ""  # names the mean of what the ordinary columns leave unexplained, if it is used
    partners: tuple[str, ...] = ()
    # The next two hold a table for the column alone, and then one for it with each partner.
    keys: tuple[Array, ...] = ()
    means: tuple[Array, ...] = ()  # keys × outcomes, with a last row for any other key
    # For each row of the first table: its training rows, and its effect if there is one.
    traits: Array = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        if self.keys:
            shapes = [(len(keys) + 1, len(self.outcomes)) for keys in self.keys]
            require([means.shape for means in self.means] == shapes, "a category's means")
            require(len(self.keys) == 1 + len(self.partners), "a category's pairs")
            traits_shape = (len(self.means[0]), len(self._trait_names))
            require(self.traits.shape == traits_shape, "a category's counts")

    @property
    def _trait_names(self) -> list[str]:
        return ["rows in training", self.effect] if self.effect else ["rows in training"]

    @property
    def features(self) -> tuple[Feature, ...]:
        subjects = [self.name, *(f"{self.name} with {partner}" for partner in self.partners)]
        names = [f"{subject} ({outcome})" for subject in subjects for outcome in self.outcomes]
        names += [f"{self.name} ({trait})" for trait in self._trait_names]
        features = [Feature(name, column=self.name) for name in names]
        if self.n_coded:
            levels = self.levels[: self.n_coded]
            if self.n_coded < len(self.levels):
                levels = (*levels, "a rarer category")
            features.append(Feature(self.name, levels=levels, column=self.name))
        return tuple(features)

    def encode(self, values: Array) -> list[Array]:
        """As if each partner held a category that is new."""
        unseen = np.full(len(values), UNSEEN_LEVEL)
        return self.encode_among({self.name: values, **dict.fromkeys(self.partners, unseen)})

    def encode_among(self, values: Mapping[str, Array]) -> list[Array]:
        own = values[self.name]
        asked = [keys_of(own), *(keys_of(own, values[partner]) for partner in self.partners)]
        places = [_places(known, keys) for known, keys in zip(self.keys, asked)]
        vectors = [vector for means, at in zip(self.means, places) for vector in means[at].T]
        vectors += list(self.traits[places[0]].T)
        return [vector.astype(float) for vector in (*vectors, *self.codes(own))]

    def codes(self, values: Array) -> list[Array]:
        """The last feature, if there is such a one. It owes nothing to the target."""
        if not self.n_coded:
            return []
        codes = np.minimum(values, self.n_coded).astype(float)
        codes[values == UNSEEN_LEVEL] = self.n_coded
        codes[values == NO_LEVEL] = np.nan
        return [codes]
