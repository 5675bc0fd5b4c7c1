"""The link's frames as bytes. docs/reference/link.md gives the format."""

import struct
from dataclasses import dataclass
from zlib import crc32

from litepqc.soc.link import MAX_PAYLOAD, START, SYNC, FrameKind

_SYNC, _START = bytes([SYNC]), bytes([START])
_HEADER = struct.Struct("<BBHIII")
_CRC_BYTES = 4
_WITH_PAYLOAD = FrameKind.WRITE, FrameKind.JOIN
_HEAD_BYTES = len(_SYNC + _START) + _HEADER.size + _CRC_BYTES


@dataclass(frozen=True)
class Frame:
    kind: int
    target: int = 0
    length: int = 0
    session: int = 0
    tag: int = 0
    offset: int = 0
    payload: bytes | memoryview = b""

    @property
    def is_reply(self) -> bool:
        return self.kind >= FrameKind.DONE

    def encode(self) -> bytes:
        # These kinds may meet the console, which a single sync byte is enough to silence.
        syncs = 16 if self.kind in (FrameKind.OPEN, FrameKind.CLOSE, FrameKind.PING) else 3
        fields = self.kind, self.target, self.length, self.session, self.tag, self.offset
        head = _SYNC * syncs + _START + _checked(_HEADER.pack(*fields))
        return head + _checked(bytes(self.payload)) if self.payload else head


class Decoder:
    """Finds intact frames among the bytes that it is fed, and drops everything else."""

    def __init__(self) -> None:
        self._bytes = bytearray()
        self.wanted = _HEAD_BYTES
        """No frame can be complete before this many more bytes have come."""

    def feed(self, data: bytes) -> None:
        self._bytes += data

    def abandon(self) -> None:
        """Stops waiting for the rest of a frame."""
        del self._bytes[:1]

    def overtake(self) -> Frame | None:
        """An intact frame that has come behind an unfinished one, whose rest is therefore lost.

        If there is none, the unfinished frame may only be late, and nothing is dropped.
        """
        rest = Decoder()
        rest.feed(bytes(self._bytes))
        while rest._bytes:
            rest.abandon()
            if frame := rest.take():
                self._bytes = rest._bytes
                return frame
        return None

    def take(self) -> Frame | None:
        data = self._bytes
        while True:
            start = data.find(_SYNC + _START)
            del data[: start if start >= 0 else -1]
            end = _HEAD_BYTES
            if len(data) >= end and (header := _verified(data[len(_SYNC + _START) : end])):
                fields = _HEADER.unpack(header)
                kind, _, length, *_ = fields
                if not length or (kind < FrameKind.DONE and kind not in _WITH_PAYLOAD):
                    del data[:end]
                    return Frame(*fields)
                if length <= MAX_PAYLOAD:
                    end += length + _CRC_BYTES
                    if len(data) >= end and (payload := _verified(data[_HEAD_BYTES:end])):
                        del data[:end]
                        return Frame(*fields, payload=payload)
            if len(data) < end:
                self.wanted = end - len(data)
                return None
            self.abandon()  # If bytes were lost, the next frame begins inside this one.


def _checked(data: bytes) -> bytes:
    return data + crc32(data).to_bytes(_CRC_BYTES, "little")


def _verified(checked: bytearray) -> bytes | None:
    data = bytes(checked[:-_CRC_BYTES])
    return data if crc32(data) == int.from_bytes(checked[-_CRC_BYTES:], "little") else None
