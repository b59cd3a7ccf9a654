"""Searches that end by their count of trials, never by the clock."""

from contextlib import contextmanager

from workbench.engine.core.scope import Stop, scoped

AMPLE_SECONDS = 600


@contextmanager
def stopping_after(count, trials):
    """A listener that fills `trials`, and presses "Stop and keep" once it holds `count`."""
    stop = Stop()

    def on_event(trial):
        trials.append(trial)
        if len(trials) == count:
            stop.keep()

    with scoped(stop=stop):
        yield on_event
