"""Blocks that train small models in turn."""

from dataclasses import replace

from workbench.model.design.blocks import costs
from workbench.model.design.blocks import shared_params as shared
from workbench.model.design.blocks.spec import BlockSpec, Condition, Param, Slot
from workbench.model.problem.tasks import CLASSES, NUMBERS

DEPTH = replace(shared.MAX_DEPTH, default=6, search=(2, 10), summary="")
SUBSAMPLE = Param(
    name="subsample",
    title="Rows per round",
    help="The share of rows that each tree sees. Less adds helpful randomness.",
    kind="float",
    default=1.0,
    low=0.05,
    high=1,
    search=(0.5, 1.0),
    advanced=True,
)
AUTOMATIC_LOSS = "auto"
LOSS = Param(
    name="loss",
    title="Loss",
    help=(
        "Squared error chases outliers; absolute and Huber resist them. Poisson is for counts, "
        "gamma for amounts above 0, Tweedie for amounts that are often 0. Automatic is squared "
        "or, with an exposure, whichever of those three fits."
    ),
    kind="choice",
    default=AUTOMATIC_LOSS,
    former_default="squared_error",
    choices={
        AUTOMATIC_LOSS: "Automatic",
        "squared_error": "Squared",
        "absolute_error": "Absolute",
        "huber": "Huber",
        "poisson": "Counts (Poisson)",
        "gamma": "Amounts (gamma)",
        "tweedie": "Amounts or 0 (Tweedie)",
        "quantile": "Quantile",
    },
    tasks=(NUMBERS,),
)
QUANTILE = Param(
    name="quantile",
    title="Quantile",
    help="The share of rows that should come out below the prediction. 0.5 is the median.",
    kind="float",
    default=0.9,
    in_older_designs=0.9,
    low=0.001,
    high=0.999,
    tasks=(NUMBERS,),
    when=Condition(param="loss", values=("quantile",)),
    summary="quantile {}",
)
POWER = Param(
    name="power",
    title="Tweedie power",
    help="Near 1 the target behaves like a count, and near 2 like an amount that is seldom 0.",
    kind="float",
    default=1.5,
    in_older_designs=1.5,
    low=1,
    high=1.99,
    tasks=(NUMBERS,),
    when=Condition(param="loss", values=("tweedie",)),
)


def _library(*, name: str, package: str, help_text: str, params: tuple[Param, ...]) -> BlockSpec:
    return BlockSpec(
        id=package,
        name=name,
        group="Boosting",
        icon="rocket-launch-outline",
        help=help_text,
        estimator=f"boosters.{package}:{name}",
        params=(*params, shared.CLASS_WEIGHT, shared.DIRECTIONS),
        cost=costs.library_booster,
        has_scores=True,
        needs=package,
    )


