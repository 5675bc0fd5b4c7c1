"""Parameter sets: everything that decides the results."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cache
from itertools import accumulate

from litepqc.cores.common.bits import end_to_end
from litepqc.cores.engine.one_form import OneForm
from litepqc.cores.ntt.modulus import Modulus
from litepqc.cores.ntt.ring import Ring

SEED_BYTES = 32
"""Of every seed, of what signing draws, and of the digest that a challenge is made from."""
HASH_BYTES = 40
"""Of the hash of a message, and of that of a public key."""
SMALL_BITS = 8
"""Of a coefficient of a secret key."""
CALLS = 256
"""Draw or attempt j has the calls of cSHAKE from `CALLS`·j on."""
MOST_ATTEMPTS = 2**16 // CALLS
"""A call's number has 16 bits, so any further attempt would repeat the first."""
LATER_MATRIX_BYTES = 160
"""What the matrix takes of each call but its first."""
CHALLENGE_BYTES = 168
"""What a challenge takes of each call."""

_DEVIATION = Decimal("8.5")


@dataclass(frozen=True)
class ParameterSet(OneForm):
    """A key is a secret s, and `k` each of a, e and t = a·s + e, modulo X^`n` + 1 and `q`.

    Attributes:
        root: Its powers are the points of the transform.
        weight: The specification's h: the coefficients of a challenge that are not zero.
        bound: Its E and S: the most that a secret's product with any challenge may reach.
        z_bits: Of a coefficient of a signature.
        low_bits: Its d: those that rounding drops.
        matrix_blocks: Of the first call that the a are sampled from.
        shake128: Whether the set's own hash is SHAKE128, and not SHAKE256.
        sample_words: The words of 32 bits that a Gaussian sample takes.
        largest_sample: In magnitude.
    """

    name: str
    n: int
    k: int
    q: int
    root: int
    weight: int
    bound: int
    z_bits: int
    low_bits: int
    matrix_blocks: int
    shake128: bool = True
    sample_words: int = 2
    largest_sample: int = 77

    @property
    def ring(self) -> Ring:
        return Ring(Modulus(self.q), self.n, self.root)

    @property
    def q_bits(self) -> int:
        return self.q.bit_length()

    @property
    def rate_bytes(self) -> int:
        return 168 if self.shake128 else 136

    @property
    def largest_y(self) -> int:
        """The specification's B."""
        return 2 ** (self.z_bits - 1) - 1

    @property
    def largest_z(self) -> int:
        return self.largest_y - self.bound

    @property
    def gauss_call_bytes(self) -> int:
        """A call gives at most 512 samples."""
        return 4 * self.sample_words * min(self.n, 512)

    @property
    def seed_bytes(self) -> int:
        return SEED_BYTES

    @property
    def t_bytes(self) -> int:
        """Of one of the t."""
        return self.n * self.q_bits // 8

    @property
    def public_key_bytes(self) -> int:
        """Every t, and then the seed of the a."""
        return self.k * self.t_bytes + SEED_BYTES

    @property
    def secret_key_fields(self) -> dict[str, range]:
        """Where s, every e, the seeds of the a and of y, and the hash of the t lie."""
        sizes = {"s": self.n, "e": self.k * self.n, "matrix_seed": SEED_BYTES}
        sizes |= {"mask_seed": SEED_BYTES, "hash": HASH_BYTES}
        return dict(zip(sizes, end_to_end(sizes.values()), strict=True))

    @property
    def secret_key_bytes(self) -> int:
        return self.secret_key_fields["hash"].stop

    @property
    def z_bytes(self) -> int:
        return self.n * self.z_bits // 8

    @property
    def signature_bytes(self) -> int:
        """z, and then the digest."""
        return self.z_bytes + SEED_BYTES


@cache
def gauss_thresholds(params: ParameterSet) -> list[int]:
    """A sample's magnitude is the number of these that its random number reaches."""
    with localcontext(prec=60):
        magnitudes = range(params.largest_sample + 1)
        weights = ((1 + bool(x)) * (-((x / _DEVIATION) ** 2) / 2).exp() for x in magnitudes)
        *below, whole = accumulate(weights)
        return [int(each / whole * 2 ** (31 * params.sample_words)) for each in below]


P_I = ParameterSet("qTESLA-p-I", 1024, 4, 343576577, 249751876, 25, 554, 20, 22, 108)
P_III = ParameterSet(
    "qTESLA-p-III", 2048, 5, 856145921, 89095543, 40, 901, 22, 24, 180, False, 4, 110
)
PARAMETER_SETS = {each.name: each for each in (P_I, P_III)}
TOY = ParameterSet("qTESLA-64", 64, 2, P_I.q, 27338650, 8, 135, 15, 16, 2)
"""It is our own, and has no security."""
TOY_SETS = {TOY.name: TOY}
