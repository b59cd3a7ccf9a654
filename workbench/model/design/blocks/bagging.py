"""Blocks that train many copies of one model on random rows."""

from dataclasses import replace

from workbench.model.design.blocks import shared_params as shared
from workbench.model.design.blocks.learners import tree_cost
from workbench.model.design.blocks.spec import BlockSpec, Param, Slot

TREES = Param(
    "n_estimators",
    "Trees",
    "More trees never hurt the score, but past a few hundred they only cost time.",
    "int",
    200,
    1,
    20_000,
    summary="{} trees",
)
BOOTSTRAP = Param(
    "bootstrap",
    "Rows may repeat",
    "Draws rows with replacement, which leaves about a third out of each bag.",
    "bool",
    True,
    advanced=True,
)
ROWS_PER_BAG = Param(
    "max_samples",
    "Rows per bag",
    "How many rows each copy draws.",
    "choice",
    1.0,
    choices=shared.SHARES,
    also_text=shared.SHARE_OR_COUNT,
    also=lambda value: value is None or shared.is_share_or_count(value),
    search=(0.25, 0.5, 0.75, 1.0),
)
OUT_OF_BAG = Param(
    "oob_score",
    "Out-of-bag score",
    "Also scores each row by the copies that did not draw it.",
    "bool",
    False,
    advanced=True,
)


def _forest(columns_for_numbers: float, bootstrap: bool) -> tuple[Param, ...]:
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
    )


BLOCKS = (
    BlockSpec(
        "bagging",
        "Bagging",
        "Bagging",
        "content-copy",
        "Trains copies of one model, each on a random draw of rows, and combines them. It steadies a jumpy model.",
        "bagging.bagging:Bagging",
        members=Slot("model to copy", many=False, when_empty="A full tree (default)"),
        cost=lambda p, size, members: p["n_estimators"] * (members or tree_cost({}, size, 0)),
        params=(
            Param(
                "n_estimators",
                "Copies",
                "How many copies to train.",
                "int",
                50,
                1,
                20_000,
                summary="{} copies",
            ),
            ROWS_PER_BAG,
            Param(
                "max_features",
                "Columns per bag",
                "How many columns each copy sees (the random subspace method).",
                "choice",
                1.0,
                choices=shared.SHARES,
                also=shared.is_share_or_count,
                also_text=shared.SHARE_OR_COUNT,
                search=(0.25, 0.5, 0.75, 1.0),
            ),
            *(replace(param, refit=True) for param in shared.RULE_PARAMS),
            shared.CLASS_WEIGHT,
            BOOTSTRAP,
            Param(
                "bootstrap_features",
                "Columns may repeat",
                "Draws columns with replacement.",
                "bool",
                False,
                advanced=True,
            ),
            replace(OUT_OF_BAG, default=True),
        ),
    ),
    BlockSpec(
        "random_forest",
        "Random forest",
        "Bagging",
        "forest",
        "Many full trees, each on random rows and columns. Good on most tables with no tuning.",
        "bagging.forest:RandomForest",
        _forest(0.33, bootstrap=True),
        cost=lambda p, size, _: p["n_estimators"] * tree_cost(p, size, 0) * 0.6,
    ),
    BlockSpec(
        "extra_trees",
        "Extra trees",
        "Bagging",
        "dice-multiple-outline",
        "A forest whose thresholds are drawn at random. Smoother than a random forest, and often as good.",
        "bagging.forest:ExtraTrees",
        _forest(0.5, bootstrap=False),
        cost=lambda p, size, _: p["n_estimators"] * tree_cost(p, size, 0),
    ),
)