BLOCKS = (
    BlockSpec(
        id="adaboost",
        name="AdaBoost",
        group="Boosting",
        icon="weight",
        help=(
            "Trains small models in turn, each paying more attention to "
            "the rows the last one missed."
        ),
        estimator="boosting.adaboost:BalancedAdaBoost",
        members=Slot(title="weak learner", many=False, when_empty="A small tree (default)"),
        cost=costs.adaboost,
        has_scores=True,
        params=(
            shared.ROUNDS,
            replace(shared.LEARNING_RATE, default=1.0, search=(0.05, 1.5)),
            Param(
                name="algorithm",
                title="Variant",
                help=(
                    "Discrete learners vote with a label. Real ones vote with their confidence, "
                    "and often need fewer rounds."
                ),
                kind="choice",
                default="discrete",
                choices={"discrete": "Discrete", "real": "Real"},
                tasks=(CLASSES,),
                search=("discrete", "real"),
            ),
            Param(
                name="loss",
                title="Loss",
                help="How a row's weight grows with the size of its error.",
                kind="choice",
                default="linear",
                choices={"linear": "Linear", "square": "Square", "exponential": "Exponential"},
                tasks=(NUMBERS,),
                search=("linear", "square", "exponential"),
            ),
            Param(
                name="resample",
                title="Rows enter by",
                help=(
                    "Learners get the weights themselves, or a sample in which heavy rows repeat. "
                    "One that cannot take weights always gets a sample."
                ),
                kind="choice",
                default=False,
                choices={False: "Weight", True: "Resampling"},
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
    BlockSpec(
        id="gradient_boosting",
        name="Gradient boosting",
        group="Boosting",
        icon="chart-timeline-variant-shimmer",
        help=(
            "Each small tree corrects what the ones before it still get wrong. Often the most "
            "accurate single choice."
        ),
        estimator="boosting.gradient_boosting:GradientBoosting",
        cost=costs.gradient_boosting,
        has_scores=True,
        params=(
            replace(shared.ROUNDS, default=600, search=()),
            replace(shared.LEARNING_RATE, default=0.05),
            DEPTH,
            LOSS,
            QUANTILE,
            POWER,
            Param(
                name="early_stopping",
                title="Stop early",
                help=(
                    "Holds out some training rows and stops when they no longer improve. Automatic "
                    "does so from 100 rows up."
                ),
                kind="choice",
                default="auto",
                choices={"auto": "Automatic", True: "On", False: "Off"},
            ),
            shared.CLASS_WEIGHT,
            Param(
                name="max_leaf_nodes",
                title="Leaves",
                help="The most leaves a tree may have. The best splits are made first.",
                kind="int",
                default=None,
                low=2,
                high=4096,
                none="No limit",
                advanced=True,
            ),
            replace(shared.MIN_LEAF, default=None, none="Automatic", advanced=True),
            Param(
                name="l2_regularization",
                title="L2 penalty",
                help="Shrinks the answers of leaves that hold few rows.",
                kind="float",
                default=1.0,
                low=0,
                high=10_000,
                search=(0.1, 30),
                advanced=True,
            ),
            replace(SUBSAMPLE, default=0.8),
            replace(shared.COLUMNS_PER_SPLIT, default=0.5, advanced=True),
            Param(
                name="splitter",
                title="Thresholds",
                help="Random thresholds give a smoother model that needs more rounds.",
                kind="choice",
                default="best",
                choices={"best": "Best", "random": "Random"},
                search=("best", "random"),
                advanced=True,
            ),
            Param(
                name="symmetric",
                title="Symmetric trees",
                help=(
                    "Every branch of a level asks the same question, as in CatBoost. Such trees "
                    "resist noise, and need more rounds. They have at most 10 levels."
                ),
                kind="bool",
                default=False,
                in_older_designs=False,
                advanced=True,
                summary="symmetric",
            ),
            Param(
                name="validation_fraction",
                title="Share held out",
                help="The share of training rows that early stopping watches.",
                kind="float",
                default=0.1,
                low=0.02,
                high=0.5,
                when=Condition(param="early_stopping", values=("auto", True)),
                advanced=True,
            ),
            Param(
                name="n_iter_no_change",
                title="Patience",
                help="Rounds without improvement before it stops.",
                kind="int",
                default=30,
                low=1,
                high=20_000,
                when=Condition(param="early_stopping", values=("auto", True)),
                advanced=True,
            ),
            Param(
                name="alpha",
                title="Huber share",
                help="The share of rows whose errors count as squared.",
                kind="float",
                default=0.9,
                low=0.01,
                high=0.999,
                tasks=(NUMBERS,),
                when=Condition(param="loss", values=("huber",)),
                advanced=True,
            ),
            shared.DIRECTIONS,
        ),
    ),
    _library(
        name="XGBoost",
        package="xgboost",
        help_text=(
            "The XGBoost library's gradient boosting. Its export needs only numpy and pandas."
        ),
        params=(
            shared.ROUNDS,
            shared.LEARNING_RATE,
            replace(DEPTH, none=""),
            SUBSAMPLE,
        ),
    ),
    _library(
        name="LightGBM",
        package="lightgbm",
        help_text=(
            "The LightGBM library's gradient boosting. Its export needs only numpy and pandas."
        ),
        params=(
            shared.ROUNDS,
            shared.LEARNING_RATE,
            Param(
                name="max_leaf_nodes",
                title="Leaves",
                help="The most leaves a tree may have.",
                kind="int",
                default=31,
                low=2,
                high=4096,
                search=(4, 128),
            ),
            replace(DEPTH, default=None, search=()),
            replace(shared.MIN_LEAF, default=20),
            SUBSAMPLE,
        ),
    ),
    _library(
        name="CatBoost",
        package="catboost",
        help_text=(
            "The CatBoost library's gradient boosting. Its export needs only numpy and pandas."
        ),
        params=(
            replace(shared.ROUNDS, default=500),
            replace(shared.LEARNING_RATE, default=0.06, high=1),
            replace(DEPTH, none="", high=12, search=(3, 8)),
        ),
    ),
)
