"""Shows the current step of a long command on a terminal."""

import sys
import threading
import time
from typing import NoReturn, Self

from tqdm import tqdm

from litepqc.soc.toolchain.watcher import Watcher

_TICK_SECONDS = 0.5
_COUNTED = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
_UNCOUNTED = "{desc} ... {elapsed}{postfix}"
_MEASURED = "{desc} {percentage:3.0f}% |{bar:15}| {elapsed}{postfix}"
_LOG_SECONDS = 60


class Progress(Watcher):
    """One line on standard error, erased at the end. That must be a terminal, but for the notes,
    and for the `state` of a long step, which a log gets once a minute.

    Call it with a step's name, and with how much of its total is done if that is known.

    Attributes:
        preface: A line to print before the next step, if there turns out to be one.
    """

    def __init__(self) -> None:
        self.preface: str | None = None
        self._step: tuple[str, int | None] | None = None
        self._bar: tqdm | None = None
        self._logged = time.monotonic()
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
        if (bar := self._bar_for(step, total)) is not None:
            with self._lock:
                bar.update(done - bar.n)

    def state(self, step: str, left: str, share: float | None = None) -> None:
        """It foretells no time, since the last part of such a step may take the longest."""
        if (bar := self._bar_for(step, None)) is not None:
            with self._lock:
                bar.bar_format, bar.total = (
                    (_UNCOUNTED, None) if share is None else (_MEASURED, 100)
                )
                bar.n = int(100 * (share or 0))
                bar.set_postfix_str(left)
        elif time.monotonic() - self._logged >= _LOG_SECONDS:
            self._logged = time.monotonic()
            self.note(f"{step}: {left}")

    def note(self, text: str) -> None:
        with self._lock:
            tqdm.write(f"litepqc: {text}", file=sys.stderr)

    def _bar_for(self, step: str, total: int | None) -> "tqdm[NoReturn] | None":
        if not sys.stderr.isatty():
            return None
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
            return self._bar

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
