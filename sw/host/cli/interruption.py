"""Ctrl-C, and the other signals that ask a command to stop."""

import os
import signal
import sys
import threading
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from types import FrameType

from litepqc.sw.host.errors import Error

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_RETRY_SECONDS = 0.05


@contextmanager
def handlers_kept() -> Generator[None]:
    """For the import of a library that takes the signals over."""
    with ExitStack() as undo:
        for number in _STOP_SIGNALS:
            undo.callback(signal.signal, number, signal.getsignal(number))
        yield


@contextmanager
def interruptible(received: list[int]) -> Generator[None]:
    """Turns the first signal to stop into a `KeyboardInterrupt`, and notes each in `received`."""

    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        if len(received) == 1:  # A second signal must not cut the cleaning up short.
            raise KeyboardInterrupt

    def stop_again(dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a finalizer, and Amaranth has one for each object."""
        if dropped.exc_type is not KeyboardInterrupt or not received:
            return usual_hook(dropped)
        retry = threading.Timer(_RETRY_SECONDS, os.kill, (os.getpid(), received[0]))
        undo.callback(retry.cancel)
        received.clear()
        retry.start()

    with ExitStack() as undo:
        usual_hook, sys.unraisablehook = sys.unraisablehook, stop_again
        undo.callback(setattr, sys, "unraisablehook", usual_hook)
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                undo.callback(signal.signal, number, signal.signal(number, stop))
        try:
            yield
        except Exception as error:
            # A library that is interrupted halfway may raise anything as it unwinds.
            if received and not isinstance(error, Error):
                raise KeyboardInterrupt from None
            raise
