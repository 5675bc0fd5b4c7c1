"""A SoC's bus through litex_server, with every fault made an error."""

import socket
import struct
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from litex.tools.litex_client import RemoteClient

from litepqc.sw.host.errors import DeviceError, SettingError
from litepqc.sw.host.wire.link import Advance, ignore

_LONG_BURST_BYTES = 512
_SHORT_BURST_BYTES = 16
"""A record that is longer than the buffer of LiteEth's Etherbone stops it until the FPGA is loaded
again. `add_etherbone` gives that buffer 16 words, and the core's own default is 4."""
_WITHOUT_A_BUFFER = (b"CommUART", b"CommPCIe", b"CommUSB", b"CommDevMem")
"""How litex_server's greeting begins for bridges that take a long burst. JTAG's is the UART's."""
_TIMEOUTS = "ctrl_bus_errors"


class _Client(RemoteClient):
    burst_bytes = _SHORT_BURST_BYTES

    def _receive_server_info(self) -> None:
        is_long = self.socket.recv(128, socket.MSG_PEEK).startswith(_WITHOUT_A_BUFFER)
        self.burst_bytes = _LONG_BURST_BYTES if is_long else _SHORT_BURST_BYTES
        super()._receive_server_info()

    def receive_packet(self, *arguments: Any, **options: Any) -> Any:  # noqa: ANN401
        """LiteX would make zeros of a missing reply, and those could pass for a shared secret."""
        if not (packet := super().receive_packet(*arguments, **options)):
            raise TimeoutError("no reply came")
        return packet


class Bridge:
    """The SoC that `csr_csv` describes, behind the litex_server at `host` and `port`.

    No bridge confirms a write, so each burst is read back. That also keeps the next from coming
    before the bridge has room for it.
    """

    def __init__(self, csr_csv: str, host: str, port: int, timeout: float) -> None:
        self.name, self.csr_csv, self._timeout = f"litex_server at {host}:{port}", csr_csv, timeout
        try:
            self._client: Any = _Client(host, port, csr_csv=csr_csv)
        except OSError as error:
            raise SettingError(f"cannot read {csr_csv}: {error.strerror}") from error
        except (KeyError, ValueError, IndexError) as error:
            raise SettingError(f"{csr_csv} is not the csr.csv of a LiteX build") from error
        self._hint = f"has the BIOS started its SDRAM, and is {csr_csv} this SoC's?"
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
        region = self._entry("region", self._client.mems, name)
        return region.base, region.size

    def has(self, name: str) -> bool:
        """Whether the SoC has a register or a constant of that name."""
        return name in self._client.regs.d or name in self._client.constants.d

    def constant(self, name: str) -> str:
        return str(self._entry("constant", self._client.constants, name))

    def get(self, register: str) -> int:
        with self._using():
            return self._entry("register", self._client.regs, register).read()

    def set(self, register: str, value: int, *, checked: bool = True) -> None:
        with self._using():
            self._entry("register", self._client.regs, register).write(value)
        if checked and self.get(register) != value:
            raise DeviceError(f"{register} does not keep its value: is {self.csr_csv} this SoC's?")

    def read(self, address: int, length: int, advance: Advance = ignore) -> bytes:
        data = bytearray()
        with self._answered():
            for start, size in self._bursts(length):
                data += self._read_burst(address + start, size)
                advance(len(data))
        return bytes(data)

    def write(self, address: int, data: bytes, advance: Advance = ignore) -> None:
        if not data:
            return
        with self._answered():
            for start, size in self._bursts(len(data)):
                part = data[start : start + size]
                words = [word for (word,) in struct.iter_unpack("<I", part + bytes(-size % 4))]
                with self._using():
                    self._client.write(address + start, words)
                if self._read_burst(address + start, size) != part:
                    raise DeviceError(
                        f"the memory behind {self.name} does not keep what is written: {self._hint}"
                    )
                advance(start + size)

    def _bursts(self, length: int) -> list[tuple[int, int]]:
        """The offset and the size of each."""
        most = self._client.burst_bytes
        return [(start, min(most, length - start)) for start in range(0, length, most)]

    def _read_burst(self, address: int, size: int) -> bytes:
        with self._using():
            words = self._client.read(address, (size + 3) // 4)
        return struct.pack(f"<{len(words)}I", *words)[:size]

    @contextmanager
    def _answered(self) -> Generator[None]:
        """LiteX's bus gives a word of ones for a memory that is silent, and only counts that."""
        before = self._timeouts()
        yield
        if self._timeouts() != before:
            raise DeviceError(f"the bus behind {self.name} timed out: {self._hint}")

    def _timeouts(self) -> int:
        return self.get(_TIMEOUTS) if self.has(_TIMEOUTS) else 0

    def _entry(self, kind: str, table: Any, name: str) -> Any:  # noqa: ANN401
        if name not in table.d:
            raise DeviceError(f"{self.csr_csv} lacks the {kind} {name}; build the SoC again")
        return table.d[name]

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
