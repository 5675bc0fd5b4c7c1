"""A toy set of each KEM, with its model, its simulator and keys that are sound or not."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random

from litepqc.cores.build import Build
from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.frodo.profiles import SMALL
from litepqc.cores.mlkem.params import Q
from litepqc.sage_ref.frodo import kem as frodo
from litepqc.sage_ref.mceliece import kem as mceliece
from litepqc.soc.sim.simulator import Simulator
from tests.sw.lines import toy_set, toy_simulator


def flipped(data, offset, mask=1):
    changed = bytearray(data)
    changed[offset] ^= mask
    return bytes(changed)


def erased(key, filling, start=101, length=64):
    return key[:start] + bytes([filling]) * length + key[start + length :]


def unreduced(key, start=0):
    """With ML-KEM's q for the coefficient at that byte."""
    pair = int.from_bytes(key[start : start + 2], "little") & 0xF000 | Q
    return key[:start] + pair.to_bytes(2, "little") + key[start + 2 :]


@dataclass
class Kem:
    params: object
    other_form: object
    """It has the same keys, and a ciphertext of another length."""
    fields: dict
    """The parts of a secret key in which damage can be seen."""
    simulator: Callable
    keygen: Callable
    _encap: Callable
    decap: Callable

    def seed(self, number, params=None):
        return Random(number).randbytes((params or self.params).seed_bytes)

    def encap(self, public_key, random, params=None):
        params = params or self.params
        return self._encap(params, public_key, random[: getattr(params, "random_bytes", None)])

    @cached_property
    def own(self):
        return self.keygen(self.params, self.seed(0))

    @cached_property
    def peer(self):
        return self.keygen(self.params, self.seed(1))

    @cached_property
    def sent(self):
        return self.encap(self.own.public_key, Random(2).randbytes(1000))

    def damaged_keys(self):
        key = self.own.secret_key
        flips = {name: flipped(key, span.start) for name, span in self.fields.items()}
        return flips | {"zeros": bytes(len(key))}


_FRODO = TOY_SETS["FrodoKEM-32-SHAKE"]
KEMS = {
    "mceliece": Kem(
        toy_set(),
        toy_set("pc"),
        toy_set().code.secret_key_fields,
        toy_simulator,
        mceliece.keygen,
        mceliece.encap,
        mceliece.decap,
    ),
    "frodo": Kem(
        _FRODO,
        TOY_SETS["eFrodoKEM-32-SHAKE"],
        dict(list(_FRODO.lattice.secret_key_fields.items())[1:]),
        lambda: Simulator([Build(_FRODO, SMALL)]),
        frodo.keygen,
        frodo.encapsulate,
        frodo.decapsulate,
    ),
}
