"""How long each operation may take before the supervisor ends it."""

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import limits_above
from litepqc.cores.mceliece.decoding.fft import transform_depth, values_per_word
from litepqc.cores.mceliece.interface import COMMAND, MemoryMap, Operation
from litepqc.cores.mceliece.masked import timing
from litepqc.cores.mceliece.niederreiter.irreducible import steps
from litepqc.cores.mceliece.niederreiter.matgen import geometry
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES

_STEPS = 256  # Covers the program's own steps, and the latency of pipelines.
_BLOCK_BYTES = 136  # Of SHAKE256.


def time_limits(memory: MemoryMap) -> dict[Operation, int]:
    bounds = Bounds(memory)
    cycles = {
        Operation.KEYGEN: bounds.key_attempt() if Operation.KEYGEN in memory.operations else 0,
        Operation.ENCAP: bounds.encapsulation(),
        Operation.DECAP: bounds.all_runs(),
        Operation.LOAD_KEY: bounds.key_loading(),
        Operation.EXPORT_KEY: 2 * memory.code.secret_key_bytes,
        Operation.STIR: bounds.hashing(2 ** COMMAND["length"].width),
        Operation.HARVEST: bounds.hashing(2 ** COMMAND["length"].width),
        Operation.LOCK: 0,
        Operation.ZEROIZE: bounds.transfer(memory.record_bytes),
        Operation.ENCRYPT: bounds.encapsulation() + memory.code.q // 8,
        Operation.DECRYPT: bounds.decapsulation(),
        Operation.FINGERPRINT: bounds.fingerprint(),
        Operation.RANDOM: bounds.hashing(3 * SEED_BYTES),
    }
    return limits_above(cycles, _STEPS)


class Bounds:
    """Upper bounds in cycles, from each core's docstring, as if no two stages overlapped."""

    def __init__(self, memory: MemoryMap) -> None:
        self.memory, self.code, self.profile = memory, memory.code, memory.profile

    def key_attempt(self) -> int:
        code, profile, g = self.code, self.profile, geometry(self.code, self.profile)
        expansion = self.hashing(2 * code.error_bytes + 4 * code.q + 2 * code.t)
        expansion += 3 * self.hashing(0)
        sort, control_bits = (code.m + 4) * code.q, (2 * code.m + 2) * code.q
        one_pass = code.mt * ceil_div(g.panel, profile.port_width) + 8 * g.panel + g.lanes + 32
        matrix = (code.n // g.strip + 4) * (g.panels + g.strip // g.lanes) * one_pass
        written = self.transfer(self.memory.public_key_bytes + 2 * self.memory.record_bytes)
        tables = self.tables() + self._splitting()
        return expansion + sort + self.goppa() + tables + matrix + control_bits + written

    def goppa(self) -> int:
        t, lanes = self.code.t, self.profile.goppa_lanes
        return sum(steps(self.code, lanes)) * (t + 4) * (ceil_div(t, lanes) + 1) + self._locator(1)

    def encapsulation(self) -> int:
        code = self.code
        draw = self.hashing(code.draw_bytes) + self.hashing(0) + 4 * code.t
        product = self.transfer(self.memory.public_key_bytes) + 2 * code.mt
        # The sampler's q flags are wiped beside the later steps, and may outlast them.
        return draw + max(product + 2 * self._hashing_the_error(), code.q)

    def key_loading(self) -> int:
        code = self.code
        network = 2 * code.m * (code.q // (2 * self.profile.benes_lanes) + 2) + 2 * code.q
        return 2 * code.secret_key_bytes + network + self.tables() + self._splitting()

    def all_runs(self) -> int:
        """A redundant decapsulation also wipes its units between the two, and compares twice."""
        code, run = self.code, self.decapsulation()
        if self.memory.is_masked:
            run = timing.decoding(code, self.profile.masked_lanes) + self.hashing(8 * SEED_BYTES)
            run += timing.hashing(code, confirm=True)
        return 2 * run + code.q // 8 + 16 * HASH_BYTES if self.memory.is_redundant else run

    def decapsulation(self) -> int:
        return self.decoding() + 3 * self._hashing_the_error()

    def decoding(self) -> int:
        code, profile = self.code, self.profile
        batches = ceil_div(code.mt + code.t, min(profile.syndrome_lanes, code.t)) + 4
        return batches * (3 * code.t + 4) + self._locator(profile.locator_lanes) + self._fft()

    def fingerprint(self) -> int:
        if not self.memory.has_fingerprint:
            return 0
        return self.hashing(self.memory.public_key_bytes) + 16 * self.code.mt

    def hashing(self, length: int) -> int:
        """One hash, for `length` bytes in or out. Two blocks more cover its start and its end."""
        return (length + 2 * _BLOCK_BYTES) * (4 if self.profile.serial_keccak else 2)

    def transfer(self, length: int) -> int:
        """A memory that stalls may take a word's request in a cycle of its own."""
        return 2 * ceil_div(length, self.memory.word_bytes)

    def _splitting(self) -> int:
        return self.memory.is_masked * timing.splitting(self.code, self.profile.masked_lanes)

    def _hashing_the_error(self) -> int:
        return self.hashing(self.code.error_bytes + 2 * (self.code.syndrome_bytes + HASH_BYTES))

    def _locator(self, lanes: int) -> int:
        return 2 * self.code.t * (ceil_div(self.code.t, lanes) + self.code.m + 4)

    def _fft(self) -> int:
        code, depth = self.code, transform_depth(self.code.t)
        return 2 * depth * (2**depth + code.q // values_per_word(code.t, self.profile.fft_lanes))

    def tables(self) -> int:
        return self._fft() + self.code.q * (self.code.m + 1 if self.profile.fft_lanes == 1 else 1)
