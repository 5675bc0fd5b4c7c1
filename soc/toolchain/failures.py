"""Tells from a program's end whether it lacked memory, and says so in one line."""

import re
import resource
import signal

_NO_MEMORY = (
    *("out of memory", "OutOfMemory", "MemoryError", "bad_alloc", "memory exhausted"),
    *("cannot allocate memory", "memory allocation of", "failed to map segment"),
)
"""What Python, the compilers, wasmtime and the system's loader print."""
_NO_THREAD = ("start new thread", "spawn thread", "Resource temporarily unavailable")
"""Under a limit, these mean that a thread got no stack."""
_SIGNAL_TO_A_CHILD = re.compile(
    r"(?m)Killed signal terminated|(threw|terminated with) signal 9\b|\] Killed$|\d Killed\b"
)
"""What GCC, Verilator, make and bash print when a program that they ran gets SIGKILL."""
_CRASHES = ("internal compiler error", "threw signal", "terminated with signal", "SystemError")
_LIMITS = {"-v": resource.RLIMIT_AS, "-d": resource.RLIMIT_DATA}


def lack_of_memory(what: str, printed: str, status: int = 1) -> str | None:
    """A message, if `what` ended for that reason. A negative `status` is the signal that it got."""
    limit = _limit()
    signs = _NO_MEMORY + (_NO_THREAD if limit else ())
    advice = f"Lift the limit of {limit}" if limit else "Close other programs, or add memory"
    if any(sign.lower() in printed.lower() for sign in signs):
        return f"{what} ran out of memory. {advice}."
    if status == -signal.SIGKILL or _SIGNAL_TO_A_CHILD.search(printed):
        return f"{what} was killed, as Linux does when memory runs out. {advice}."
    crashed = -status in (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL)
    if limit and (crashed or any(sign in printed for sign in _CRASHES)):
        return f"{what} crashed, most likely for lack of memory. {advice}."
    return None


def explain(what: str, printed: str, status: int) -> str:
    """Why `what` failed: for a cause of its own, that is the end of what it `printed`."""
    if message := lack_of_memory(what, printed, status):
        return message
    ending = "".join(f"\n{line}" for line in printed.splitlines()[-20:])
    if status < 0 and status != -signal.SIGABRT:  # A program aborts itself, and says why.
        return f"{what} was stopped by signal {-status} ({signal.strsignal(-status)})"
    return f"{what} failed with status {status}{ending and ':'}{ending}"


def _limit() -> str | None:
    for option, kind in _LIMITS.items():
        if (most := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            return f"{most >> 20:,} MiB that `ulimit {option}` has set"
    return None
