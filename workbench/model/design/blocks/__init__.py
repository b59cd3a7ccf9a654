"""The catalogue of blocks.

The palette, the inspector, design JSON, the command line and the reference page all come from it.
"""

from workbench.model.design.blocks import (
    bagging,
    boosting,
    combining,
    deriving,
    learners,
    tabular_net,
)
from workbench.model.design.blocks.spec import BlockSpec

MODULES = (combining, bagging, boosting, learners, tabular_net, deriving)
CATALOGUE: dict[str, BlockSpec] = {spec.id: spec for module in MODULES for spec in module.BLOCKS}
