"""What the window says of each sample. The welcome screen shows this before pandas has loaded."""

from typing import NamedTuple


class SampleCard(NamedTuple):
    title: str
    idea: str


CARDS = {
    "moons": SampleCard(
        title="Two moons",
        idea=(
            "AdaBoost piles weight on eight wrong labels. "
            "Train, then play the rounds under Sample weights."
        ),
    ),
    "churn": SampleCard(
        title="Customer churn",
        idea="Gaps and categories need no cleaning. Train, then see whom to act on under Use.",
    ),
    "rents": SampleCard(
        title="Rents",
        idea=(
            "One wild member spoils the mean but not the median. "
            "Train, then compare the rules under Inside."
        ),
    ),
    "valley": SampleCard(
        title="Heating and cooling",
        idea="One line for cold days and one for hot. Train, then see both under Inside.",
    ),
    "loans": SampleCard(
        title="Loans",
        idea="Models that err differently vote better than any. Train, then see Results.",
    ),
    "river": SampleCard(
        title="River in flood",
        idea="Three straight lines divide a curve. Train, then see where each rules under Inside.",
    ),
    "orchard": SampleCard(
        title="Orchard",
        idea="One tree is jumpy; fifty are calm. Train, then step through the bags under Inside.",
    ),
    "takings": SampleCard(
        title="Ice cream takings",
        idea=(
            "Boosting learns the seasons, then the noise. Train, then play the rounds under Inside."
        ),
    ),
}
