"""Background work that fails must say so."""

from tests.ui.driving import settle
from workbench.controller.jobs import Job


class Panic(BaseException):
    pass


def test_a_job_that_dies_of_a_base_exception_ends_as_a_failure(window):
    def work(_):
        raise Panic("index out of bounds")

    failures = []
    window.session.jobs.start(Job("reading", work, print, failed=failures.append))
    settle(window)
    assert [type(failure.__cause__) for failure in failures] == [Panic]
