"""Slots and groups of background jobs."""

import threading

import pytest

from workbench.controller.jobs import Job, Jobs, ReportingJob
from workbench.engine.core.scope import current

PATIENCE_SECONDS = 30


class Panic(BaseException):
    pass


@pytest.fixture
def jobs(qapp):
    jobs = Jobs()
    yield jobs
    assert jobs.shut_down(PATIENCE_SECONDS)


@pytest.fixture
def finish(jobs, qtbot):
    def wait():
        qtbot.waitUntil(lambda: not jobs.running, timeout=1000 * PATIENCE_SECONDS)

    return wait


def answering(answer, results):
    return Job(work=lambda: answer, done=results.append)


def test_events_and_the_result_arrive_in_order_on_the_gui_thread(jobs, finish):
    def work(report):
        report("first")
        report("second")
        return "result"

    def receive(content):
        received.append(content)
        threads.add(threading.current_thread())

    received = []
    threads = set()
    jobs.slot().start(ReportingJob(work=work, on_event=receive, done=receive))
    finish()
    assert received == ["first", "second", "result"]
    assert threads == {threading.current_thread()}


def test_start_replaces_only_the_job_of_its_own_slot(jobs, finish):
    results = []
    slot = jobs.slot()
    jobs.slot().start(answering("other", results))
    slot.start(answering("old", results))
    slot.start(answering("new", results))
    finish()
    assert sorted(results) == ["new", "other"]


def test_follow_runs_the_first_job_and_the_last(jobs, finish):
    results = []
    slot = jobs.slot()
    for position in range(4):
        slot.follow(answering(position, results))
    finish()
    assert results == [0, 3]


def test_a_group_cancels_its_running_and_waiting_jobs_and_no_others(jobs, finish):
    results = []
    group = jobs.group()
    slot = group.slot()
    slot.follow(answering("running", results))
    slot.follow(answering("waiting", results))
    group.slot().start(answering("sibling", results))
    jobs.slot().start(answering("outsider", results))
    assert group.running

    group.cancel()
    assert not group.running
    assert not slot.running
    finish()
    assert results == ["outsider"]


def test_cancel_stops_the_work(jobs):
    def work():
        while True:
            current().stop.check()

    slot = jobs.slot()
    slot.start(Job(work=work, done=print))
    slot.cancel()
    assert jobs.shut_down(PATIENCE_SECONDS)


def test_an_error_without_a_handler_goes_to_the_signal(jobs, finish):
    errors = []
    jobs.failed.connect(errors.append)
    jobs.slot().start(Job(work=lambda: 1 / 0, done=print))
    finish()
    assert [type(error) for error in errors] == [ZeroDivisionError]


def test_a_job_that_dies_of_a_base_exception_ends_as_a_failure(jobs, finish):
    def work():
        raise Panic("index out of bounds")

    errors = []
    jobs.slot().start(Job(work=work, done=print, failed=errors.append))
    finish()
    assert [type(error.__cause__) for error in errors] == [Panic]
