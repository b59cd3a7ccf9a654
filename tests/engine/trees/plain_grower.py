"""A grower that draws nothing at random, so that a naive search must find the same tree."""

from workbench.engine.trees.kernels.newton_workspace import Settings
from workbench.engine.trees.newton_grower import NewtonGrower

DEPTH = 3
MIN_LEAF = 5
L2 = 2.0


def plain_grower(X, *, symmetric=False):
    settings = Settings(
        max_depth=DEPTH,
        max_leaves=2**DEPTH,
        best_first=False,
        min_leaf=MIN_LEAF,
        l2=L2,
        subsample=1.0,
        columns_per_split=X.shape[1],
        random_cuts=False,
        count_bits=len(X).bit_length(),
        symmetric=symmetric,
    )
    return NewtonGrower(X, settings, categorical=[])
