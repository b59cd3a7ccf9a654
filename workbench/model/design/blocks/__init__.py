"""The catalogue of blocks.

The palette, the inspector, design JSON, the command line and the reference page all come from it.
"""

from workbench.model.design.blocks import bagging, boosting, combining, learners
from workbench.model.design.blocks.spec import BlockSpec

CATALOGUE: dict[str, BlockSpec] = {
    spec.id: spec for module in (combining, bagging, boosting, learners) for spec in module.BLOCKS
}
