"""Parameters that several blocks have."""

from __future__ import annotations

from typing import Any

from workbench.model.design.blocks.spec import Param, is_number
from workbench.model.problem.tasks import CLASSES
from workbench.runtime.rules import RULES

SHARES = {share: f"{share:.0%}" for share in (0.1, 0.25, 0.33, 0.5, 0.75, 1.0)}
LARGEST_COUNT = 10**8
SHARE_OR_COUNT = f"any share up to 1, or a whole count up to {LARGEST_COUNT:,}"
TWO_CLASS_RULES = tuple(name for name, rule in RULES.items() if rule.applies_to == "two classes")


def is_share_or_count(value: Any) -> bool:
    if not is_number(value):
        return False
    return 0 < value <= (LARGEST_COUNT if isinstance(value, int) else 1)


def _is_class_weights(value: Any) -> bool:
    return isinstance(value, dict) and all(
        is_number(weight) and weight > 0 for weight in value.values()
    )


CLASS_WEIGHT = Param(
    "class_weight",
    "Balance classes",
    "Makes a rare class count as much as a common one. It catches more of the "
    "rare class, at the price of more false alarms.",
    "choice",
    None,
    choices={None: "Off", "balanced": "On"},
    also=_is_class_weights,
    also_text="a finite weight above 0 for each class",
    tasks=(CLASSES,),
)
CRITERION = Param(
    "criterion",
    "Split by",
    "How a split's purity is measured. The two seldom differ much.",
    "choice",
    "gini",
    choices={"gini": "Gini", "entropy": "Entropy"},
    tasks=(CLASSES,),
    search=("gini", "entropy"),
    advanced=True,
)
MAX_DEPTH = Param(
    "max_depth",
    "Depth",
    "How many questions a tree may ask in a row. Deeper trees fit closer and overfit sooner.",
    "int",
    None,
    1,
    100,
    none="No limit",
    search=(2, 24),
    summary="depth {}",
)
MIN_LEAF = Param(
    "min_samples_leaf",
    "Rows per leaf",
    "The fewest rows that an answer may rest on. More rows give a smoother model.",
    "int",
    1,
    1,
    100_000,
    search=(1, 40),
)
MIN_SPLIT = Param(
    "min_samples_split",
    "Rows to split",
    "A node with fewer rows than this is not divided further.",
    "int",
    2,
    2,
    100_000,
    advanced=True,
)
COLUMNS_PER_SPLIT = Param(
    "max_features",
    "Columns per split",
    "How many columns each split may choose from. Fewer make the trees differ more.",
    "choice",
    1.0,
    choices={"sqrt": "Square root", "log2": "Logarithm", **SHARES},
    also=lambda value: value is None or is_share_or_count(value),
    search=(0.1, 0.25, 0.33, 0.5, 0.75, 1.0),
    also_text=SHARE_OR_COUNT,
)
ROUNDS = Param(
    "n_estimators",
    "Rounds",
    "How many small models to train in turn. More fit closer, until the held-out error "
    "stops falling.",
    "int",
    100,
    1,
    20_000,
    search=(30, 1000),
    summary="{} rounds",
)
LEARNING_RATE = Param(
    "learning_rate",
    "Learning rate",
    "How far each round moves. A smaller rate needs more rounds and often ends better.",
    "float",
    0.1,
    0.0001,
    100,
    search=(0.01, 0.3),
    summary="rate {}",
)
RULE_PARAMS = (
    Param(
        "rule",
        "Rule",
        "How the members' answers become one.",
        "choice",
        "soft",
        for_numbers="mean",
        choices={name: rule.title for name, rule in RULES.items()},
        refit=False,
        summary="{}",
    ),
    Param(
        "k",
        "K",
        "How many members must say so.",
        "int",
        None,
        1,
        20_000,
        none="A majority",
        tasks=(CLASSES,),
        when=("rule", ("k_of_n",)),
        refit=False,
        summary="K = {}",
    ),
    Param(
        "pos_label",
        "Positive class",
        "The class that the members raise the alarm for.",
        "label",
        None,
        none="As in Results",
        tasks=(CLASSES,),
        when=("rule", TWO_CLASS_RULES),
        refit=False,
    ),
    Param(
        "fallback",
        "Else use majority",
        "When members disagree, answer by majority. If off, the row gets no answer.",
        "bool",
        False,
        tasks=(CLASSES,),
        when=("rule", ("unanimous",)),
        refit=False,
    ),
)
