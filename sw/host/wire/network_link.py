"""A link that takes the network if the device has one, and the serial line otherwise."""

from collections.abc import Callable, Mapping
from ipaddress import IPv4Address
from typing import NamedTuple

from litepqc.cores.engine.operations import Operation
from litepqc.cores.network.messages import DATA_BYTES
from litepqc.soc.link import FrameKind
from litepqc.sw.host.errors import DeviceError, RefusedError
from litepqc.sw.host.wire.datagrams import Channel
from litepqc.sw.host.wire.exchange import Exchange, LostError
from litepqc.sw.host.wire.frames import Frame
from litepqc.sw.host.wire.line import Line
from litepqc.sw.host.wire.link import Link
from litepqc.sw.host.wire.requests import Advance, Answer, Request, ignore, operation_of

_PROBES, _PROBE_SECONDS = 10, 0.05
_ADVICE = (
    "the console's `info` shows whether its link is up; the link must be at the PHY's full rate, "
    "and this computer needs an address in the same subnet"
)


class _Offer(NamedTuple):
    """What a device's description says of its network."""

    ip: str
    port: int
    data_bytes: int
    word_bytes: int


class NetworkLink(Link):
    """Sessions are opened and ended on `line`. It calls `note` if it gives the network up.

    Only what is posted takes the network.
    """

    def __init__(self, line: Line, timeout: float, note: Callable[[str], None]) -> None:
        super().__init__(line, timeout)
        self._note, self._has_given_up = note, False
        self._offer: _Offer | None = None
        self.exchange: Exchange | None = None

    @property
    def transport(self) -> str:
        return "ethernet" if self._offer else super().transport

    def open(self, target: int = 0) -> dict[str, str]:
        self._drop_channel()
        fields = super().open(target)
        self._offer = None
        if "ip" in fields and "fault" not in fields and not self._has_given_up:
            self._offer = self._read_offer(fields)
            self._join(self._offer)
        return fields

    def post(self, request: Request) -> Answer:
        if request.kind != FrameKind.RUN and not request.length:
            return super().post(request)
        if request.kind == FrameKind.RUN and operation_of(request.target) == Operation.ZEROIZE:
            self._drop_channel()  # It wipes the network's keys too, so no answer could be sealed.
        elif self._offer and not self.exchange:
            self._join(self._offer)
        if not (exchange := self.exchange):
            return super().post(request)
        posted = exchange.post(request)

        def answer(advance: Advance) -> bytes:
            try:
                if self.exchange:
                    exchange.wait(posted, advance)
            except LostError as error:
                self._give_up(str(error))
            if not posted.is_done:
                return self._carry_out(request, advance)
            if posted.kind != FrameKind.DONE:
                raise RefusedError(f"{self.name} refused a request")
            return posted.hand_over()

        return answer

    def scatter(self, buffer: int, pieces: Mapping[int, bytes]) -> None:
        word = self._offer.word_bytes if self._offer else 0
        if not word or any(at % word or len(data) % word for at, data in pieces.items()):
            return super().scatter(buffer, pieces)
        writes = (Request(FrameKind.WRITE, buffer, len(d), d, at) for at, d in pieces.items())
        for answer in [*map(self.post, writes)]:
            answer(ignore)

    def abandon(self) -> None:
        self._drop_channel()
        super().abandon()

    def close(self) -> None:
        self._drop_channel()
        super().close()

    def _read_offer(self, fields: Mapping[str, str]) -> _Offer:
        try:
            sizes = (int(fields[name]) for name in _Offer._fields[1:])
            offer = _Offer(str(IPv4Address(fields["ip"])), *sizes)
            if 0 < offer.data_bytes <= DATA_BYTES and 0 < offer.port < 2**16:
                return offer
        except (KeyError, ValueError):
            pass
        raise DeviceError(f"{self.name} describes a network that cannot be")

    def _join(self, offer: _Offer) -> None:
        try:
            channel = Channel((offer.ip, offer.port))
        except OSError as error:
            return self._give_up(f"this computer has no way to it ({error.strerror})")
        self.exchange = exchange = Exchange(channel, offer.data_bytes, self.timeout, self.is_busy)
        self._ask(Frame(FrameKind.JOIN, length=len(channel.keys), payload=channel.keys))
        for _ in range(_PROBES):
            if exchange.answers(_PROBE_SECONDS):
                return
            self.is_busy()  # A simulator that is short of time gets some more.
        self._give_up(f"it does not answer{channel.trouble and f' ({channel.trouble})'}; {_ADVICE}")

    def _give_up(self, reason: str) -> None:
        if exchange := self.exchange:
            exchange.settle(bytes(self._ask(Frame(FrameKind.LEAVE)).payload))
        self._drop_channel()
        if offer := self._offer:
            self._offer, self._has_given_up = None, True
            self._note(f"using the serial line, and not Ethernet at {offer.ip}: {reason}")

    def _drop_channel(self) -> None:
        if exchange := self.exchange:
            self.exchange = None
            exchange.channel.close()
