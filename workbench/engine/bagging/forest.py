"""Random forests and extra trees: bagged trees that draw columns anew at every split."""

from __future__ import annotations

from typing import Any, ClassVar

from workbench.engine.bagging.bagging import Bagging
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.trees.decision_tree import DecisionTreeClassifier, DecisionTreeRegressor

TREE_PARAMETERS = (
    "criterion",
    "max_depth",
    "min_samples_split",
    "min_samples_leaf",
    "min_weight_fraction_leaf",
    "max_features",
    "categorical_features",
)


class Forest(Bagging):
    _splitter: ClassVar[str] = "best"

    def _member(self) -> Any:
        kind = DecisionTreeClassifier if isinstance(self, Classifier) else DecisionTreeRegressor
        return kind(
            splitter=self._splitter, **{name: getattr(self, name) for name in TREE_PARAMETERS}
        )

    def _columns_per_bag(self, columns: int) -> None:
        return None

    def _rule(self) -> str:
        return "soft" if self._n_classes else "mean"


class RandomForestClassifier(Forest, Classifier):
    """Parameters are scikit-learn's, and `categorical_features` as in DecisionTreeClassifier."""

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = "sqrt",
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class RandomForestRegressor(Forest, Regressor):
    """As RandomForestClassifier, but each split draws a third of the columns, as Breiman advised."""

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = 1 / 3,
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class ExtraTreesClassifier(Forest, Classifier):
    """A forest whose thresholds are random, and whose trees by default see all rows."""

    _splitter = "random"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = "sqrt",
        bootstrap: bool = False,
        max_samples: float | None = None,
        oob_score: bool = False,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class ExtraTreesRegressor(Forest, Regressor):
    """The regression twin of ExtraTreesClassifier."""

    _splitter = "random"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = 1.0,
        bootstrap: bool = False,
        max_samples: float | None = None,
        oob_score: bool = False,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())
