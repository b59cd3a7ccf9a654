"""The tabular network's block."""

from dataclasses import replace

from workbench.model.design.blocks import costs
from workbench.model.design.blocks import shared_params as shared
from workbench.model.design.blocks.boosting import AUTOMATIC_LOSS, LOSS
from workbench.model.design.blocks.spec import BlockSpec, Param

NETWORK_LOSSES = (AUTOMATIC_LOSS, "squared_error", "poisson", "gamma", "tweedie")

BLOCKS = (
    BlockSpec(
        id="tabular_net",
        name="Tabular network",
        group="Learners",
        icon="vector-polyline",
        help=(
            "A fast neural network that learns a curve for each column. It errs on other rows "
            "than trees do, so the two make a strong vote."
        ),
        estimator="learners.tabular_net.network:TabularNet",
        has_scores=True,
        cost=costs.tabular_net,
        params=(
            Param(
                name="passes",
                title="Passes",
                help=(
                    "How often it goes through the rows. A noisy target wants few, and a clean "
                    "one hundreds. Automatic is 25, or down to 4 on large tables."
                ),
                kind="int",
                default=None,
                low=1,
                high=20_000,
                none="Automatic",
                search=(4, 300),
                summary="{} passes",
            ),
            Param(
                name="units",
                title="Units",
                help="In each layer.",
                kind="int",
                default=64,
                low=2,
                high=1024,
                summary="{} units",
            ),
            Param(
                name="layers",
                title="Layers",
                help="More layers can follow more tangled patterns, and more noise.",
                kind="int",
                default=2,
                low=1,
                high=8,
                search=(1, 3),
            ),
            replace(
                LOSS,
                help=(
                    "Poisson is for counts, gamma for amounts above 0, Tweedie for amounts that "
                    "are often 0. Automatic is squared or, with an exposure, whichever fits."
                ),
                choices={loss: LOSS.choices[loss] for loss in NETWORK_LOSSES},
                former_default=AUTOMATIC_LOSS,
            ),
            shared.CLASS_WEIGHT,
            Param(
                name="pieces",
                title="Pieces per curve",
                help="A number column's curve has this many straight pieces. Fewer are smoother.",
                kind="int",
                default=40,
                low=1,
                high=256,
                search=(6, 64),
                advanced=True,
            ),
            Param(
                name="dropout",
                title="Dropout",
                help="The share of units that each training row goes without. It resists noise.",
                kind="float",
                default=0.25,
                low=0,
                high=0.9,
                search=(0.03, 0.5),
                advanced=True,
            ),
            Param(
                name="weight_decay",
                title="Penalty",
                help="Larger values keep the network simpler.",
                kind="float",
                default=0.3,
                low=0,
                high=4,
                search=(0.03, 1.5),
                advanced=True,
            ),
            Param(
                name="learning_rate",
                title="Learning rate",
                help="The largest step. Steps grow to it at first, and then shrink to nothing.",
                kind="float",
                default=0.015,
                low=0.0001,
                high=0.1,
                search=(0.004, 0.03),
                advanced=True,
            ),
        ),
    ),
)
