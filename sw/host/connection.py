"""The way to a board or to the simulator, and the sessions with its engines."""

import os
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, contextmanager
from enum import Enum
from typing import Any, Self

from litepqc.cores.errors import BuildError
from litepqc.cores.scheme import AnyProfile, AnyScheme, AnySet, Kem, Scheme
from litepqc.cores.schemes import scheme_of
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.link import Command
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host import arguments
from litepqc.sw.host.errors import DeviceError, MissingSetError, SettingError
from litepqc.sw.host.schemes import first_scheme, host_part, scheme_named
from litepqc.sw.host.schemes.client import Client
from litepqc.sw.host.schemes.kem_client import KemClient
from litepqc.sw.host.schemes.signer_client import SignerClient
from litepqc.sw.host.session import Carrier, Info, KeyState, NoEngineError, ProgressCallback
from litepqc.sw.host.wire.line import Line
from litepqc.sw.host.wire.network_link import NetworkLink

DEFAULT_BAUDRATE = 3_000_000
DEFAULT_TIMEOUT = 8.0
SIMULATOR_TIMEOUT = 300.0  # It may be starved of CPU time, and its death shows at once anyway.

Params = str | AnySet
_Profile = str | os.PathLike[str] | AnyProfile | None


class Connection:
    """All of a `Device` that is the same for every scheme."""

    def __init__(
        self,
        port: str | os.PathLike[str],
        *,
        baudrate: int = DEFAULT_BAUDRATE,
        progress: ProgressCallback | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        port, baudrate = arguments.port(port), arguments.baudrate(baudrate)
        timeout = arguments.timeout(timeout)
        arguments.check_progress(progress)
        note = getattr(progress, "note", _warn)  # The command line shows it in its own way.
        self._begin(NetworkLink(Line(port, baudrate, timeout), timeout, note), progress)

    def _begin(self, link: Carrier, progress: ProgressCallback | None) -> None:
        self._link, self._progress = link, progress
        self._simulated: list[AnySet] = []
        with ExitStack() as resources:
            resources.callback(self._link.close)
            try:
                client = _new_client(link, progress, first_scheme())
            except NoEngineError as error:
                client = _new_client(link, progress, scheme_named(error.codes[0]))
            self._service: Client[Any] | None = client
            self.info: Info = client.info
            self._resources = resources.pop_all()

    @classmethod
    def remote(
        cls,
        csr_csv: str | os.PathLike[str],
        host: str = "localhost",
        port: int = 1234,
        *,
        progress: ProgressCallback | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """The engines of a SoC that runs no firmware of ours, through a litex_server's bridge.

        `csr_csv` is from that SoC's build. The other two are as for LiteX's `RemoteClient`.
        """
        from litepqc.sw.host.bridged import BridgedLink
        from litepqc.sw.host.wire.bridge import Bridge

        arguments.check_progress(progress)
        arguments.check_server(csr_csv, host, port)
        bridge = Bridge(os.fspath(csr_csv), host, port, arguments.timeout(timeout))
        device = cls.__new__(cls)
        device._begin(BridgedLink(bridge), progress)
        return device

    @classmethod
    def simulate(
        cls,
        params: Params | Sequence[Params],
        profile: _Profile | Sequence[_Profile] = None,
        board: str | None = None,
        progress: ProgressCallback | None = None,
        *,
        operations: tuple[Enum, ...] | None = None,
        vcd: str | os.PathLike[str] | None = None,
        clock_hz: int | None = None,
        sdram_rate: str | None = None,
        ethernet: bool = False,
    ) -> Self:
        """A device with a simulator of its own, which is built on first use.

        `profile` may be a name or the path of a TOML file, and is otherwise the scheme's fastest.
        Unless `operations` are given, it has the scheme's usual ones. With `vcd` it writes the
        engine's waveform to that file, which is whole once it is closed.
        `clock_hz` and `sdram_rate` are a board's, as for `--clock` and `--sdram-rate`.
        With `ethernet` it has a network too, on loopback.

        A list of sets gives an engine for each, and `profile` may then be a list too.
        """
        arguments.check_progress(progress)
        arguments.check_board(board, clock_hz, sdram_rate)
        waveform = None if vcd is None else arguments.waveform(vcd)
        builds = arguments.builds(params, profile, operations)

        def report(step: str) -> None:
            if progress:
                progress(step, 0, None)

        try:
            simulator = Simulator(
                builds,
                board,
                progress=report,
                waveform=waveform,
                clock_hz=clock_hz,
                sdram_rate=sdram_rate,
                ethernet=bool(ethernet),
            )
        except BuildError as error:
            raise SettingError(str(error)) from error
        with ExitStack() as resources:
            try:
                resources.enter_context(simulator)
            except BuildError as error:
                refused = str(error).startswith("the cores refuse profile")
                raise (SettingError if refused else DeviceError)(str(error)) from error
            device = cls(simulator.port, progress=progress, timeout=SIMULATOR_TIMEOUT)
            resources.enter_context(device._resources)
            device._resources = resources.pop_all()
        device._simulated = [build.params for build in builds]
        return device

    @property
    def transport(self) -> str:
        """The way that the calls take: "ethernet", "serial", or for `remote` "bridge"."""
        return self._link.transport

    def describe(self, params: Params) -> Info:
        """Like `info`, but of the engine for `params`."""
        with self._session(arguments.outline(params)) as client:
            return client.info

    def key_state(self, params: Params | None = None) -> KeyState:
        """That of the engine for `params`, or else of the first."""
        with self._session(_outline(params)) as client:
            return client.key_state()

    def selftest(self, params: Params | None = None) -> None:
        """Runs known answers through the engine for `params`, or the first. It must keep no key."""
        with self._session(_outline(params)) as client:
            client.ok(client.run(Command.SELF_TEST))

    def lock(self, params: Params | None = None) -> None:
        """Has each engine, or that for `params`, refuse to export or replace its key.

        An engine that has no key locks its next one.
        """
        self._on_each(params, lambda client: client.lock())

    def zeroize(self, params: Params | None = None, *, forget_imported: bool = True) -> None:
        """Wipes the key, the lock and the random generator of each engine, or that for `params`.

        With `forget_imported`, the console also forgets a public key that it has imported.
        """
        self._on_each(params, lambda client: client.zeroize(forget_imported=forget_imported))

    def close(self) -> None:
        self._service = None
        try:
            self._resources.close()
        except BuildError as error:
            raise DeviceError(str(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _on_each(self, params: Params | None, act: Callable[[Client[Any]], None]) -> None:
        def run(engine: AnySet | AnyScheme) -> None:
            with self._session(engine) as client:
                act(client)

        if params is not None:
            return run(arguments.outline(params))
        with ExitStack() as runs:  # An engine that fails must not leave the others as they were.
            for code in self.info.codes:
                runs.callback(run, scheme_named(code))

    @contextmanager
    def _session(
        self, engine: AnySet | AnyScheme | None = None, *, in_row: bool = False
    ) -> Generator[Client[Any]]:
        """A session with the engine for a set or a scheme, or else with the first.

        An exception ends it, so the device wipes its buffers and any key that is not kept.
        """
        if engine is None or isinstance(engine, Scheme):
            client = self._client(engine or scheme_named(self.info.code))
        else:
            client = self._client_for(engine)
        try:
            if not in_row:
                client.end_row()
            yield client
        except BaseException:
            self._link.abandon()
            raise
        self._service = client

    def _client_for(self, params: AnySet) -> Client[Any]:
        try:
            client = self._client(scheme_of(params))
        except NoEngineError as error:
            codes = error.codes
        else:
            built_for, codes = (client.info.code, client.public_key_bytes), client.info.codes
            if built_for == (params.code_name, params.public_key_bytes):
                return client
        problem = f"the device was built for {' and '.join(codes)}, not for {params.name}"
        raise MissingSetError(problem + _how_to_get(params, self.info.board, codes))

    def _client(self, scheme: AnyScheme) -> Client[Any]:
        client, self._service = self._service, None
        if not client or client.scheme is not scheme:
            client = _new_client(self._link, self._progress, scheme)
        if scheme is scheme_named(self.info.code):
            self.info = client.info
        return client


def _new_client(link: Carrier, progress: ProgressCallback | None, scheme: AnyScheme) -> Client[Any]:
    part = host_part(scheme, "client")
    kind: Any = part.CLIENT if part else KemClient if isinstance(scheme, Kem) else SignerClient
    return kind(link, progress, scheme)


def _how_to_get(params: AnySet, board: str, codes: Sequence[str]) -> str:
    """The command that gives such a device an engine for `params`. A target tells no name."""
    build = f"build --board {board}" if board in BOARDS else "build --target YOUR_TARGET"
    line = f"litepqc {'sim' if board == 'simulator' else build} --params {params.name}"
    others = [code for code in codes if scheme_named(code) is not scheme_of(params)]
    beside = " ".join(f"--params {code}" for code in others)
    return f". `{line}` gives that set" + f"; add `{beside}` to keep what it has" * bool(others)


def _warn(text: str) -> None:
    warnings.warn(text, RuntimeWarning, stacklevel=1)


def _outline(params: Params | None) -> AnySet | None:
    return None if params is None else arguments.outline(params)
