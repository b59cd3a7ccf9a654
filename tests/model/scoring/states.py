"""For tests of how a file is read and scored, which score the training rows for convenience."""

from dataclasses import replace


def taking_rows_as_new(state):
    return replace(state, training_summary={})
