"""Classic McEliece on a board or in the simulator."""

import os
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from typing import Self

from litepqc.cores.mceliece.interface import KEM, OPTIONAL, Operation
from litepqc.cores.mceliece.params import CODES, HASH_BYTES, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host import arguments
from litepqc.sw.host.errors import DeviceError, InputError, SettingError
from litepqc.sw.host.results import (
    Decapsulation,
    Decryption,
    Encapsulation,
    Encryption,
    KeyPair,
    PublicKey,
)
from litepqc.sw.host.schemes.mceliece import operations, parameter_sets
from litepqc.sw.host.schemes.mceliece.operations import ok
from litepqc.sw.host.service import Carrier, Command, Info, KeyState, ProgressCallback, Service
from litepqc.sw.host.wire.line import Line
from litepqc.sw.host.wire.link import Link

DEFAULT_BAUDRATE = 3_000_000
DEFAULT_TIMEOUT = 8.0
SIMULATOR_TIMEOUT = 300.0  # It may be starved of CPU time, and its death shows at once anyway.


class Device:
    """The litepqc on `port`, a serial port's path or a pyserial URL. Close it, or use `with`.

    Keys, ciphertexts and seeds are the standard's raw bytes. `params` is a `ParameterSet`, or a
    name as for `--params`. Methods raise `InputError` or `DeviceError`, and the device stays usable
    after either.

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
        self._default_set: ParameterSet | None = None
        with ExitStack() as resources:
            resources.callback(self._link.close)
            self._service: Service | None = Service(self._link, progress)
            self.info: Info = self._service.info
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
        """The engine of a SoC that runs no firmware of ours, through a litex_server's bridge.

        `csr_csv` is from that SoC's build. The other two are as for LiteX's `RemoteClient`.
        """
        from litepqc.sw.host.schemes.mceliece.bridged import BridgedLink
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
        params: str | ParameterSet,
        profile: str | os.PathLike[str] | Profile = "fast",
        board: str | None = None,
        progress: ProgressCallback | None = None,
        *,
        operations: tuple[Operation, ...] | None = None,
        vcd: str | os.PathLike[str] | None = None,
        clock_hz: int | None = None,
        sdram_rate: str | None = None,
    ) -> Self:
        """A device with a simulator of its own, which is built on first use.

        `profile` may be a name, or the path of a TOML file. Unless `operations` are given, it has
        those of the KEM, and for a code that is not in the standard also the bare ones. With
        `vcd` it writes the engine's waveform to that file, which is whole once it is closed.
        `clock_hz` and `sdram_rate` are a board's, as for `--clock` and `--sdram-rate`.
        """
        arguments.check_progress(progress)
        arguments.check_board(board, clock_hz, sdram_rate)
        waveform = None if vcd is None else arguments.waveform(vcd)
        profile = arguments.profile(profile)
        operations = None if operations is None else arguments.operations(operations)
        params = arguments.parameter_set(params)  # Last, since finding a code can take minutes.
        if operations is None:
            operations = KEM if params.code in CODES.values() else OPTIONAL

        def report(step: str) -> None:
            if progress:
                progress(step, 0, None)

        try:
            simulator = Simulator(
                params,
                profile,
                board,
                progress=report,
                operations=operations,
                waveform=waveform,
                clock_hz=clock_hz,
                sdram_rate=sdram_rate,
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
            device._resources, device._default_set = resources.pop_all(), params
        return device

    def keygen(self, params: str | ParameterSet, seed: bytes | None = None) -> KeyPair:
        """A new key pair. Whoever knows `seed`, the 32 bytes that it draws, knows the key."""
        params, seed = arguments.parameter_set(params), arguments.seed(seed)
        with self._session(params) as service:
            secret_key, made = operations.generate(service, params, seed)
            return KeyPair(service.read_public_key(), secret_key, made.cycles, made.attempts)

    def keygen_kept(self, params: str | ParameterSet, seed: bytes | None = None) -> PublicKey:
        """The same, but the secret key stays in the engine, until `zeroize` or a reset."""
        params, seed = arguments.parameter_set(params), arguments.seed(seed)
        with self._session(params) as service:
            made = operations.keygen(service, params, seed)
            public_key = service.read_public_key()
            ok(service.run(Command.KEEP))  # A key whose public half did not arrive is dropped.
            return PublicKey(public_key, made.cycles, made.attempts)

    def encap(
        self,
        public_key: bytes,
        params: str | ParameterSet | None = None,
        random: bytes | None = None,
    ) -> Encapsulation:
        """A shared secret and its ciphertext. `random` is the bytes to draw; spare ones are fine.

        Without `params`, the set is the one given to `simulate`, or else the key's plain set.
        """
        public_key = arguments.data(public_key, "public key")
        params = self._set_of_public_key(public_key, params)
        random = None if random is None else arguments.data(random, "random")
        if random is not None and len(random) < params.code.draw_bytes:
            raise InputError(
                f"the random input has {len(random)} bytes; {params.name} draws "
                f"{params.code.draw_bytes} for each attempt"
            )
        with self._session(params) as service:
            service.write_public_key(public_key)
            return operations.encapsulate(service, params, random)

    def decap(
        self, secret_key: bytes, ciphertext: bytes, params: str | ParameterSet | None = None
    ) -> Decapsulation:
        """The shared secret. As the standard requires, a forged ciphertext just gives another."""
        secret_key = arguments.data(secret_key, "secret key")
        ciphertext = arguments.data(ciphertext, "ciphertext")
        arguments.check_optional_set(params)
        params = params or self._own_code()
        if isinstance(params, ParameterSet):
            arguments.check_size(secret_key, "secret key", params.code.secret_key_bytes, params)
            arguments.check_size(ciphertext, "ciphertext", params.ciphertext_bytes, params)
        else:
            params = parameter_sets.for_secret_key(len(secret_key), len(ciphertext), params)
        with self._session(params) as service:
            loaded = ok(service.run(Operation.LOAD_KEY, params, secret_key))
            made = ok(service.run(Operation.DECAP, params, ciphertext), padded="ciphertext")
            return Decapsulation(service.take_output(HASH_BYTES), made.cycles, loaded.cycles)

    def decap_kept(
        self, ciphertext: bytes, params: str | ParameterSet | None = None
    ) -> Decapsulation:
        """`decap` with the key that the device keeps, from `keygen_kept` or from its console."""
        arguments.check_optional_set(params)
        ciphertext, params = arguments.data(ciphertext, "ciphertext"), params or self._default_set
        if not isinstance(params, ParameterSet):
            size = parameter_sets.parameter_set(params or self.info.code).code.secret_key_bytes
            params = parameter_sets.for_secret_key(size, len(ciphertext), params)
        arguments.check_size(ciphertext, "ciphertext", params.ciphertext_bytes, params)
        with self._session(params) as service:
            made = ok(service.run(Operation.DECAP, params, ciphertext), padded="ciphertext")
            return Decapsulation(service.take_output(HASH_BYTES), made.cycles, 0)

    def encrypt(
        self, public_key: bytes, error: bytes, params: str | ParameterSet | None = None
    ) -> Encryption:
        """Bare Niederreiter: the syndrome of `error`, whose n bits have t ones."""
        public_key = arguments.data(public_key, "public key")
        error = arguments.data(error, "error vector")
        params = self._set_of_public_key(public_key, params)
        parameter_sets.check_error(error, params)
        with self._session(params) as service:
            service.write_public_key(public_key)
            made = ok(service.run(Operation.ENCRYPT, params, error), padded="public key")
            return Encryption(service.take_output(params.code.syndrome_bytes), made.cycles)

    def decrypt(
        self, secret_key: bytes | None, ciphertext: bytes, params: str | ParameterSet | None = None
    ) -> Decryption:
        """The error vector, or an `InputError` if there is none. None stands for a kept key."""
        arguments.check_optional_set(params)
        params = arguments.parameter_set(params or self._default_set or self.info.code)
        code, ciphertext, load_cycles = params.code, arguments.data(ciphertext, "ciphertext"), 0
        arguments.check_size(ciphertext, "ciphertext", code.syndrome_bytes, params)
        if secret_key is not None:
            secret_key = arguments.data(secret_key, "secret key")
            arguments.check_size(secret_key, "secret key", code.secret_key_bytes, params)
        with self._session(params) as service:
            if secret_key is not None:
                load_cycles = ok(service.run(Operation.LOAD_KEY, params, secret_key)).cycles
            made = ok(service.run(Operation.DECRYPT, params, ciphertext), padded="ciphertext")
            return Decryption(service.take_output(code.error_bytes), made.cycles, load_cycles)

    def key_state(self) -> KeyState:
        with self._session() as service:
            return service.key_state()

    def lock(self) -> None:
        """Has the engine refuse to export or replace the key that it keeps, or else the next."""
        self._run(Operation.LOCK)

    def zeroize(self) -> None:
        """Wipes the key, the lock and the random generator."""
        self._run(Operation.ZEROIZE)

    def selftest(self) -> None:
        """Runs known answers through the three operations. The device must keep no key."""
        self._run(Command.SELF_TEST)

    def close(self) -> None:
        try:
            self._resources.close()
        except BuildError as error:
            raise DeviceError(str(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _own_code(self) -> ParameterSet | str | None:
        """The set to assume if the device's code is not in the standard, since no size tells it."""
        name = parameter_sets.unless_standard(self.info.code)
        return name and (self._default_set or name)

    def _set_of_public_key(self, key: bytes, params: str | ParameterSet | None) -> ParameterSet:
        arguments.check_optional_set(params)
        params = params or self._default_set or self._own_code()
        if not isinstance(params, ParameterSet):
            return parameter_sets.for_public_key(len(key), params)
        arguments.check_size(key, "public key", params.code.public_key_bytes, params)
        return params

    def _run(self, command: Operation | Command) -> None:
        with self._session() as service:
            ok(service.run(command))

    @contextmanager
    def _session(self, params: ParameterSet | None = None) -> Generator[Service]:
        """An exception ends the session, so the device wipes its buffers and any key not kept."""
        service, self._service = self._service or Service(self._link, self._progress), None
        self.info = service.info
        if params and (params.code_name != self.info.code or not service.offers(params.code)):
            raise DeviceError(f"the device was built for {self.info.code}, not for {params.name}")
        try:
            yield service
        except BaseException:
            self._link.abandon()
            raise
        self._service = service
