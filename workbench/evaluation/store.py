"""Where one plan finds the fits that exist, and keeps those that it makes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from workbench.evaluation.dataset import ALL_ROWS, Dataset, Split
from workbench.evaluation.fits import Cache, Fit

if TYPE_CHECKING:  # it imports scikit-learn, which opening a project does not need
    from workbench.evaluation.recipe import Recipe


def fit_key(data: Dataset, recipe: Recipe, split: Split) -> str:
    return f"{data.key}:{recipe.key}:{split.name}"


def is_of_all_rows(key: str) -> bool:
    """Of a key that `FitStore` made."""
    split_name = key.rpartition(":")[2].partition("after")[0]
    return split_name == ALL_ROWS.name


class FitStore:
    def __init__(
        self, data: Dataset, cache: Cache, *, folds: tuple[int, ...], known: Mapping[str, Fit]
    ) -> None:
        self.data = data
        self.cache = cache
        self.folds = folds
        self.known = known  # an earlier run's fits, which the cache may have dropped
        self.fits: dict[str, Fit] = {}  # all that the plan uses, where the cache cannot evict them
        self._set_aside: set[str] = set()

    def key(self, recipe: Recipe, split: Split) -> str:
        key = fit_key(self.data, recipe, split)
        if split == ALL_ROWS and recipe.depends_on_folds:
            return f"{key}after{self.folds}"
        return key

    def find(self, recipe: Recipe, split: Split, *, with_model: bool = False) -> Fit | None:
        key = self.key(recipe, split)
        fit = self.fits.get(key)
        if fit is None and key not in self._set_aside:
            fit = self.cache.get(key) or self.known.get(key)
        if fit is None or (with_model and fit.model is None):
            return None
        self.fits[key] = fit
        return fit

    def add(self, recipe: Recipe, split: Split, fit: Fit) -> None:
        key = self.key(recipe, split)
        self.fits[key] = fit
        if not fit.cut_short:
            self.cache.put(key, fit)

    def set_aside(self, recipe: Recipe, split: Split) -> None:
        """Count it as missing until it is added again, though other plans may still use it."""
        key = self.key(recipe, split)
        self._set_aside.add(key)
        self.fits.pop(key, None)

    def whole_fits(self) -> dict[str, Fit]:
        return {key: fit for key, fit in self.fits.items() if not fit.cut_short}
