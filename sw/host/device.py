"""The engines of a board or of the simulator."""

import os
from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager
from enum import Enum
from typing import Any, Self

from litepqc.cores.mceliece.interface import Operation
from litepqc.soc.errors import BuildError
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host import arguments
from litepqc.sw.host.errors import DeviceError, SettingError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.results import (
    Decapsulation,
    Decryption,
    Encapsulation,
    Encryption,
    KeyPair,
    PublicKey,
)
from litepqc.sw.host.schemes import (
    DEFAULT,
    AnyProfile,
    AnySet,
    matching,
    scheme_named,
    scheme_of,
)
from litepqc.sw.host.schemes.client import Client
from litepqc.sw.host.schemes.mceliece.parameter_sets import check_error, only_mceliece
from litepqc.sw.host.schemes.scheme import Scheme
from litepqc.sw.host.session import (
    Carrier,
    Command,
    Info,
    KeyState,
    NoEngineError,
    ProgressCallback,
)
from litepqc.sw.host.wire.line import Line
from litepqc.sw.host.wire.link import Link

DEFAULT_BAUDRATE = 3_000_000
DEFAULT_TIMEOUT = 8.0
SIMULATOR_TIMEOUT = 300.0  # It may be starved of CPU time, and its death shows at once anyway.

_Params = str | AnySet
_Profile = str | os.PathLike[str] | AnyProfile


