"""What the promises need to know of a scheme, beyond its description.

Each scheme has a subclass in `subjects/NAME.py`, and an instance of that called `SUBJECT`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cache
from random import Random
from typing import NamedTuple

from litepqc.cores.build import Build
from tests.rigs.engine import CommandRig
from tests.trust import defects, designs


class Key(NamedTuple):
    public_key: bytes
    secret_key: bytes
    """As EXPORT_KEY writes it."""
    state: bytes = b""
    """What follows a signer's public key in memory."""


class Use(NamedTuple):
    """A command that uses a key. Its output begins with the model's, which VERIFY reads instead."""

    operation: str
    data: bytes
    output: bytes


class Subject(ABC):
    designs: Mapping[str, object]
    """The memory maps of toy engines, by their names. Defects are put into the first."""
    build: Build
    """The engine of a toy board."""
    defects: Mapping[str, tuple]
    """Those of `defects.SHELL`, and its own."""
    promises: Mapping[Callable, str]
    """Those of `promises.SHARED`, and its own, each with a defect that breaks it."""

    breaks_in_a_soc = ()
    """Pairs of the name of a promise in test_soc.py, and a defect of its own that breaks that."""
    rig_type = CommandRig
    key_rams = r"\.store\.core\.ram\."
    """Where a loaded key and the random generator's state lie."""
    public_rams = None
    """Any that outlast a command, and hold only what came from a public key or a ciphertext."""
    importing = "import sk"
    """The console's command that takes one of its secret keys."""
    secrets = 3
    """How many sets of secrets the promises compare."""
    moments = (0.2, 0.45, 0.6, 0.7, 0.8, 0.98, 2)
    """The shares of a command's cycles after which it is interrupted."""
    slow = ()
    """The names of the designs that only slow tests use, and "defects" if those do."""

    @abstractmethod
    def forms(self, memory):
        """Sets that between them have each flag on and off. Some promises use only the last."""

    @abstractmethod
    def keygen(self, params, seed):
        """The model's `Key`."""

    @abstractmethod
    def uses(self, params, key, k):
        """The commands for the k-th set of secrets, of which the last needs the secret key.

        They must take as long for any k.
        """

    @abstractmethod
    def other_uses(self, params, key, k):
        """More, of which only the results are compared."""

    def seed(self, params, k):
        """The k-th, whose key takes as long as any other's."""
        return Random(k).randbytes(params.seed_bytes)

    @cache  # noqa: B019 - a subject lasts as long as the tests do
    def key(self, params, k):
        return self.keygen(params, self.seed(params, k))

    def edits(self, defect):
        """With any of its defects, an engine has them all, switched off."""
        return defects.gated(self.defects) if defect in self.defects else ()

    def rig(self, program, memory, **options):
        rig = self.rig_type(program, memory, **options)
        rig.subject, rig.forms = self, self.forms(memory)
        return rig

    def start(self, memory, defect=None):
        """A rig with an engine that has this defect, if any."""
        rig = self.rig(designs.program(memory, self.edits(defect)), memory)
        if defect:
            defects.switch(rig, defect, self.defects)
        return rig


class KemSubject(Subject):
    @abstractmethod
    def encap(self, params, public_key, random):
        """The model's ciphertext and shared secret. There may be more `random` than it needs."""

    @abstractmethod
    def decap(self, params, secret_key, ciphertext):
        """The model's shared secret."""

    @abstractmethod
    def forgeries(self, params, key, ciphertext, k):
        """Invalid ciphertexts that are close to valid ones, and no fewer than `secrets` - 1."""

    def random(self, params, k):
        """For the k-th encapsulation, which takes as long as any other."""
        return Random(f"random {k}").randbytes(params.random_bytes)

    def uses(self, params, key, k):
        """Only the first set's ciphertext is valid."""
        random = self.random(params, k)
        ciphertext, secret = self.encap(params, key.public_key, random)
        received = [ciphertext, *self.forgeries(params, key, ciphertext, 0)][k]
        return Use("ENCAP", random, ciphertext + secret), self._decap(params, key, received)

    def other_uses(self, params, key, k):
        ciphertext, _ = self.encap(params, key.public_key, self.random(params, k))
        forged = self.forgeries(params, key, ciphertext, k)
        return [self._decap(params, key, each) for each in (ciphertext, *forged)]

    def _decap(self, params, key, ciphertext):
        return Use("DECAP", ciphertext, self.decap(params, key.secret_key, ciphertext))


class ModelledKem(KemSubject):
    """For a KEM that has one form and one attempt."""

    model: object
    """The module of its Sage model."""

    def forms(self, memory):
        return [memory.params]

    def keygen(self, params, seed):
        return Key(*self.model.keygen(params, seed))

    def encap(self, params, public_key, random):
        return self.model.encapsulate(params, public_key, random[: params.random_bytes])

    def decap(self, params, secret_key, ciphertext):
        return self.model.decapsulate(params, secret_key, ciphertext)


class SignerSubject(Subject):
    @abstractmethod
    def sign(self, params, key, message):
        """The model's first signature with a key."""

    def uses(self, params, key, k):
        padding = bytes(self.build.scheme.signature_offset(params))
        return [Use("SIGN", b"text", padding + self.sign(params, key, b"text"))]

    def other_uses(self, params, key, k):
        return [use._replace(operation="VERIFY") for use in self.uses(params, key, k)]
