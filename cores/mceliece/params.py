"""Codes and parameter sets: everything that decides the results."""

from dataclasses import dataclass

from litepqc.cores.common.bits import ceil_div, end_to_end
from litepqc.cores.mceliece.field.gf import Field

SEED_BYTES = 32
HASH_BYTES = 32


def check_sizes(m: int, t: int, n: int) -> None:
    """Raises a `ValueError` with the rule that a code of these sizes would break."""
    if not 4 <= m <= 14:
        raise ValueError(f"m must be from 4 to 14, not {m}")
    if t < 2:
        raise ValueError(f"t must be at least 2, not {t}")
    if n > 2**m:
        raise ValueError(f"n must be at most 2^m = {2**m}, not {n}")
    if n <= m * t:
        raise ValueError(f"n must exceed m*t = {m * t}, and is {n}")


@dataclass(frozen=True)
class Code:
    """A family of binary Goppa codes of length `n` over `field` that correct `t` errors.

    `extension` lists the low terms of the irreducible F(y) = y^t + ... as (degree, coefficient).
    The semi-systematic form picks its last `mu` pivots from a window of `nu` columns.
    """

    field: Field
    t: int
    n: int
    extension: tuple[tuple[int, int], ...]
    mu: int = 32
    nu: int = 64

    def __post_init__(self) -> None:
        check_sizes(self.m, self.t, self.n)
        if not 0 < self.mu < self.mt or not 0 <= self.nu - self.mu <= self.k:
            raise ValueError(f"a window of {self.mu} by {self.nu} does not fit the matrix")
        if not all(0 <= degree < self.t and 0 < c < self.q for degree, c in self.extension):
            raise ValueError("extension terms need a degree below t and a nonzero coefficient")

    @property
    def m(self) -> int:
        return self.field.m

    @property
    def q(self) -> int:
        return 1 << self.m

    @property
    def mt(self) -> int:
        """Rows of the public key, and bits of a syndrome."""
        return self.m * self.t

    @property
    def k(self) -> int:
        """Columns of the public key."""
        return self.n - self.mt

    @property
    def tau(self) -> int:
        """16-bit words in one FixedWeight draw."""
        return self.t << (ceil_div(self.q, self.n) - 1).bit_length()

    @property
    def draw_bytes(self) -> int:
        return 2 * self.tau

    @property
    def row_bytes(self) -> int:
        return ceil_div(self.k, 8)

    @property
    def public_key_bytes(self) -> int:
        return self.mt * self.row_bytes

    @property
    def syndrome_bytes(self) -> int:
        return ceil_div(self.mt, 8)

    @property
    def error_bytes(self) -> int:
        """Of an error vector, and of the string s that stands in for one."""
        return ceil_div(self.n, 8)

    @property
    def secret_key_fields(self) -> dict[str, range]:
        """The byte offsets of each part of a secret key."""
        sizes = {
            "seed": SEED_BYTES,
            "pivots": ceil_div(self.nu, 8),
            "goppa": 2 * self.t,
            "control": (2 * self.m - 1) * self.q // 16,
            "rejection": self.error_bytes,
        }
        return dict(zip(sizes, end_to_end(sizes.values()), strict=True))

    @property
    def secret_key_bytes(self) -> int:
        return self.secret_key_fields["rejection"].stop


@dataclass(frozen=True)
class ParameterSet:
    """A code and its form: `semi_systematic` for the `f` sets, `confirm` for the `pc` sets."""

    name: str
    code: Code
    semi_systematic: bool = False
    confirm: bool = False

    @property
    def code_name(self) -> str:
        """The name without its form. One engine serves all sets that share it."""
        form = ("pc" if self.confirm else "") + ("f" if self.semi_systematic else "")
        return self.name.removesuffix(form)

    @property
    def plain(self) -> "ParameterSet":
        """The set of the same code that is neither an `f` nor a `pc` form."""
        return ParameterSet(self.code_name, self.code)

    @property
    def seed_bytes(self) -> int:
        return SEED_BYTES

    @property
    def public_key_bytes(self) -> int:
        return self.code.public_key_bytes

    @property
    def secret_key_bytes(self) -> int:
        return self.code.secret_key_bytes

    @property
    def ciphertext_bytes(self) -> int:
        return self.code.syndrome_bytes + HASH_BYTES * self.confirm

    @property
    def shared_secret_bytes(self) -> int:
        return HASH_BYTES


_GF12, _GF13 = Field(0x1009), Field(0x201B)
_DEGREE_128 = ((7, 1), (2, 1), (1, 1), (0, 1))

CODES = {
    "mceliece348864": Code(_GF12, 64, 3488, ((3, 1), (1, 1), (0, 2))),
    "mceliece460896": Code(_GF13, 96, 4608, ((10, 1), (9, 1), (6, 1), (0, 1))),
    "mceliece6688128": Code(_GF13, 128, 6688, _DEGREE_128),
    "mceliece6960119": Code(_GF13, 119, 6960, ((8, 1), (0, 1))),
    "mceliece8192128": Code(_GF13, 128, 8192, _DEGREE_128),
}

PARAMETER_SETS = {
    name + form: ParameterSet(name + form, code, form.endswith("f"), form.startswith("pc"))
    for name, code in CODES.items()
    for form in ("", "f", "pc", "pcf")
}
