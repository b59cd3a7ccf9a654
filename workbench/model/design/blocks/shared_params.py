"""Parameters that several blocks have."""

from __future__ import annotations

from typing import Any

from workbench.model.design.blocks.spec import Condition, Param, is_number
from workbench.model.problem.tasks import CLASSES
from workbench.runtime.rules import RULES

SHARES = {share: f"{share:.0%}" for share in (0.1, 0.25, 0.33, 0.5, 0.75, 1.0)}
LARGEST_COUNT = 10**8
SHARE_OR_COUNT = f"any share up to 1, or a whole count up to {LARGEST_COUNT:,}"
TWO_CLASS_RULES = tuple(name for name, rule in RULES.items() if rule.applies_to == "two classes")


def is_share_or_count(value: Any) -> bool:
    if not is_number(value):
        return False
    largest = LARGEST_COUNT if isinstance(value, int) else 1
    return 0 < value <= largest


def is_share_count_or_none(value: Any) -> bool:
    """None means all, as in scikit-learn."""
    return value is None or is_share_or_count(value)


def _is_class_weights(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return all(is_number(weight) and weight > 0 for weight in value.values())


def _is_directions(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return all(is_number(direction) and direction in (-1, 0, 1) for direction in value.values())


DIRECTIONS = Param(
    name="monotonic_cst",
    title="Directions",
    help=(
        'Columns with which this block\'s answer may only rise or fall, as in {"area": 1, '
        '"age": -1}. For a whole design, name rising and falling columns instead.'
    ),
    kind="choice",
    default=None,
    in_older_designs=None,
    choices={None: "None"},
    also=_is_directions,
    also_text="an object that gives 1, -1 or 0 for each column's name",
    only_if_set=True,
)
CLASS_WEIGHT = Param(
    name="class_weight",
    title="Balance classes",
    help=(
        "Makes a rare class count as much as a common one. It catches more of the rare class, at "
        "the price of more false alarms."
    ),
    kind="choice",
    default=None,
    choices={None: "Off", "balanced": "On"},
    also=_is_class_weights,
    also_text="a finite weight above 0 for each class",
    tasks=(CLASSES,),
)
CRITERION = Param(
    name="criterion",
    title="Split by",
    help="How a split's purity is measured. The two seldom differ much.",
    kind="choice",
    default="gini",
    choices={"gini": "Gini", "entropy": "Entropy"},
    tasks=(CLASSES,),
    search=("gini", "entropy"),
    advanced=True,
)
MAX_DEPTH = Param(
    name="max_depth",
    title="Depth",
    help="How many questions a tree may ask in a row. Deeper trees fit closer and overfit sooner.",
    kind="int",
    default=None,
    low=1,
    high=100,
    none="No limit",
    search=(2, 24),
    summary="depth {}",
)
MIN_LEAF = Param(
    name="min_samples_leaf",
    title="Rows per leaf",
    help="The fewest rows that an answer may rest on. More rows give a smoother model.",
    kind="int",
    default=1,
    low=1,
    high=100_000,
    search=(1, 40),
)
MIN_SPLIT = Param(
    name="min_samples_split",
    title="Rows to split",
    help="A node with fewer rows than this is not divided further.",
    kind="int",
    default=2,
    low=2,
    high=100_000,
    advanced=True,
)
COLUMNS_PER_SPLIT = Param(
    name="max_features",
    title="Columns per split",
    help="How many columns each split may choose from. Fewer make the trees differ more.",
    kind="choice",
    default=1.0,
    choices={"sqrt": "Square root", "log2": "Logarithm", **SHARES},
    also=is_share_count_or_none,
    search=(0.1, 0.25, 0.33, 0.5, 0.75, 1.0),
    also_text=SHARE_OR_COUNT,
)
ROUNDS = Param(
    name="n_estimators",
    title="Rounds",
    help=(
        "How many small models to train in turn. More fit closer, until "
        "the held-out error stops falling."
    ),
    kind="int",
    default=100,
    low=1,
    high=20_000,
    search=(30, 1000),
    summary="{} rounds",
)
LEARNING_RATE = Param(
    name="learning_rate",
    title="Learning rate",
    help="How far each round moves. A smaller rate needs more rounds and often ends better.",
    kind="float",
    default=0.1,
    low=0.0001,
    high=100,
    search=(0.01, 0.3),
    summary="rate {}",
)
RULE_PARAMS = (
    Param(
        name="rule",
        title="Rule",
        help="How the members' answers become one.",
        kind="choice",
        default="soft",
        for_numbers="mean",
        choices={name: rule.title for name, rule in RULES.items()},
        refit=False,
        summary="{}",
    ),
    Param(
        name="k",
        title="K",
        help="How many members must say so.",
        kind="int",
        default=None,
        low=1,
        high=20_000,
        none="A majority",
        tasks=(CLASSES,),
        when=Condition(param="rule", values=("k_of_n",)),
        refit=False,
        summary="K = {}",
    ),
    Param(
        name="pos_label",
        title="Positive class",
        help="The class that the members raise the alarm for.",
        kind="label",
        default=None,
        none="As in Results",
        tasks=(CLASSES,),
        when=Condition(param="rule", values=TWO_CLASS_RULES),
        refit=False,
    ),
    Param(
        name="fallback",
        title="Else use majority",
        help="When members disagree, answer by majority. If off, the row gets no answer.",
        kind="bool",
        default=False,
        tasks=(CLASSES,),
        when=Condition(param="rule", values=("unanimous",)),
        refit=False,
    ),
)
