"""Blocks that combine different models."""

from workbench.model.design.blocks.shared_params import RULE_PARAMS
from workbench.model.design.blocks.spec import BlockSpec, Param, Slot

MEMBERS = Slot("members", many=True)
WEIGHTS = {
    "equal": "Equal",
    "manual": "Set by hand",
    "held_out": "By held-out score",
    "greedy": "Greedy selection",
    "training_accuracy": "By training accuracy",
}
SEARCHED_WEIGHTS = "Chosen by the search"  # how "manual" reads until the user moves one

BLOCKS = (
    BlockSpec(
        "voting",
        "Voting",
        "Combine",
        "vote-outline",
        "Trains different models on the same rows and combines their answers by a rule.",
        "combining.voting:Voting",
        members=MEMBERS,
        params=(
            *RULE_PARAMS,
            Param(
                "weights",
                "Weights",
                "How much say each member has. Held-out and greedy weights are learned on rows "
                "that the members did not see. Training accuracy rewards overfitting.",
                "choice",
                "equal",
                choices=WEIGHTS,
                refit=False,
                search=("equal", "held_out", "greedy"),
                summary="weights {}",
            ),
        ),
    ),
    BlockSpec(
        "experts",
        "Mixture of experts",
        "Combine",
        "call-split",
        "Learns which member to believe for which kind of row.",
        "combining.experts:MixtureOfExperts",
        members=Slot("experts", many=True),
        cost=lambda p, size, members: (
            members * (20 if p["specialise"] else 1) + 3e-7 * size.rows * size.columns
        ),
        params=(
            Param(
                "specialise",
                "Specialise",
                "Retrains each expert on the rows that it suits best, so that even "
                "identical experts divide the work.",
                "bool",
                False,
                summary="specialised",
            ),
            Param(
                "alpha",
                "Gate smoothing",
                "Larger values blend the experts more evenly; smaller ones draw sharper "
                "borders between them.",
                "float",
                1.0,
                0.0001,
                10_000,
                refit=False,
                search=(0.01, 100),
            ),
            Param(
                "max_iter",
                "Passes",
                "The most times that experts and gate are refitted in turn.",
                "int",
                10,
                1,
                100,
                when=("specialise", (True,)),
                advanced=True,
            ),
        ),
    ),
    BlockSpec(
        "stacking",
        "Stacking",
        "Combine",
        "layers-triple-outline",
        "A final model learns how to combine the members, from answers that they gave on rows they had not seen.",
        "combining.stacking:Stacking",
        members=MEMBERS,
        final=Slot("final model", many=False, when_empty="Linear model (default)"),
        params=(
            Param(
                "passthrough",
                "Final sees inputs",
                "Gives the final model the original columns as well as the members' answers.",
                "bool",
                False,
                search=(False, True),
                summary="with inputs",
            ),
        ),
    ),
)
