import multiprocessing
import os
import signal
import time
from contextlib import closing

import pytest

from litepqc.cores.errors import BuildError
from litepqc.sw.host.lab.parallel import in_parallel


@pytest.fixture(autouse=True)
def _two_processors(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})


def test_a_closure_runs_in_other_processes_and_its_results_keep_their_order():
    found = list(in_parallel(lambda k: (k, os.getpid()), range(9)))
    assert [k for k, _ in found] == list(range(9))
    assert os.getpid() not in {process for _, process in found}


def test_an_exception_arrives_whole():
    with pytest.raises(ZeroDivisionError) as raised:
        list(in_parallel(lambda k: 1 // (k - 3), range(9)))
    assert raised.traceback[-1].path.name == "test_parallel.py"


def test_closing_it_ends_the_work_that_is_under_way():
    with closing(in_parallel(lambda k: time.sleep(600 * k), range(4))) as results:
        next(results)
    assert not multiprocessing.active_children()


def test_a_worker_that_is_killed_is_no_hang():
    with pytest.raises(BuildError, match="was killed"):
        list(in_parallel(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(4)))
