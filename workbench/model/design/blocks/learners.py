"""Single models. A new learner is a module in workbench/engine/learners and one entry here."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.model.design.blocks import shared_params as shared
from workbench.model.design.blocks.spec import BlockSpec, Param, Size
from workbench.model.problem.tasks import CLASSES, NUMBERS


def tree_cost(p: Mapping[str, Any], size: Size, _members: float) -> float:
    drawn = p.get("max_features") or 1.0
    columns = (
        size.columns**0.5
        if isinstance(drawn, str)
        else drawn * size.columns
        if drawn <= 1
        else drawn
    )
    return 1e-4 + 7e-9 * size.rows * columns * min(
        p.get("max_depth") or 99, math.log2(size.rows + 1) + 2
    )


def _svm_cost(p: Mapping[str, Any], size: Size, _members: float) -> float:
    fits = 3 if size.classes > 1 else 1  # calibration refits it
    if p["kernel"] == "linear":
        return fits * 1e-7 * size.rows * size.columns * size.classes
    return fits * size.rows**2 * (1e-8 + 6e-10 * size.columns)


def _is_layers(value: Any) -> bool:
    return (
        isinstance(value, tuple)
        and 0 < len(value) <= 8
        and all(type(n) is int and 0 < n <= 4096 for n in value)
    )


FIT_STRENGTH = Param(
    "C",
    "Fit strength (C)",
    "Smaller values keep the model simpler; larger ones follow the rows more closely.",
    "float",
    1.0,
    0.00001,
    100_000,
    search=(0.01, 100),
    summary="fit strength {}",
)
LAYERS = {
    (32,): "32",
    (100,): "100",
    (64, 32): "64, then 32",
    (128, 128): "128, then 128",
    (256, 128, 64): "256, 128, 64",
}

BLOCKS = (
    BlockSpec(
        "tree",
        "Decision tree",
        "Learners",
        "file-tree",
        "A chain of yes-or-no questions. Easy to read and jumpy alone, it is the usual ingredient of ensembles.",
        "trees.decision_tree:DecisionTree",
        cost=tree_cost,
        params=(
            shared.MAX_DEPTH,
            shared.MIN_LEAF,
            shared.CLASS_WEIGHT,
            shared.CRITERION,
            shared.MIN_SPLIT,
            replace(shared.COLUMNS_PER_SPLIT, advanced=True, search=()),
        ),
    ),
    BlockSpec(
        "linear",
        "Logistic regression",
        "Learners",
        "vector-line",
        "Adds up the columns, each with its own weight. Fast, steady, and hard to beat on small or noisy tables.",
        "learners.linear:Linear",
        name_for_numbers="Ridge regression",
        has_scores=True,
        cost=lambda _, size, __: 5e-3 + 4e-8 * size.rows * size.columns * size.classes,
        params=(
            replace(FIT_STRENGTH, tasks=(CLASSES,)),
            Param(
                "alpha",
                "Penalty",
                "Larger values keep the weights smaller and the model simpler.",
                "float",
                1.0,
                0,
                1_000_000,
                tasks=(NUMBERS,),
                search=(0.01, 1000),
                summary="penalty {}",
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
    BlockSpec(
        "knn",
        "Nearest neighbours",
        "Learners",
        "scatter-plot-outline",
        "Answers as the most similar training rows do. Its export contains those rows.",
        "learners.knn:Neighbours",
        cost=lambda _, size, __: 5e-3 + size.rows**2 * (5e-10 + 1e-11 * size.columns),
        params=(
            Param(
                "n_neighbors",
                "Neighbours",
                "How many similar rows are asked. More give a smoother model.",
                "int",
                15,
                1,
                1000,
                search=(1, 100),
                summary="{} nearest",
            ),
            Param(
                "weights",
                "Say",
                "Whether closer rows count more.",
                "choice",
                "uniform",
                choices={"uniform": "Equal", "distance": "Closer counts more"},
                search=("uniform", "distance"),
            ),
        ),
    ),
    BlockSpec(
        "naive_bayes",
        "Naive Bayes",
        "Learners",
        "chart-bell-curve",
        "Treats every column as separate evidence. Very fast, and usually too sure of itself.",
        "learners.naive_bayes:NaiveBayes",
        tasks=(CLASSES,),
        has_scores=True,
        cost=lambda _, size, __: 3e-8 * size.rows * size.columns,
        params=(
            Param(
                "var_smoothing",
                "Smoothing",
                "Larger values make each column's evidence gentler.",
                "float",
                0.03,
                1e-12,
                10,
                search=(0.001, 3),
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
    BlockSpec(
        "svm",
        "Support vectors",
        "Learners",
        "vector-curve",
        "Finds the widest margin between the rows. The curved kind is slow past 20,000 rows, "
        "and its export contains rows.",
        "learners.svm:SupportVector",
        cost=_svm_cost,
        has_scores=True,
        params=(
            Param(
                "kernel",
                "Border",
                "Straight, or free to curve around the rows.",
                "choice",
                "rbf",
                choices={"rbf": "Curved (RBF)", "linear": "Straight"},
                summary="{}",
            ),
            FIT_STRENGTH,
            Param(
                "gamma",
                "Curviness (gamma)",
                "Larger values let each row influence only its close neighbours.",
                "float",
                None,
                0.000001,
                1000,
                none="Automatic",
                when=("kernel", ("rbf",)),
                search=(0.001, 1),
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
    BlockSpec(
        "neural_net",
        "Neural network",
        "Learners",
        "graph-outline",
        "Layers of weighted sums. It errs differently from trees, which makes it a useful member.",
        "learners.neural_net:Network",
        has_scores=True,
        cost=lambda p, size, _: (
            min(p["max_iter"], 50) * size.rows * (2e-6 + 3e-8 * sum(p["hidden_layer_sizes"]))
        ),
        params=(
            Param(
                "hidden_layer_sizes",
                "Layers",
                "How many units each hidden layer has.",
                "choice",
                (100,),
                choices=LAYERS,
                also=_is_layers,
                search=tuple(LAYERS),
                summary="units {}",
            ),
            Param(
                "alpha",
                "Penalty",
                "Larger values keep the network simpler.",
                "float",
                0.001,
                0,
                100,
                search=(0.0001, 3),
            ),
            Param(
                "max_iter",
                "Passes",
                "The most passes over the rows. It stops sooner when held-out rows no longer "
                "improve.",
                "int",
                200,
                1,
                10_000,
            ),
            Param(
                "learning_rate_init",
                "Learning rate",
                "How far each step moves.",
                "float",
                0.003,
                0.00001,
                1,
                search=(0.0005, 0.02),
                advanced=True,
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
)
