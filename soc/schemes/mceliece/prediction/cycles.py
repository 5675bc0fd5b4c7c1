"""The cycles of each operation on a board, from the timing that each core's docstring gives."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.masking.trivium import SEED_BYTES
from litepqc.cores.mceliece.decoding.fft import transform_depth, values_per_word
from litepqc.cores.mceliece.field.gf_vector import Shape
from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.records import read_ahead, record_words
from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.cores.mceliece.masked import timing as masked
from litepqc.cores.mceliece.niederreiter.irreducible import steps
from litepqc.cores.mceliece.niederreiter.matgen import geometry
from litepqc.cores.mceliece.params import HASH_BYTES
from litepqc.soc.fpga.boards import CLOCK_HZ
from litepqc.soc.schemes.mceliece.prediction.constants import constants
from litepqc.soc.schemes.mceliece.prediction.defences import mask_generators
from litepqc.soc.schemes.mceliece.prediction.logic import syndrome_lanes
from litepqc.soc.schemes.mceliece.prediction.rams import benes_lanes

_BLOCK_BYTES = 136  # Of SHAKE256.
_PAGE_BYTES = 1024  # Of the boards' SDRAMs.


class Timing(NamedTuple):
    """What is fitted, since no docstring gives it. The first two are in the SDRAM's cycles."""

    word: float = 1
    """A word of a long run, with its share of refreshes and of turns to a new page."""
    page: float = 8
    """A turn to a new page in writing the public key, whose rows come a strip at a time."""
    pass_steps: float = 8
    keygen_steps: float = 200
    encap_steps: float = 100
    load_steps: float = 100
    decap_steps: float = 100


class Cycles(NamedTuple):
    keygen: float
    """A successful attempt."""
    encap: float
    load: float
    decap: float


def predict_cycles(
    memory: MemoryMap,
    clock_hz: int = CLOCK_HZ,
    timing: Timing | None = None,
    *,
    word_hz: int = CLOCK_HZ,
) -> Cycles:
    """With the engine at `clock_hz`, and an SDRAM that moves `word_hz` words a second at most.

    Each figure is as if the engine had that operation.
    """
    model = _Model(memory, timing or Timing(**constants()["cycles"]), clock_hz / word_hz)
    return Cycles(model.keygen(), model.encap(), model.load(), max(model.decap_paths()))


def predict_decap_paths(memory: MemoryMap) -> tuple[float, float]:
    """Decapsulation does two things side by side, and takes as long as the slower."""
    return _Model(memory, Timing(**constants()["cycles"]), 1).decap_paths()


