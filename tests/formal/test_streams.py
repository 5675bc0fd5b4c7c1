from dataclasses import replace

import pytest
from amaranth import Signal

from litepqc.cores.common import dma, streams
from litepqc.cores.common.health import HealthTests
from litepqc.cores.engine.contract import Contract, Window
from litepqc.cores.engine.store import Store
from litepqc.cores.engine.supervisor import Supervisor
from litepqc.cores.hashes.shake import Shake256
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.decoding.fft import AdditiveFFT
from litepqc.cores.mceliece.decoding.roots import RootCollector
from litepqc.cores.mceliece.decoding.syndrome import Syndrome
from litepqc.cores.mceliece.field import gf, gfm_systemizer, poly
from litepqc.cores.mceliece.field.inverter import Inverter
from litepqc.cores.mceliece.gf2.outlet import Outlet
from litepqc.cores.mceliece.gf2.reducer import Reducer
from litepqc.cores.mceliece.gf2.systemizer import Systemizer
from litepqc.cores.mceliece.interface import COMMAND, RESULT, Operation
from litepqc.cores.mceliece.niederreiter import matgen
from litepqc.cores.mceliece.niederreiter.columns import ColumnGenerator
from litepqc.cores.mceliece.niederreiter.decryptor import Decryptor
from litepqc.cores.mceliece.niederreiter.encryptor import Encryptor
from litepqc.cores.mceliece.niederreiter.error_vector import ErrorVector
from litepqc.cores.mceliece.niederreiter.fixed_weight import FixedWeight
from litepqc.cores.mceliece.niederreiter.irreducible import Irreducible
from litepqc.cores.mceliece.niederreiter.private_key import PrivateKey
from litepqc.cores.mceliece.ordering.benes import Network
from litepqc.cores.mceliece.ordering.control_bits import ControlBits
from litepqc.cores.mceliece.ordering.shuffle import Shuffle
from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.cores.mceliece.params import Code
from tests import toys
from tests.formal.stream_rules import check

FIELD = gf.Field(0x13)
CODE = Code(FIELD, 2, 16, ((1, 1), (0, 8)), mu=2, nu=4)
PROFILE = replace(toys.PROFILES["narrow"], strip=8, column_lanes=2, port_width=8, shared_rams=False)

LIMITS = {Operation.KEYGEN: 16, Operation.LOCK: 4}
ENGINE = Contract(COMMAND, RESULT, Activity, Window(32, 64, 64), LIMITS)
BLOCKS = {
    "buffer": lambda: streams.Buffer(4),
    "queue": lambda: streams.Queue(4, 3),
    "pack": lambda: streams.Pack(2, 3),
    "unpack": lambda: streams.Unpack(2, 3),
    "reader of words": lambda: dma.Reader(3, 16),
    "reader of bytes": lambda: dma.Reader(3, 16),
    "writer": lambda: dma.Writer(3, 16),
    "arbiter": lambda: dma.Arbiter(3, 8, clients=3),
    "store": lambda: Store(4),
    "buffered store": lambda: Store(4, buffered=True),
    "supervisor": lambda: Supervisor(ENGINE, 8),
    "multiplier": lambda: gf.Multiplier(FIELD),
    "serial inverter": lambda: Inverter(FIELD, pipelined=False),
    "pipelined inverter": lambda: Inverter(FIELD, pipelined=True),
    "polynomial multiplier": lambda: poly.Multiplier(CODE, 1),
    "karatsuba multiplier": lambda: poly.Multiplier(CODE, 2, karatsuba=True),
    "shuffle": lambda: Shuffle(2),
    "reducer": lambda: Reducer(3, 5, 2, 4),
    "field systemizer": lambda: gfm_systemizer.Systemizer(FIELD, 2, 1),
    "binary systemizer": lambda: Systemizer(matgen.geometry(CODE, PROFILE), 4),
    "outlet": lambda: Outlet(matgen.geometry(CODE, PROFILE), 4, buffered=True),
    "fft": lambda: AdditiveFFT(FIELD, 2, 1),
    "looping sorter": lambda: Sorter(3, key_bits=4, stages=1),
    "chained sorter": lambda: Sorter(3, key_bits=4, stages=16),
    "berlekamp-massey": lambda: BerlekampMassey(FIELD, 2, 1),
    "control bits": lambda: ControlBits(4),
    "network": lambda: Network(4),
    "shake": lambda: Shake256(),
    "serial shake": lambda: Shake256(serial=True),
    "health tests": lambda: HealthTests(),
    "syndrome": lambda: Syndrome(FIELD, 2, 2),
    "roots": lambda: RootCollector(FIELD, 2, 2),
    "irreducible": lambda: Irreducible(CODE, 1),
    "columns": lambda: ColumnGenerator(CODE, 2),
    "fixed weight": lambda: FixedWeight(CODE),
    "error vector": lambda: ErrorVector(CODE),
    "encryptor": lambda: Encryptor(CODE, 16),
    "decryptor": lambda: Decryptor(CODE, PROFILE),
    "private key": lambda: PrivateKey(CODE, PROFILE),
}


def response_unasked(m, block):
    owed, memory = Signal(6), block.memory
    m.d.sync += owed.eq(owed + streams.fires(memory.request) - memory.response.valid)
    return memory.response.valid & (owed == 0)


def late_answer(m, decryptor):
    """A column, or a root from the FFT, that comes when all have come."""
    return decryptor.verdict.valid & (decryptor.key.column.valid | decryptor.decoding.element.valid)


READER = {"misuse": response_unasked, "withdrawal": lambda m, reader: reader.start.valid}
CONTRACTS = {
    # What each block's documentation asks of its user, and when it says that it withdraws a word.
    "shake": {"withdrawal": lambda m, shake: shake.restart},
    "serial shake": {"withdrawal": lambda m, shake: shake.restart},
    "store": {"withdrawal": lambda m, store: store.seek.valid},
    "buffered store": {"withdrawal": lambda m, store: store.seek.valid},
    "reader of words": READER | {"unused": ["bytes"]},
    "reader of bytes": READER | {"unused": ["words"]},
    "decryptor": {
        "misuse": late_answer,
        "unused": ["key.ordering", "key.goppa", "key.clear", "key.swap"],
    },
    "private key": {"misuse": lambda m, key: key.port.goppa.valid & key.decoding.zeros.valid},
    "writer": {"misuse": lambda m, writer: writer.start.valid & writer.memory.request.valid},
    "supervisor": {"misuse": lambda m, block: block.job.attempt & ~block.job.running},
}


@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_keeps_the_rule_of_its_streams(name):
    assert check(BLOCKS[name](), **CONTRACTS.get(name, {})) == []


class Impatient(gf.Multiplier):
    def elaborate(self, platform):
        m = super().elaborate(platform)
        with m.If(self.i.payload.a == 11):
            m.d.comb += self.i.ready.eq(1)
        return m


def test_a_block_that_overwrites_its_output_is_found():
    assert check(Impatient(FIELD)) == ["o breaks the rule"]
