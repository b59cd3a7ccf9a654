"""Trainings whose events a test can read, or answer with a Stop."""

from tests.making import mixed_frame, problem_of
from workbench.engine.core.scope import Round, Stop, scoped
from workbench.evaluation.events import Reported
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.training.training import Training


class Watched:
    """One design on one table, with one cache for all its trainings."""

    def __init__(self, record, frame=None, **setup):
        self.problem = problem_of(mixed_frame() if frame is None else frame, **setup)
        self.design = design_from_record(record)
        self.cache = Cache()
        self.events = []

    def fits_needed(self, known=None):
        return Training(self.problem, self.design, self.cache, known=known).fits_needed()

    def run(self, *, keep_when=None, cancel_when=None, known=None):
        """The conditions are asked of each event. One thread, so that events have one order."""
        stop = Stop()
        self.events = []

        def on_event(event):
            self.events.append(event)
            if keep_when and keep_when(event):
                stop.keep()
            if cancel_when and cancel_when(event):
                stop.cancel()

        with scoped(stop=stop, threads=1):
            return Training(self.problem, self.design, self.cache, on_event, known=known).run()

    def blocks_of(self, kind):
        """The block of each event of that kind."""
        return [event.block for event in self.events if isinstance(event, kind)]


def at_round(number):
    def is_that_round(event):
        if not isinstance(event, Reported) or not isinstance(event.event, Round):
            return False
        return event.event.number == number

    return is_that_round
