"""Made-up data whose answers are quick to work out. Only checks of the cores use them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from litepqc.cores.common.bits import joined
from litepqc.cores.mceliece.params import Code, ParameterSet
from litepqc.soc.schemes.mceliece import plain_model


@dataclass(frozen=True)
class Message:
    """An encapsulation of the error that `draw` gives, to the key of `rows`."""

    rows: list[bytes]
    draw: bytes
    ciphertext: bytes
    secret: bytes

    @classmethod
    def made_up(cls, params: ParameterSet, *, among: int | None = None) -> "Message":
        """The errors lie `among` the first so many positions."""
        code, rows = params.code, _random_rows(params.code)
        positions = Random(0).sample(range(among or code.n), code.t)
        sent = plain_model.sent(params, plain_model.encryptor(code, rows, positions), positions)
        return cls([joined([row], code.row_bytes) for row in rows], draw_of(code, positions), *sent)


def draw_of(code: Code, positions: Sequence[int]) -> bytes:
    return joined(positions, 2).ljust(code.draw_bytes, b"\0")


@cache
def _random_rows(code: Code) -> list[int]:
    random = Random(0)
    return [random.getrandbits(code.k) for _ in range(code.mt)]
