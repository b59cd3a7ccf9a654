import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from workbench.engine.core.scope import Cancelled, Stop
from workbench.features.memo import Memo


def never_stop():
    pass


def slow_work(result):
    """The work, and the events that tell that it began and let it end."""
    began = threading.Event()
    may_end = threading.Event()

    def work():
        began.set()
        may_end.wait(10)
        if isinstance(result, BaseException):
            raise result
        return result

    return work, began, may_end


@pytest.mark.parametrize(("first", "expected"), [("first", "first"), (Cancelled(), "second")])
def test_a_second_thread_waits_for_the_first_and_takes_over_if_that_is_stopped(first, expected):
    memo = Memo(budget=100, size_of=len)
    work, began, may_end = slow_work(first)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(memo.get, "key", work, never_stop)
        began.wait(10)
        assert memo.get("key", lambda: "second", check_stop=may_end.set) == expected


def test_a_waiting_thread_hears_stop():
    memo = Memo(budget=100, size_of=len)
    work, began, may_end = slow_work("first")
    stop = Stop()
    stop.cancel()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(memo.get, "key", work, never_stop)
        began.wait(10)
        with pytest.raises(Cancelled):
            memo.get("key", work, stop.check)
        may_end.set()


def test_the_least_recently_used_go_once_the_budget_is_spent():
    memo = Memo(budget=6, size_of=len)
    for key in ("a", "b", "a", "c"):
        memo.get(key, lambda: "old", never_stop)
    assert [memo.get(key, lambda: "new", never_stop) for key in "acb"] == ["old", "old", "new"]
