"""A SoC's bus through litex_server, with every fault made an error."""

import socket
import struct
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from litex.tools.litex_client import RemoteClient

from litepqc.sw.host.errors import DeviceError, SettingError
from litepqc.sw.host.wire.link import Advance, ignore

_BURST_BYTES = 512


class _Client(RemoteClient):
    def receive_packet(self, *arguments: Any, **options: Any) -> Any:  # noqa: ANN401
        """LiteX would make zeros of a missing reply, and those could pass for a shared secret."""
        if not (packet := super().receive_packet(*arguments, **options)):
            raise TimeoutError("no reply came")
        return packet


class Bridge:
    """The SoC that `csr_csv` describes, behind the litex_server at `host` and `port`.

    No bridge confirms a write, so each is read back.
    """

    def __init__(self, csr_csv: str, host: str, port: int, timeout: float) -> None:
        self.name, self.csr_csv, self._timeout = f"litex_server at {host}:{port}", csr_csv, timeout
        try:
            self._client: Any = _Client(host, port, csr_csv=csr_csv)
        except OSError as error:
            raise SettingError(f"cannot read {csr_csv}: {error.strerror}") from error
        except (KeyError, ValueError, IndexError) as error:
            raise SettingError(f"{csr_csv} is not the csr.csv of a LiteX build") from error
        self.constants: dict[str, int | str] = self._client.constants.d
        self._closed = False

    @property
    def connected(self) -> bool:
        return self._client.binded

    def connect(self) -> None:
        if self._closed:
            raise DeviceError(f"the connection to {self.name} has been closed")
        self._client.close()
        with self._reporting():
            self._client.open()
            self._client.socket.settimeout(self._timeout)
            # Or each read would wait until TCP had acknowledged the write before it.
            self._client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def close(self) -> None:
        self._closed = True
        self._client.close()

    def region(self, name: str) -> tuple[int, int]:
        """Its address and its size."""
        region = self._client.mems.d[name]
        return region.base, region.size

    def has(self, register: str) -> bool:
        return register in self._client.regs.d

    def get(self, register: str) -> int:
        with self._using():
            return self._register(register).read()

    def set(self, register: str, value: int, *, checked: bool = True) -> None:
        with self._using():
            self._register(register).write(value)
        if checked and self.get(register) != value:
            raise DeviceError(f"{register} does not keep its value: is {self.csr_csv} this SoC's?")

    def read(self, address: int, length: int, advance: Advance = ignore) -> bytes:
        data = bytearray()
        while len(data) < length:
            count = (min(_BURST_BYTES, length - len(data)) + 3) // 4
            with self._using():
                data += struct.pack(f"<{count}I", *self._client.read(address + len(data), count))
            advance(min(len(data), length))
        return bytes(data[:length])

    def write(self, address: int, data: bytes, advance: Advance = ignore) -> None:
        for start in range(0, len(data), _BURST_BYTES):
            part = data[start : start + _BURST_BYTES]
            words = [word for (word,) in struct.iter_unpack("<I", part + bytes(-len(part) % 4))]
            with self._using():
                self._client.write(address + start, words)
            if self.read(address + start, len(part)) != part:
                raise DeviceError(
                    f"the memory behind {self.name} does not keep what is written: "
                    f"has the BIOS started its SDRAM, and is {self.csr_csv} this SoC's?"
                )
            advance(start + len(part))

    def _register(self, name: str) -> Any:  # noqa: ANN401
        if not self.has(name):
            raise DeviceError(f"{self.csr_csv} lacks the register {name}")
        return self._client.regs.d[name]

    @contextmanager
    def _using(self) -> Generator[None]:
        if not self.connected:
            raise DeviceError(f"the connection to {self.name} has been closed")
        with self._reporting():
            yield

    @contextmanager
    def _reporting(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            self._client.close()
            raise DeviceError(f"cannot reach {self.name}: {error.strerror or error}") from error
