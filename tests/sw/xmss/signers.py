"""Runs `litepqc sign` in forked processes, and notes each index that a device is asked to use.

python -m tests.sw.xmss.signers PORT COUNT [STEP]

It starts COUNT at once, on each of the COPIES in turn. Each is killed at its STEP-th call to a
file, a process or the line.
"""

import os
import signal
import sys
from importlib import import_module
from itertools import count
from pathlib import Path

from litepqc.soc.link import FrameKind
from litepqc.sw.host.cli import main
from litepqc.sw.host.wire.line import Line

SIGN, KEY_BYTES, INDEX = 2, 176, slice(96, 104)
COPIES = "sk", "sk1", "sk2"
EVENTS = (
    "os.rename",
    "os.remove",
    "os.link",
    "os.mkdir",
    "os.rmdir",
    "fcntl.flock",
    "line",
    "sync",
)


def note_indices():
    """From the frames alone: the index in the last key that was sent, at each SIGN."""
    send, loaded = Line.send, []

    def noting(line, frame):
        if frame.kind == FrameKind.WRITE and len(frame.payload) == KEY_BYTES:
            loaded[:] = [int.from_bytes(frame.payload[INDEX])]
        if frame.kind == FrameKind.RUN and frame.target == SIGN and loaded:
            with Path("asked").open("a") as log:
                print(loaded.pop(), file=log)
        send(line, frame)
        if frame.kind != FrameKind.PING:
            sys.audit("line")

    return noting


def die_at(step):
    steps, fsync = count(), os.fsync

    def hook(event, _):
        if event in EVENTS and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    os.fsync = lambda descriptor: (sys.audit("sync"), fsync(descriptor))
    sys.addaudithook(hook)


def signer(port, key, name, step):
    if process := os.fork():
        return process
    Line.send = note_indices()
    die_at(step)
    os._exit(main(f"sign --sk {key} --message text --signature {name} --device {port}".split()))


if __name__ == "__main__":
    for module in ("choices", "preflight"):
        import_module(f"litepqc.sw.host.cli.{module}")
    port, number, step = sys.argv[1], int(sys.argv[2]), int([*sys.argv, -1][3])
    processes = [signer(port, COPIES[k % len(COPIES)], f"sig{k}", step) for k in range(number)]
    print(*(os.waitstatus_to_exitcode(os.waitpid(each, 0)[1]) for each in processes))