@dataclass(frozen=True)
class _Model:
    memory: MemoryMap
    timing: Timing
    speed: float
    """The engine's cycles in one of the SDRAM's."""

    def keygen(self) -> float:
        code, profile = self.memory.code, self.memory.profile
        m, q, t = code.m, code.q, code.t
        keys_in = self._hashing(code.error_bytes) + self._squeezing(q)
        stages = min(profile.sort_stages, m)
        sorting = q if stages == m else (m - stages + 1) * q + 2 ** (stages - 1)
        goppa = self._hashing(2 * t) - self._hashing(0) + self._irreducible() + 4 * t
        tables_full = keys_in + max(sorting, goppa + self._tables())
        return tables_full + self._matrix() + self._splitting() + self.timing.keygen_steps

    def encap(self) -> float:
        code = self.memory.code
        key = self.memory.public_key_bytes / self.memory.word_bytes * max(1, self._word)
        hashed = max(key, self._hashing(code.error_bytes + code.syndrome_bytes)) + self._hashing(0)
        return code.draw_bytes + 6 * code.t + max(hashed, code.q) + self.timing.encap_steps

    def load(self) -> float:
        code, profile = self.memory.code, self.memory.profile
        rows = code.q // (2 * benes_lanes(code, profile))
        ordering = max((2 * code.m - 1) * (rows + 1), code.q) + code.n
        wipe = code.q // 2 if profile.shared_rams else rows
        header = code.secret_key_fields["control"].start
        tables = max(ordering, self._tables()) + self._splitting()
        return header + tables + wipe + self.timing.load_steps

    def decap_paths(self) -> tuple[float, float]:
        """A redundant engine wipes between its runs, and moves the secret four times more."""
        memory = self.memory
        first, second = (self._masked_run(),) * 2 if memory.is_masked else self._plain_run()
        if not memory.is_redundant:
            return first, second
        checks = 4 * memory.secret_shares * HASH_BYTES
        return 2 * first + checks, 2 * second + checks

    def _masked_run(self) -> float:
        """Seeding the masks, decoding, hashing, and the wipe of e."""
        code, lanes = self.memory.code, self.memory.profile.masked_lanes
        seeding = self._hashing(2 * HASH_BYTES + SEED_BYTES * mask_generators(self.memory))
        work = masked.decoding(code, lanes) + masked.hashing(code, confirm=False)
        return seeding + work + code.error_bytes + 2 * self.timing.decap_steps

    def _splitting(self) -> int:
        memory = self.memory
        return memory.is_masked * masked.splitting(memory.code, memory.profile.masked_lanes)

    def _plain_run(self) -> tuple[float, float]:
        """By way of the locator and the roots, and by way of the second reading."""
        code, profile = self.memory.code, self.memory.profile
        t, lanes = code.t, syndrome_lanes(code, profile)
        batch, check_batch = max(2 * t, lanes + 1), max(t, lanes + 1)
        syndromes = lanes + (ceil_div(code.mt, lanes) - 1) * batch
        locator = 2 * t * self._iteration(profile.locator_lanes)
        roots = self._radix_conversion() + self._butterflies()
        # Beside those two: the last batch, fetching its syndromes, and the second reading.
        beside = 4 * t + code.mt // lanes * check_batch
        check = min(lanes, t) + ceil_div(code.mt % lanes + t, lanes) * check_batch
        hashing = self._hashing(code.error_bytes + code.syndrome_bytes + HASH_BYTES)
        both = syndromes + check + hashing + self.timing.decap_steps
        return both + locator + roots, both + beside

    @property
    def _word(self) -> float:
        return self.timing.word * self.speed

    def _hashing(self, length: int) -> int:
        """One hash, with `length` bytes in or out, a byte in each cycle."""
        pause = 276 if self.memory.profile.serial_keccak else 25
        filling = _BLOCK_BYTES if self.memory.profile.serial_keccak else _BLOCK_BYTES // 4
        return length + (length // _BLOCK_BYTES + 1) * pause + filling

    def _squeezing(self, words: int) -> float:
        block = _BLOCK_BYTES + 276 if self.memory.profile.serial_keccak else _BLOCK_BYTES // 4 + 25
        return 4 * words / _BLOCK_BYTES * block

    def _iteration(self, lanes: int) -> int:
        """Of Berlekamp-Massey, whose inverter has a latency of about five if it is pipelined."""
        code = self.memory.code
        return max(Shape(code.field, code.t, lanes).words + 2, 5 + (code.m == 12))

    def _irreducible(self) -> int:
        """Berlekamp-Massey works beside the giant steps, a batch behind them."""
        code, lanes = self.memory.code, self.memory.profile.goppa_lanes
        babies, giants = steps(code, lanes)
        product = (code.t + 1) * Shape(code.field, code.t, lanes).words + 2
        batch = babies * self._iteration(1)
        return (babies + 1) * product + (giants - 1) * max(product, batch) + batch

    def _radix_conversion(self) -> int:
        depth = transform_depth(self.memory.code.t)
        trips = 1 if self.memory.profile.fft_lanes >= 16 else depth - 1
        return trips * (2**depth + 4) + 2 * depth

    def _butterflies(self) -> float:
        code = self.memory.code
        depth, width = (
            transform_depth(code.t),
            values_per_word(code.t, self.memory.profile.fft_lanes),
        )
        return code.q * depth / width * (1.5 if 2**depth == 2 * width else 1)

    def _tables(self) -> float:
        """The inverter and the butterflies take turns, but for a network's last pass."""
        code, lanes = self.memory.code, self.memory.profile.fft_lanes
        depth, width = transform_depth(code.t), values_per_word(code.t, lanes)
        inverting = code.q * (code.m if lanes == 1 else 1)
        shadow = code.q / 2**depth * min(width * inverting / code.q, 2**depth / width * (depth - 1))
        others = self._butterflies() * (depth - 1) / depth
        return self._radix_conversion() + inverting + max(0, others - shadow)

    def _matrix(self) -> float:
        """From the full tables to the end of the wipe."""
        code, profile = self.memory.code, self.memory.profile
        g = geometry(code, profile)
        left, right = _strips(g)
        record = (
            0 if profile.records_on_chip else g.rows * g.panel / profile.port_width * self._word
        )
        pause = 15 * g.panel / 4 + self.timing.pass_steps
        unused = 0 if read_ahead(g.panel, profile.port_width) else pause  # Of the memory's time.
        one_pass = max(g.rows + pause, record + unused)

        def loading(columns: int, shadow: float) -> float:
            gathering = ceil_div(columns, g.lanes) * (g.rows + g.lanes + 8)
            return max(0, gathering - shadow) + g.rows if g.buffered else gathering

        verdict = g.panels * 3 * g.panel + g.mu * (g.nu + 5) + 2 * g.rows
        shadow = 0
        for columns, passes in left:
            verdict += loading(columns, shadow) + passes * one_pass
            shadow = passes * one_pass

        unwritten = self._writing(g.tail) if g.tail else 0
        rest, shadow = 0, shadow if len(right) > 1 else 0
        for columns in right:
            replay = loading(columns, shadow) + g.panels * one_pass
            shadow = g.panels * one_pass
            if profile.buffers_key:
                # The last strip's rows go out beside the replay, but before its records.
                rest += g.rows + max(replay, unwritten + g.panels * record)
            else:
                rest += unwritten + replay
            unwritten = self._writing(columns)
        control_bits = (2 * code.m + 9 / 8) * code.q

        wipe = max(code.q // 2 if profile.shared_rams else code.q, g.rows)
        if not profile.records_on_chip:
            wipe = max(wipe, record_words(g.rows, g.panel, profile.port_width) * self._word)
        return verdict + max(rest + unwritten, control_bits) + wipe

    def _writing(self, columns: int) -> float:
        """Of so many columns of the public key."""
        words = ceil_div(columns, self.memory.profile.port_width)
        turns = min(1, self.memory.row_stride / _PAGE_BYTES) * self.timing.page * self.speed
        return self.memory.code.mt * max(words, words * self._word + turns)


@lru_cache(maxsize=4096)
def _strips(g: Geometry) -> tuple[list[tuple[int, int]], list[int]]:
    """The columns and the passes of each left strip, and the columns of each right one."""
    ends = range(g.split, 0, -g.strip)[::-1]
    left = [(min(end, g.strip), ceil_div(end, g.panel)) for end in ends]
    left.append((min(g.left_end + g.tail, g.strip), g.panels))
    return left, [min(g.strip, g.columns - start) for start in g.right_starts]
