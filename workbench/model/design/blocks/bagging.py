"""Blocks that train many copies of one model on random rows."""

from dataclasses import replace

from workbench.model.design.blocks import costs
from workbench.model.design.blocks import shared_params as shared
from workbench.model.design.blocks.spec import BlockSpec, Param, Slot

TREES = Param(
    name="n_estimators",
    title="Trees",
    help="More trees never hurt the score, but past a few hundred they only cost time.",
    kind="int",
    default=200,
    low=1,
    high=20_000,
    summary="{} trees",
)
BOOTSTRAP = Param(
    name="bootstrap",
    title="Rows may repeat",
    help="Draws rows with replacement, which leaves about a third out of each bag.",
    kind="bool",
    default=True,
    advanced=True,
)
ROWS_PER_BAG = Param(
    name="max_samples",
    title="Rows per bag",
    help="How many rows each copy draws.",
    kind="choice",
    default=1.0,
    choices=shared.SHARES,
    also_text=shared.SHARE_OR_COUNT,
    also=shared.is_share_count_or_none,
    search=(0.25, 0.5, 0.75, 1.0),
)
OUT_OF_BAG = Param(
    name="oob_score",
    title="Out-of-bag score",
    help="Also scores each row by the copies that did not draw it.",
    kind="bool",
    default=False,
    advanced=True,
)


def _forest_params(*, columns_for_numbers: float, bootstrap: bool) -> tuple[Param, ...]:
    return (
        TREES,
        replace(shared.COLUMNS_PER_SPLIT, default="sqrt", for_numbers=columns_for_numbers),
        shared.MIN_LEAF,
        replace(shared.MAX_DEPTH, search=()),
        shared.CLASS_WEIGHT,
        shared.CRITERION,
        shared.MIN_SPLIT,
        replace(ROWS_PER_BAG, advanced=True),
        replace(BOOTSTRAP, default=bootstrap),
        OUT_OF_BAG,
        shared.DIRECTIONS,
    )


BLOCKS = (
    BlockSpec(
        id="bagging",
        name="Bagging",
        group="Bagging",
        icon="content-copy",
        help=(
            "Trains copies of one model, each on a random draw of rows, and combines them. It "
            "steadies a jumpy model."
        ),
        estimator="bagging.bagging:Bagging",
        members=Slot(title="model to copy", many=False, when_empty="A full tree (default)"),
        cost=costs.bagging,
        params=(
            Param(
                name="n_estimators",
                title="Copies",
                help="How many copies to train.",
                kind="int",
                default=50,
                low=1,
                high=20_000,
                summary="{} copies",
            ),
            ROWS_PER_BAG,
            Param(
                name="max_features",
                title="Columns per bag",
                help="How many columns each copy sees (the random subspace method).",
                kind="choice",
                default=1.0,
                choices=shared.SHARES,
                also=shared.is_share_or_count,
                also_text=shared.SHARE_OR_COUNT,
                search=(0.25, 0.5, 0.75, 1.0),
            ),
            *(replace(param, refit=True) for param in shared.RULE_PARAMS),
            shared.CLASS_WEIGHT,
            BOOTSTRAP,
            Param(
                name="bootstrap_features",
                title="Columns may repeat",
                help="Draws columns with replacement.",
                kind="bool",
                default=False,
                advanced=True,
            ),
            replace(OUT_OF_BAG, default=True),
        ),
    ),
    BlockSpec(
        id="random_forest",
        name="Random forest",
        group="Bagging",
        icon="forest",
        help=(
            "Many full trees, each on random rows and columns. Good on most tables with no tuning."
        ),
        estimator="bagging.forest:RandomForest",
        params=_forest_params(columns_for_numbers=0.33, bootstrap=True),
        cost=costs.random_forest,
    ),
    BlockSpec(
        id="extra_trees",
        name="Extra trees",
        group="Bagging",
        icon="dice-multiple-outline",
        help=(
            "A forest whose thresholds are drawn at random. Smoother than a "
            "random forest, and often as good."
        ),
        estimator="bagging.forest:ExtraTrees",
        params=_forest_params(columns_for_numbers=0.5, bootstrap=False),
        cost=costs.extra_trees,
    ),
)
