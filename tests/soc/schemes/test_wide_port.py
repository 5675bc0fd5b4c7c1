# amaranth: UnusedElaboratable=no
"""Engines without key generation, whose port is as wide as a row of the public key."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import KEM, OPTIONAL, MemoryMap, Operation, Status
from litepqc.cores.mceliece.limits import time_limits
from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.sage_ref.generator import Generator
from litepqc.sage_ref.mceliece.niederreiter import error_vector
from litepqc.soc.export.package import export_engine
from litepqc.sw.figures import encryption
from litepqc.sw.host.cli import main
from tests.rigs.engine import EngineRig
from tests.rigs.rig import differences
from tests.trust import cases, designs
from tests.trust.subjects import mceliece

PARAMS = find_set("m=10,t=4,n=1001f")  # A row has 961 bits, and a secret key takes 11 words.
CODE, WORD_BYTES = PARAMS.code, 128
PROFILE = replace(SMALL, port_width=8 * WORD_BYTES)
NO_KEYGEN = tuple(each for each in OPTIONAL if each is not Operation.KEYGEN)
MEMORY = MemoryMap(CODE, PROFILE, 0x4000, NO_KEYGEN)
ERRORS = [
    Random(0).sample(range(CODE.n), CODE.t),
    range(CODE.t),
    range(CODE.mt - 2, CODE.mt + 2),
    range(CODE.n - CODE.t, CODE.n),
]


@pytest.fixture
def pair():
    return cases.keygen(PARAMS, bytes(32))


@pytest.fixture
def rig(pair):
    with mceliece.start(MEMORY) as rig:
        rig.write(0, Random(0).randbytes(MEMORY.total_bytes))
        rig.public_key = pair.public_key
        rig.command(Operation.LOAD_KEY, pair.secret_key)
        yield rig


@pytest.mark.parametrize("stall", [0, 0.5])
def test_every_operation_matches_the_model(rig, pair, stall):
    rig.stall(stall)
    assert rig.export() == pair.secret_key
    for positions in ERRORS:
        syndrome = cases.syndrome(CODE, pair.public_key, positions)
        assert rig.encrypt(error_vector(CODE, positions)) == syndrome
        assert rig.decrypt(syndrome) == error_vector(CODE, positions)
    for params in (PARAMS, cases.form(CODE, "pcf")):
        [random] = cases.draws(CODE, 1, attempts=2)
        sent = cases.encap(params, pair.public_key, random)
        assert rig.encap(params, random) == sent
        assert rig.decap(params, sent.ciphertext) == sent.shared_secret
    model, seed = Generator(), Random(0).randbytes(WORD_BYTES + 1)
    rig.command(Operation.STIR, seed)
    model.mix(seed)
    assert rig.encap(PARAMS) == cases.encap(PARAMS, pair.public_key, model.draw(999))
    limits = time_limits(MEMORY)
    assert stall or all(2 * rig.longest[each] < limits[each] for each in NO_KEYGEN)


def test_only_zeros_follow_an_output_and_only_to_the_end_of_its_word(rig):
    """The driver wipes the output alone, so nothing else may be left there."""
    after = rig.read(rig.output + WORD_BYTES, WORD_BYTES)
    syndrome = rig.encrypt(error_vector(CODE, ERRORS[0]))
    assert rig.read(rig.output, 2 * WORD_BYTES) == syndrome.ljust(WORD_BYTES, b"\0") + after
    key = rig.export()
    assert not any(rig.read(rig.output + len(key), -len(key) % WORD_BYTES))


def leaks(rig):
    """Whether the ports differ between errors, and the variables that differ afterwards."""

    def observe(positions, random):
        rig.encrypt(error_vector(CODE, positions))
        yield rig.last, rig.dump()
        rig.encap(PARAMS, random)
        yield rig.last, rig.dump()

    draws = cases.draws(CODE, len(ERRORS))
    first, *others = [list(observe(*each)) for each in zip(ERRORS, draws, strict=True)]
    pairs = [pair for other in others for pair in zip(first, other, strict=True)]
    left = [name for (_, a), (_, b) in pairs for name in differences(a, b)]
    return any(a != b for (a, _), (b, _) in pairs), left


def test_no_error_shows_on_the_ports_or_stays_in_the_engine(rig):
    assert leaks(rig) == (False, [])


@pytest.mark.slow
def test_a_broken_engine_leaks_in_both_ways(pair):
    slower = "with machine.when(positions.o.payload[0]):\n            machine.wait(running | 1)\n"
    wipe = "machine.wipe(positions)"
    edits = (
        ("mceliece/encapsulation.py", wipe, f"{slower}        {wipe}"),
        (
            "common/wipe.py",
            "sweep.active, sweep.address,",
            "sweep.active, sweep.address | (memory.depth > 8),",
        ),
    )
    with EngineRig(designs.program(MEMORY, edits), MEMORY) as rig:
        rig.public_key = pair.public_key
        shows, left = leaks(rig)
    assert shows
    assert any("ram" in name for name in left)


@pytest.mark.parametrize("part", [0.3, 0.6, 0.7, 0.8])
def test_an_abort_wipes_the_error(rig, part):
    cycles = rig.command(Operation.ENCRYPT, error_vector(CODE, ERRORS[0])).cycles

    def dumps(positions):
        rig.command(Operation.ZEROIZE)
        rig.start(Operation.ENCRYPT, error_vector(CODE, positions))
        assert not rig.step(int(cycles * part))
        during = rig.dump()
        rig.ask("abort")
        rig.finish(Status.ABORTED)
        return during, rig.dump()

    during, after = zip(dumps(ERRORS[0]), dumps(ERRORS[-1]), strict=True)
    assert differences(*during)
    assert differences(*after) == []


def test_bad_inputs_and_buffers_that_share_a_word_are_refused(rig, pair):
    error, end = error_vector(CODE, ERRORS[0]), MEMORY.buffer_bytes
    for name, address in [
        *((name, WORD_BYTES // 2) for name in ("public_key", "input", "output")),
        ("public_key", end - MEMORY.public_key_bytes + WORD_BYTES),
        ("output", end),
    ]:
        misplaced = {name: address, "expect": Status.BAD_ADDRESS}
        assert not rig.command(Operation.ENCRYPT, error, **misplaced).written
    last = end - WORD_BYTES
    assert rig.command(Operation.ENCRYPT, error, output=last).written == [last]
    rig.command(Operation.ENCRYPT, error_vector(CODE, [0]), expect=Status.BAD_WEIGHT)
    rig.command(Operation.KEYGEN, bytes(32), expect=Status.BAD_OPERATION)
    rig.public_key = cases.flip(pair.public_key, CODE.k)
    rig.command(Operation.ENCRYPT, error, expect=Status.BAD_PADDING)


@pytest.mark.parametrize(
    ("changes", "buffer_bytes", "operations", "cause"),
    [
        ({"strip": 1024}, 4096, KEM, "port_width=1024 does not suit key generation"),
        (
            {"port_width": 256},
            4096,
            KEM,
            "divisor of strip=128 of at most 512 bits; change it, or leave keygen out",
        ),
        ({"port_width": 1000}, 4096, NO_KEYGEN, "power of two from 16 to 16384"),
        ({"port_width": 2**15}, 4096, NO_KEYGEN, "power of two from 16 to 16384"),
        ({}, 4096 + 64, NO_KEYGEN, "multiple of 128"),
    ],
)
def test_a_port_that_cannot_work_is_refused(changes, buffer_bytes, operations, cause):
    with pytest.raises(ValueError, match=cause):
        Engine(MemoryMap(CODE, replace(PROFILE, **changes), buffer_bytes, operations))


def test_an_sdram_may_be_wider_than_the_strip_unless_keys_are_made():
    standard = CODES["mceliece348864"]  # A code of one's own would be given a wider strip.
    assert memory_map(standard, SMALL, 256, NO_KEYGEN).word_bytes == 32
    with pytest.raises(BuildError, match="strip of 128, not one of 256"):
        memory_map(standard, SMALL, 256, KEM)


def test_no_bus_takes_it():
    with pytest.raises(BuildError, match="at most 512, not 1024"):
        export_engine(Build(PARAMS, PROFILE, NO_KEYGEN), "axi4")


def test_the_command_line_encrypts_with_it_but_makes_no_key(pair, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("row.toml").write_text('base = "small"\nport_width = 1024')
    Path("pk").write_bytes(pair.public_key)
    Path("e").write_bytes(error_vector(CODE, ERRORS[0]))
    options = f"--params {PARAMS.name} --profile row.toml"
    assert main(f"encrypt {options} --pk pk --error e --ct ct --json".split()) == 0
    assert json.loads(capsys.readouterr().out)["cycles"]
    assert Path("ct").read_bytes() == cases.syndrome(CODE, pair.public_key, ERRORS[0])
    assert main(f"keygen {options} --pk x --sk y".split()) == 1
    assert "does not suit key generation" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("name", encryption.SETS)
def test_encryption_at_full_size_takes_fewer_cycles_than_wangs(name):
    figures = encryption.measure(name)
    assert figures["Cycles"] < figures["Wang's cycles"]
