"""Spreads numbered pieces of work over the machine's processors."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from litepqc.cores.errors import BuildError

_Result = TypeVar("_Result")

_work: Callable[[int], Any]


def in_parallel(work: Callable[[int], _Result], numbers: range) -> Generator[_Result]:
    """Each result, in order. Closing this stops the rest.

    The workers are forks, so `work` may be any closure, such as one over a compiled simulator.
    """
    count = min(len(numbers), len(os.sched_getaffinity(0)))
    if count < 2 or multiprocessing.current_process().daemon:
        yield from map(work, numbers)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _adopt, (work,))
    try:
        for number, results in zip(numbers, pool.map(_attempt, numbers), strict=True):
            yield results[0] if results else work(number)
    except BrokenProcessPool:
        raise BuildError("a simulation was killed, perhaps for lack of memory") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _adopt(work: Callable[[int], Any]) -> None:
    """Only the parent answers a signal, and a worker does not outlive it."""
    global _work
    _work = work
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent: Any = multiprocessing.parent_process()
    threading.Thread(target=lambda: (parent.join(), os._exit(1)), daemon=True).start()


def _attempt(number: int) -> list[Any]:
    """Work that fails gives nothing. The parent repeats it, and so gets the whole exception."""
    try:
        return [_work(number)]
    except Exception:
        return []
