"""Single models. A new learner is a module in workbench/engine/learners and one entry here."""

from dataclasses import replace

from workbench.model.design.blocks import costs
from workbench.model.design.blocks import shared_params as shared
from workbench.model.design.blocks.spec import BlockSpec, Condition, Param
from workbench.model.problem.tasks import CLASSES, NUMBERS

MOST_LAYERS = 8
MOST_UNITS = 4096


def _is_layers(value: object) -> bool:
    if not isinstance(value, tuple) or not 0 < len(value) <= MOST_LAYERS:
        return False
    return all(type(units) is int and 0 < units <= MOST_UNITS for units in value)


FIT_STRENGTH = Param(
    name="C",
    title="Fit strength (C)",
    help="Smaller values keep the model simpler; larger ones follow the rows more closely.",
    kind="float",
    default=1.0,
    low=0.00001,
    high=100_000,
    search=(0.01, 100),
    summary="fit strength {}",
)
LAYERS = {
    (32,): "32",
    (100,): "100",
    (64, 32): "64, then 32",
    (128, 128): "128, then 128",
    (256, 128, 64): "256, 128, 64",
}

BLOCKS = (
    BlockSpec(
        id="tree",
        name="Decision tree",
        group="Learners",
        icon="file-tree",
        help=(
            "A chain of yes-or-no questions. Easy to read and jumpy alone, it is the usual "
            "ingredient of ensembles."
        ),
        estimator="trees.decision_tree:DecisionTree",
        cost=costs.tree,
        params=(
            shared.MAX_DEPTH,
            shared.MIN_LEAF,
            shared.CLASS_WEIGHT,
            shared.CRITERION,
            shared.MIN_SPLIT,
            replace(shared.COLUMNS_PER_SPLIT, advanced=True, search=()),
            shared.DIRECTIONS,
        ),
    ),
    BlockSpec(
        id="linear",
        name="Logistic regression",
        group="Learners",
        icon="vector-line",
        help=(
            "Adds up the columns, each with its own weight. Fast, steady, and hard to beat on "
            "small or noisy tables."
        ),
        estimator="learners.linear:Linear",
        name_for_numbers="Ridge regression",
        has_scores=True,
        cost=costs.linear,
        params=(
            replace(FIT_STRENGTH, tasks=(CLASSES,)),
            Param(
                name="alpha",
                title="Penalty",
                help="Larger values keep the weights smaller and the model simpler.",
                kind="float",
                default=1.0,
                low=0,
                high=1_000_000,
                tasks=(NUMBERS,),
                search=(0.01, 1000),
                summary="penalty {}",
            ),
            shared.CLASS_WEIGHT,
            shared.DIRECTIONS,
        ),
    ),
    BlockSpec(
        id="knn",
        name="Nearest neighbours",
        group="Learners",
        icon="scatter-plot-outline",
        help="Answers as the most similar training rows do. Its export contains those rows.",
        estimator="learners.knn:Neighbours",
        cost=costs.neighbours,
        params=(
            Param(
                name="n_neighbors",
                title="Neighbours",
                help="How many similar rows are asked. More give a smoother model.",
                kind="int",
                default=15,
                low=1,
                high=1000,
                search=(1, 100),
                summary="{} nearest",
            ),
            Param(
                name="weights",
                title="Say",
                help="Whether closer rows count more.",
                kind="choice",
                default="uniform",
                choices={"uniform": "Equal", "distance": "Closer counts more"},
                search=("uniform", "distance"),
            ),
        ),
    ),
    BlockSpec(
        id="naive_bayes",
        name="Naive Bayes",
        group="Learners",
        icon="chart-bell-curve",
        help="Treats every column as separate evidence. Very fast, and usually too sure of itself.",
        estimator="learners.naive_bayes:NaiveBayes",
        tasks=(CLASSES,),
        has_scores=True,
        cost=costs.naive_bayes,
        params=(
            Param(
                name="var_smoothing",
                title="Smoothing",
                help="Larger values make each column's evidence gentler.",
                kind="float",
                default=0.03,
                low=1e-12,
                high=10,
                search=(0.001, 3),
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
    BlockSpec(
        id="svm",
        name="Support vectors",
        group="Learners",
        icon="vector-curve",
        help=(
            "Finds the widest margin between the rows. The curved kind is slow past 20,000 rows, "
            "and its export contains rows."
        ),
        estimator="learners.svm:SupportVector",
        cost=costs.support_vectors,
        has_scores=True,
        params=(
            Param(
                name="kernel",
                title="Border",
                help="Straight, or free to curve around the rows.",
                kind="choice",
                default="rbf",
                choices={"rbf": "Curved (RBF)", "linear": "Straight"},
                summary="{}",
            ),
            FIT_STRENGTH,
            Param(
                name="gamma",
                title="Curviness (gamma)",
                help="Larger values let each row influence only its close neighbours.",
                kind="float",
                default=None,
                low=0.000001,
                high=1000,
                none="Automatic",
                when=Condition(param="kernel", values=("rbf",)),
                search=(0.001, 1),
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
    BlockSpec(
        id="neural_net",
        name="Neural network",
        group="Learners",
        icon="graph-outline",
        help=(
            "Layers of weighted sums. It errs differently from trees, "
            "which makes it a useful member."
        ),
        estimator="learners.neural_net:Network",
        has_scores=True,
        cost=costs.network,
        params=(
            Param(
                name="hidden_layer_sizes",
                title="Layers",
                help="How many units each hidden layer has.",
                kind="choice",
                default=(100,),
                choices=LAYERS,
                also=_is_layers,
                search=tuple(LAYERS),
                summary="units {}",
            ),
            Param(
                name="alpha",
                title="Penalty",
                help="Larger values keep the network simpler.",
                kind="float",
                default=0.001,
                low=0,
                high=100,
                search=(0.0001, 3),
            ),
            Param(
                name="max_iter",
                title="Passes",
                help=(
                    "The most passes over the rows. It stops sooner when "
                    "held-out rows no longer improve."
                ),
                kind="int",
                default=200,
                low=1,
                high=10_000,
            ),
            Param(
                name="learning_rate_init",
                title="Learning rate",
                help="How far each step moves.",
                kind="float",
                default=0.003,
                low=0.00001,
                high=1,
                search=(0.0005, 0.02),
                advanced=True,
            ),
            shared.CLASS_WEIGHT,
        ),
    ),
)