class Device:
    """The litepqc on `port`, a serial port's path or a pyserial URL. Close it, or use `with`.

    Keys, ciphertexts and seeds are the standard's raw bytes. `params` is a `ParameterSet`, or a
    name as for `--params`. Methods raise `InputError` or `DeviceError`, and the device stays usable
    after either.

    A device may have an engine for each scheme, with its own key, lock and random generator.
    `info` describes the first, which is Classic McEliece's if it has one.

    An operation may take any time, but the device may be silent for only `timeout` seconds.
    """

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
        self._begin(Link(Line(port, baudrate, timeout), timeout), progress)

    def _begin(self, link: Carrier, progress: ProgressCallback | None) -> None:
        self._link, self._progress = link, progress
        self._simulated: list[AnySet] = []
        with ExitStack() as resources:
            resources.callback(self._link.close)
            try:
                client = DEFAULT.client(link, progress)
            except NoEngineError as error:
                client = scheme_named(error.codes[0]).client(link, progress)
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
        params: _Params | Sequence[_Params],
        profile: _Profile | Sequence[_Profile] = "fast",
        board: str | None = None,
        progress: ProgressCallback | None = None,
        *,
        operations: tuple[Enum, ...] | None = None,
        vcd: str | os.PathLike[str] | None = None,
        clock_hz: int | None = None,
        sdram_rate: str | None = None,
    ) -> Self:
        """A device with a simulator of its own, which is built on first use.

        `profile` may be a name, or the path of a TOML file. Unless `operations` are given, it has
        those of the KEM, and for a code that is not in the standard also the bare ones. With
        `vcd` it writes the engine's waveform to that file, which is whole once it is closed.
        `clock_hz` and `sdram_rate` are a board's, as for `--clock` and `--sdram-rate`.

        A list of sets gives an engine for each, and `profile` may then be a list too.
        """
        arguments.check_progress(progress)
        arguments.check_board(board, clock_hz, sdram_rate)
        waveform = None if vcd is None else arguments.waveform(vcd)
        first, *beside = builds = arguments.builds(params, profile, operations)

        def report(step: str) -> None:
            if progress:
                progress(step, 0, None)

        try:
            simulator = Simulator(
                first.params,
                first.profile,
                board,
                progress=report,
                operations=first.operations,
                waveform=waveform,
                clock_hz=clock_hz,
                sdram_rate=sdram_rate,
                beside=tuple(beside),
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

    def keygen(self, params: _Params, seed: bytes | None = None) -> KeyPair:
        """A new key pair. Whoever knows `seed`, the bytes that it draws, knows the key."""
        params = arguments.parameter_set(params)
        seed = arguments.optional(seed, FileKind.SEED, params)
        with self._session(params) as client:
            secret_key, made = client.generate(params, seed)
            return KeyPair(client.read_public_key(), secret_key, made.cycles, made.attempts)

    def keygen_kept(self, params: _Params, seed: bytes | None = None) -> PublicKey:
        """The same, but the secret key stays in the engine, until `zeroize` or a reset."""
        params = arguments.parameter_set(params)
        seed = arguments.optional(seed, FileKind.SEED, params)
        with self._session(params) as client:
            made = client.keygen(params, seed)
            public_key = client.read_public_key()
            client.ok(client.run(Command.KEEP))  # A key whose public half is lost is dropped.
            return PublicKey(public_key, made.cycles, made.attempts)

    def encap(
        self, public_key: bytes, params: _Params | None = None, random: bytes | None = None
    ) -> Encapsulation:
        """A shared secret and its ciphertext. `random` is the bytes to draw.

        Without `params`, the set is the one given to `simulate`, or else the plain set that the
        key's size tells. No size tells a set of FrodoKEM.
        """
        public_key = arguments.data(public_key, "public key")
        params = self._set_of_public_key(public_key, params)
        random = arguments.optional(random, FileKind.RANDOM, params)
        with self._session(params) as client:
            client.write_public_key(public_key)
            return client.encapsulate(params, random)

    def decap(
        self, secret_key: bytes, ciphertext: bytes, params: _Params | None = None
    ) -> Decapsulation:
        """The shared secret. As the standard requires, a forged ciphertext just gives another."""
        secret_key = arguments.data(secret_key, "secret key")
        ciphertext = arguments.data(ciphertext, "ciphertext")
        sets = _named(params) or matching.with_told_forms(self._simulated) or self._own_sets()
        sets = matching.match(FileKind.SECRET_KEY, len(secret_key), sets)
        params = matching.match(FileKind.CIPHERTEXT, len(ciphertext), sets)[0]
        with self._session(params) as client:
            loaded = client.load_key(params, secret_key)
            shared_secret, made = client.decapsulate(params, ciphertext)
            return Decapsulation(shared_secret, made.cycles, loaded.cycles)

    def decap_kept(self, ciphertext: bytes, params: _Params | None = None) -> Decapsulation:
        """`decap` with the key that the device keeps, from `keygen_kept` or from its console."""
        ciphertext = arguments.data(ciphertext, "ciphertext")
        sets = _named(params) or self._simulated or matching.served_by(self.info.codes)
        params = matching.match(FileKind.CIPHERTEXT, len(ciphertext), sets)[0]
        with self._session(params) as client:
            shared_secret, made = client.decapsulate(params, ciphertext)
            return Decapsulation(shared_secret, made.cycles, 0)

    def encrypt(self, public_key: bytes, error: bytes, params: _Params | None = None) -> Encryption:
        """Bare Niederreiter: the syndrome of `error`, whose n bits have t ones."""
        public_key = arguments.data(public_key, "public key")
        error = arguments.data(error, "error vector")
        params = only_mceliece(self._set_of_public_key(public_key, params))
        check_error(error, params)
        with self._session(params) as client:
            client.write_public_key(public_key)
            made = client.ok(client.run(Operation.ENCRYPT, params, error), padded="public key")
            return Encryption(client.take_output(params.code.syndrome_bytes), made.cycles)

    def decrypt(
        self, secret_key: bytes | None, ciphertext: bytes, params: _Params | None = None
    ) -> Decryption:
        """The error vector, or an `InputError` if there is none. None stands for a kept key."""
        own = [each for each in self._simulated if each.code_name == self.info.code]
        params = only_mceliece((_named(params) or own or _named(self.info.code))[0])
        ciphertext, load_cycles = arguments.data(ciphertext, "ciphertext"), 0
        matching.check(FileKind.CIPHERTEXT, ciphertext, params.plain)
        if secret_key is not None:
            secret_key = arguments.data(secret_key, "secret key")
            matching.check(FileKind.SECRET_KEY, secret_key, params)
        with self._session(params) as client:
            if secret_key is not None:
                load_cycles = client.load_key(params, secret_key).cycles
            made = client.ok(client.run(Operation.DECRYPT, params, ciphertext), padded="ciphertext")
            return Decryption(client.take_output(params.code.error_bytes), made.cycles, load_cycles)

    def describe(self, params: _Params) -> Info:
        """What `info` is for the first engine, for that of `params`."""
        with self._session(arguments.outline(params)) as client:
            return client.info

    def key_state(self, params: _Params | None = None) -> KeyState:
        """That of the engine for `params`, or else of the first."""
        with self._session(_outline(params)) as client:
            return client.key_state()

    def selftest(self, params: _Params | None = None) -> None:
        """Runs known answers through the engine for `params`, or the first. It must keep no key."""
        with self._session(_outline(params)) as client:
            client.ok(client.run(Command.SELF_TEST))

    def lock(self, params: _Params | None = None) -> None:
        """Has each engine, or that for `params`, refuse to export or replace its (next) key."""
        self._run_on_each("LOCK", params)

    def zeroize(self, params: _Params | None = None) -> None:
        """Wipes the key, the lock and the random generator of each engine, or that for `params`."""
        self._run_on_each("ZEROIZE", params)

    def close(self) -> None:
        try:
            self._resources.close()
        except BuildError as error:
            raise DeviceError(str(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _own_sets(self) -> list[AnySet]:
        """The set to assume if the device's code is not in a standard, since no size tells it."""
        return scheme_named(self.info.code).own_sets(self.info.code)

    def _set_of_public_key(self, key: bytes, params: _Params | None) -> AnySet:
        sets = _named(params) or self._simulated or self._own_sets()
        return matching.match(FileKind.PUBLIC_KEY, len(key), sets)[0]

    def _run_on_each(self, operation: str, params: _Params | None) -> None:
        def run(engine: AnySet | Scheme[Any, Any]) -> None:
            with self._session(engine) as client:
                client.ok(client.run(client.operations[operation]))

        if params is not None:
            return run(arguments.outline(params))
        with ExitStack() as runs:  # An engine that fails must not leave the others as they were.
            for code in self.info.codes:
                runs.callback(run, scheme_named(code))

    @contextmanager
    def _session(self, engine: AnySet | Scheme[Any, Any] | None = None) -> Generator[Client[Any]]:
        """One with the engine for a set or a scheme, or else with the first.

        An exception ends it, so the device wipes its buffers and any key that is not kept.
        """
        if isinstance(engine, AnySet):
            client = self._client_for(engine)
        else:
            client = self._client(engine or scheme_named(self.info.code))
        try:
            yield client
        except BaseException:
            self._link.abandon()
            raise
        self._service = client

    def _client_for(self, params: AnySet) -> Client[Any]:
        """A firmware that knows one scheme describes that, whichever it is asked for."""
        try:
            client = self._client(scheme_of(params))
        except NoEngineError as error:
            codes = error.codes
        else:
            built_for, codes = (client.info.code, client.public_key_bytes), client.info.codes
            if built_for == (params.code_name, params.public_key_bytes):
                return client
        raise DeviceError(f"the device was built for {' and '.join(codes)}, not for {params.name}")

    def _client(self, scheme: Scheme[Any, Any]) -> Client[Any]:
        client, self._service = self._service, None
        if not isinstance(client, scheme.client):
            client = scheme.client(self._link, self._progress)
        if scheme is scheme_named(self.info.code):
            self.info = client.info
        return client


def _named(params: _Params | None) -> list[AnySet]:
    return [] if params is None else [arguments.parameter_set(params)]


def _outline(params: _Params | None) -> AnySet | None:
    return None if params is None else arguments.outline(params)
