"""The block that derives features for its member."""

from workbench.model.design.blocks import costs
from workbench.model.design.blocks.spec import BlockSpec, Param, Slot

BLOCKS = (
    BlockSpec(
        id="derived_features",
        name="Derived features",
        group="Learners",
        icon="function-variant",
        help=(
            "Finds ratios, differences and groupings of columns that tell more than the columns "
            "alone, and gives them to one model."
        ),
        estimator="deriving.derived:Derived",
        members=Slot(title="model to feed", many=False, when_empty="Gradient boosting (default)"),
        cost=costs.derived_features,
        params=(
            Param(
                name="arithmetic",
                title="Ratios and sums",
                help="The most sums, differences, products and ratios of two columns to keep.",
                kind="int",
                default=12,
                low=0,
                high=100,
                search=(2, 40),
            ),
            Param(
                name="groupings",
                title="Groupings",
                help=(
                    "The most groupings to keep. A grouping reads whole numbers as categories, "
                    "or crosses two or three columns, and gives each group's mean target."
                ),
                kind="int",
                default=45,
                low=0,
                high=60,
            ),
        ),
    ),
)
