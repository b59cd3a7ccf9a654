"""Blocks that combine different models."""

from workbench.model.design.blocks import costs
from workbench.model.design.blocks.shared_params import RULE_PARAMS
from workbench.model.design.blocks.spec import BlockSpec, Condition, Param, Slot

MEMBERS = Slot(title="members", many=True)
AUTOMATIC_WEIGHTS = "auto"
WEIGHTS = {
    AUTOMATIC_WEIGHTS: "Automatic",
    "equal": "Equal",
    "manual": "Set by hand",
    "held_out": "By held-out score",
    "greedy": "Greedy selection",
    "training_accuracy": "By training accuracy",
}
SEARCHED_WEIGHTS = "Chosen by the search"  # how "manual" reads until the user moves one

BLOCKS = (
    BlockSpec(
        id="voting",
        name="Voting",
        group="Combine",
        icon="vote-outline",
        help="Trains different models on the same rows and combines their answers by a rule.",
        estimator="combining.voting:Voting",
        members=MEMBERS,
        params=(
            *RULE_PARAMS,
            Param(
                name="weights",
                title="Weights",
                help=(
                    "How much say each member has. Automatic, held-out and greedy weights are "
                    "learned on rows that the members did not see. A new vote starts with "
                    "automatic ones, which are equal unless the rule is soft or mean. "
                    "Training accuracy rewards overfitting."
                ),
                kind="choice",
                default="equal",  # what a design file means if it does not say; see `new_block`
                choices=WEIGHTS,
                refit=False,
                search=("equal", "held_out", "greedy"),
                summary="weights {}",
            ),
        ),
    ),
    BlockSpec(
        id="experts",
        name="Mixture of experts",
        group="Combine",
        icon="call-split",
        help="Learns which member to believe for which kind of row.",
        estimator="combining.experts:MixtureOfExperts",
        members=Slot(title="experts", many=True),
        cost=costs.experts,
        params=(
            Param(
                name="specialise",
                title="Specialise",
                help=(
                    "Retrains each expert on the rows that it suits best, so that even identical "
                    "experts divide the work."
                ),
                kind="bool",
                default=False,
                summary="specialised",
            ),
            Param(
                name="alpha",
                title="Gate smoothing",
                help=(
                    "Larger values blend the experts more evenly; smaller ones draw sharper "
                    "borders between them."
                ),
                kind="float",
                default=1.0,
                low=0.0001,
                high=10_000,
                refit=False,
                search=(0.01, 100),
            ),
            Param(
                name="max_iter",
                title="Passes",
                help="The most times that experts and gate are refitted in turn.",
                kind="int",
                default=10,
                low=1,
                high=100,
                when=Condition(param="specialise", values=(True,)),
                advanced=True,
            ),
        ),
    ),
    BlockSpec(
        id="stacking",
        name="Stacking",
        group="Combine",
        icon="layers-triple-outline",
        help=(
            "A final model learns how to combine the members, from answers "
            "that they gave on rows they had not seen."
        ),
        estimator="combining.stacking:Stacking",
        members=MEMBERS,
        final=Slot(title="final model", many=False, when_empty="Linear model (default)"),
        params=(
            Param(
                name="passthrough",
                title="Final sees inputs",
                help="Gives the final model the original columns as well as the members' answers.",
                kind="bool",
                default=False,
                search=(False, True),
                summary="with inputs",
            ),
        ),
    ),
)
