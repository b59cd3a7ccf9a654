"""Blocks that train small models in turn."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.model.design.blocks import shared_params as shared
from workbench.model.design.blocks.spec import BlockSpec, Param, Size, Slot
from workbench.model.problem.tasks import CLASSES, NUMBERS


def _adaboost_cost(p: Mapping[str, Any], size: Size, members: float) -> float:
    return p["n_estimators"] * (
        members or size.rows * size.columns * (2e-9 if size.classes == 2 else 2e-8)
    )


def _boosting_cost(p: Mapping[str, Any], size: Size, _members: float) -> float:
    trees = p["n_estimators"] * (size.classes if size.classes > 2 else 1)
    return trees * (
        2e-4 + size.columns * (3e-5 + 5e-10 * size.rows * min(p["max_depth"] or 10, 12))
    )


DEPTH = replace(shared.MAX_DEPTH, default=6, search=(2, 10), summary="")
SUBSAMPLE = Param(
    "subsample",
    "Rows per round",
    "The share of rows that each tree sees. Less adds helpful randomness.",
    "float",
    1.0,
    0.05,
    1,
    search=(0.5, 1.0),
    advanced=True,
)


def _library(name: str, package: str, help_text: str, *params: Param) -> BlockSpec:
    return BlockSpec(
        package,
        name,
        "Boosting",
        "rocket-launch-outline",
        help_text,
        f"boosters.{package}:{name}",
        (*params, shared.CLASS_WEIGHT),
        cost=lambda p, size, m: 2 * _boosting_cost(p, size, m),
        has_scores=True,
        needs=package,
    )


BLOCKS = (
    BlockSpec(
        "adaboost",
        "AdaBoost",
        "Boosting",
        "weight",
        "Trains small models in turn, each paying more attention to the rows the last one missed.",
        "boosting.adaboost:BalancedAdaBoost",
        members=Slot("weak learner", many=False, when_empty="A small tree (default)"),
        cost=_adaboost_cost,
        has_scores=True,
        params=(
            shared.ROUNDS,
            replace(shared.LEARNING_RATE, default=1.0, search=(0.05, 1.5)),
            Param(
                "algorithm",
                "Variant",
                "Discrete learners vote with a label. Real ones vote with their confidence, "
                "and often need fewer rounds.",
                "choice",
                "discrete",
                choices={"discrete": "Discrete", "real": "Real"},
                tasks=(CLASSES,),
                search=("discrete", "real"),
            ),
            Param(
                "loss",
                "Loss",
                "How a row's weight grows with the size of its error.",
                "choice",
                "linear",
                choices={"linear": "Linear", "square": "Square", "exponential": "Exponential"},
                tasks=(NUMBERS,),
                search=("linear", "square", "exponential"),
            ),
            Param(
                "resample",
                "Rows enter by",
                "Learners get the weights themselves, or a sample in which heavy rows "
                "repeat. One that cannot take weights always gets a sample.",
                "choice",
                False,
                choices={False: "Weight", True: "Resampling"},
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
    BlockSpec(
        "gradient_boosting",
        "Gradient boosting",
        "Boosting",
        "chart-timeline-variant-shimmer",
        "Each small tree corrects what the ones before it still get wrong. Often the most accurate single choice.",
        "boosting.gradient_boosting:GradientBoosting",
        cost=_boosting_cost,
        has_scores=True,
        params=(
            replace(shared.ROUNDS, default=600, search=()),
            replace(shared.LEARNING_RATE, default=0.05),
            DEPTH,
            Param(
                "loss",
                "Loss",
                "Squared error chases outliers; absolute and Huber resist them.",
                "choice",
                "squared_error",
                choices={
                    "squared_error": "Squared",
                    "absolute_error": "Absolute",
                    "huber": "Huber",
                },
                tasks=(NUMBERS,),
            ),
            Param(
                "early_stopping",
                "Stop early",
                "Holds out some training rows and stops when they no longer improve. "
                "Automatic does so from 100 rows up.",
                "choice",
                "auto",
                choices={"auto": "Automatic", True: "On", False: "Off"},
            ),
            shared.CLASS_WEIGHT,
            Param(
                "max_leaf_nodes",
                "Leaves",
                "The most leaves a tree may have. The best splits are made first.",
                "int",
                None,
                2,
                4096,
                none="No limit",
                advanced=True,
            ),
            replace(shared.MIN_LEAF, default=None, none="Automatic", advanced=True),
            Param(
                "l2_regularization",
                "L2 penalty",
                "Shrinks the answers of leaves that hold few rows.",
                "float",
                1.0,
                0,
                10_000,
                search=(0.1, 30),
                advanced=True,
            ),
            replace(SUBSAMPLE, default=0.8),
            replace(shared.COLUMNS_PER_SPLIT, default=0.5, advanced=True),
            Param(
                "splitter",
                "Thresholds",
                "Random thresholds give a smoother model that needs more rounds.",
                "choice",
                "best",
                choices={"best": "Best", "random": "Random"},
                search=("best", "random"),
                advanced=True,
            ),
            Param(
                "validation_fraction",
                "Share held out",
                "The share of training rows that early stopping watches.",
                "float",
                0.1,
                0.02,
                0.5,
                when=("early_stopping", ("auto", True)),
                advanced=True,
            ),
            Param(
                "n_iter_no_change",
                "Patience",
                "Rounds without improvement before it stops.",
                "int",
                30,
                1,
                20_000,
                when=("early_stopping", ("auto", True)),
                advanced=True,
            ),
            Param(
                "alpha",
                "Huber share",
                "The share of rows whose errors count as squared.",
                "float",
                0.9,
                0.01,
                0.999,
                tasks=(NUMBERS,),
                when=("loss", ("huber",)),
                advanced=True,
            ),
        ),
    ),
    _library(
        "XGBoost",
        "xgboost",
        "The XGBoost library's gradient boosting. Its export needs only numpy and pandas.",
        shared.ROUNDS,
        shared.LEARNING_RATE,
        replace(DEPTH, none=""),
        SUBSAMPLE,
    ),
    _library(
        "LightGBM",
        "lightgbm",
        "The LightGBM library's gradient boosting. Its export needs only numpy and pandas.",
        shared.ROUNDS,
        shared.LEARNING_RATE,
        Param(
            "max_leaf_nodes",
            "Leaves",
            "The most leaves a tree may have.",
            "int",
            31,
            2,
            4096,
            search=(4, 128),
        ),
        replace(DEPTH, default=None, search=()),
        replace(shared.MIN_LEAF, default=20),
        SUBSAMPLE,
    ),
    _library(
        "CatBoost",
        "catboost",
        "The CatBoost library's gradient boosting. Its export needs only numpy and pandas.",
        replace(shared.ROUNDS, default=500),
        replace(shared.LEARNING_RATE, default=0.06, high=1),
        replace(DEPTH, none="", high=12, search=(3, 8)),
    ),
)
