"""FrodoKEM's side of the export as Verilog."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from litepqc.cores.frodo.contract import time_limits
from litepqc.cores.frodo.interface import MemoryMap, Operation
from litepqc.cores.frodo.params import ParameterSet
from litepqc.cores.frodo.profiles import Profile
from litepqc.cores.sim.trial import Trial
from litepqc.soc.export.exportable import Exportable
from litepqc.soc.export.script import Script
from litepqc.soc.schemes.frodo import plain_model
from litepqc.soc.schemes.frodo.trials import TRIALS

_STIR_BYTES = 32
_SLOWEST_BUS = 16
"""The most cycles that a testbench's memory takes for a word."""


class _Script(Script):
    """Each operation that the engine has does its part of one key exchange."""

    def __init__(self, params: ParameterSet, memory: MemoryMap) -> None:
        super().__init__(memory.window)
        self.values = {"PATIENCE": min(_SLOWEST_BUS * max(time_limits(memory).values()), 2**30)}
        self._memory, random = memory, Random(0)
        self._seed, self._random = map(random.randbytes, (params.seed_bytes, params.random_bytes))
        self._known = plain_model.exchange(params, self._seed, self._random)
        self._output = self._buffer(params.secret_key_bytes)

    def lines(self) -> Iterator[str]:
        has = self._memory.operations
        if Operation.ENCAP in has:
            yield from self._encapsulate()
        if Operation.DECAP in has:
            yield from self._decapsulate()
        if Operation.KEYGEN in has:
            yield from self._generate()

    def _encapsulate(self) -> Iterator[str]:
        known = self._known
        key, random = self._input(known.public_key), self._input(self._random)
        yield f"run(ENCAP | SUPPLIED, {key}, {random}, {self._output}, 0);"
        sent = known.ciphertext + known.shared_secret
        yield self._expect(self._output, sent, "wrong encapsulation")

    def _decapsulate(self) -> Iterator[str]:
        known = self._known
        if self._memory.profile.masked:
            yield f"run(STIR, 0, {self._input(bytes(_STIR_BYTES))}, 0, {_STIR_BYTES});"
        yield f"run(LOAD_KEY, 0, {self._input(known.secret_key)}, 0, 0);"
        forged = bytes([known.ciphertext[0] ^ 1]) + known.ciphertext[1:]
        rejected = plain_model.rejection(self._memory.lattice, known.secret_key, forged)
        for ciphertext, secret in ((known.ciphertext, known.shared_secret), (forged, rejected)):
            yield f"run(DECAP, 0, {self._input(ciphertext)}, {self._output}, 0);"
            yield self._expect(self._output, secret, "wrong decapsulation")

    def _generate(self) -> Iterator[str]:
        known = self._known
        key = self._buffer(len(known.public_key))
        yield "run(ZEROIZE, 0, 0, 0, 0);"  # The same key may have been loaded.
        yield f"run(KEYGEN | SUPPLIED, {key}, {self._input(self._seed)}, 0, 0);"
        yield self._expect(key, known.public_key, "wrong public key")
        yield f"run(EXPORT_KEY, 0, 0, {self._output}, 0);"
        yield self._expect(self._output, known.secret_key, "wrong secret key")


def _memory_table(memory: MemoryMap) -> dict[str, int]:
    plain, ephemeral = (ParameterSet(memory.lattice, form) for form in (False, True))
    return {
        "All that the engine addresses": memory.buffer_bytes,
        "What each buffer begins at a multiple of": memory.window.alignment,
        "A public key": plain.public_key_bytes,
        "A secret key": plain.secret_key_bytes,
        "A shared secret": plain.shared_secret_bytes,
        "A ciphertext": plain.ciphertext_bytes,
        "The same, if `ephemeral`": ephemeral.ciphertext_bytes,
        "A key's seed": plain.seed_bytes,
        "That seed, if `ephemeral`": ephemeral.seed_bytes,
        "An encapsulation's random bytes": plain.random_bytes,
        "Those bytes, if `ephemeral`": ephemeral.random_bytes,
    }


def _blocks(params: ParameterSet, profile: Profile) -> dict[str, Callable[[], Trial]]:
    return {
        name: partial(trial, Random(0), params.lattice, profile) for name, trial in TRIALS.items()
    }


EXPORT = Exportable(
    _memory_table,
    _Script,
    _blocks,
    "A word from each of {length} rows of A, the first lowest",
)
