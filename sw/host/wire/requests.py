"""Requests that a host may make before it has the answers to earlier ones."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from litepqc.cores.scheme import FORM_OFFSET
from litepqc.soc.link import FrameKind

Advance = Callable[[int], None]
"""Told how many bytes have been moved."""
Answer = Callable[[Advance], bytes]
"""Waits for a request's block or result. Answers must be called in their order, and none after one
that has failed. The device then does nothing that follows a failure either."""


def ignore(_: int) -> None:
    """The `Advance` that tells nobody."""


def operation_of(command: int) -> int:
    """The number of its operation, without its flags."""
    return command % (1 << FORM_OFFSET)


class Request(NamedTuple):
    """`WRITE` or `READ` of the buffer `target`, or `RUN` of that command."""

    kind: FrameKind
    target: int
    length: int
    data: bytes = b""
    offset: int = 0
    """Only a `WRITE` may have one."""


class OneAtATime(Protocol):
    """A carrier that makes each request only when its answer is wanted."""

    def write(
        self, buffer: int, data: bytes, advance: Advance = ..., offset: int = ...
    ) -> None: ...
    def read(self, buffer: int, length: int, advance: Advance = ...) -> bytes: ...
    def run(self, command: int, argument: int = ..., waiting: Advance = ...) -> bytes: ...

    def post(self, request: Request) -> Answer:
        return partial(self._carry_out, request)

    def _carry_out(self, request: Request, advance: Advance) -> bytes:
        if request.kind == FrameKind.WRITE:
            self.write(request.target, request.data, advance, request.offset)
            return b""
        call = self.read if request.kind == FrameKind.READ else self.run
        return call(request.target, request.length, advance)
