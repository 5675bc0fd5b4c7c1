"""Shows the current step of a long command on a terminal."""

import sys
import threading
from typing import Self

from tqdm import tqdm

_TICK_SECONDS = 0.5
_COUNTED = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
_UNCOUNTED = "{desc} ... {elapsed}"


class Progress:
    """One line on standard error, erased at the end. It shows nothing unless that is a terminal.

    Call it with a step's name, and with how much of its total is done if that is known.

    Attributes:
        preface: A line to print before the next step, if there turns out to be one.
    """

    def __init__(self) -> None:
        self.preface: str | None = None
        self._step: tuple[str, int | None] | None = None
        self._bar: tqdm | None = None
        self._lock = threading.Lock()
        self._ended = threading.Event()
        self._clock = threading.Thread(target=self._keep_time, daemon=True)

    def __enter__(self) -> Self:
        self._clock.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._clock.join()
        self.clear()

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None:
        if not sys.stderr.isatty():
            return
        if (step, total) != self._step:
            self.clear()
        if self.preface:
            print(self.preface, file=sys.stderr)
            self.preface = None
        with self._lock:
            if self._bar is None:
                layout = _COUNTED if total else _UNCOUNTED
                self._step = step, total
                self._bar = tqdm(desc=step, total=total, bar_format=layout, leave=False)
            self._bar.update(done - self._bar.n)

    def clear(self) -> None:
        with self._lock:
            if self._bar is not None:
                self._bar.close()
            self._step = self._bar = None

    def _keep_time(self) -> None:
        """A compiler reports nothing for minutes, and the elapsed time must still move."""
        while not self._ended.wait(_TICK_SECONDS):
            with self._lock:
                if self._bar is not None:
                    self._bar.refresh()
