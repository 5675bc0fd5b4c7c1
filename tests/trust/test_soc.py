"""The promises of the whole SoC: engine, memory, CPU, firmware and serial port."""

import re
from functools import cache

import pytest

from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.cores.scheme import FORM_OFFSET, SUPPLIED_OFFSET
from litepqc.soc.link import Buffer, FrameKind
from litepqc.sw.host import DeviceError
from litepqc.sw.host.wire.frames import Frame
from tests.rigs.rig import differences
from tests.trust import cases
from tests.trust.socs import BOARD, FAST, TOY, TOYS, WITH_DDR3, session

STACK_BYTES, SPARE_STACK = 1024, 256
ECHOES = r"soc\.buffers_dat\d$|self\d+$"
"""What keeps nothing of its own: the ports of the simulator's RAM, which read in every cycle, and
Migen's multiplexers, which are written like registers."""
LAST_PUBLIC_WORD = r"_dat_r$|serialport_word$"
"""Where that stays, once a host has read the public key."""


def settled_state(rig, soc):
    """All state but the public key, which begins the memory, or each bank of the SDRAM."""
    rig.settle()
    # LiteDRAM's model of a DDR3 uses every second word.
    spread = 2 if soc.board == WITH_DDR3.board else 1
    state = rig.dump(spread * soc.public_bytes)
    return {name: value for name, value in state.items() if not re.search(ECHOES, name)}


@cache
def _observed(soc, defect, k):
    """The rig's report, and its state, after each step of a session."""
    reports, dumps = {}, {}
    with soc.start(defect) as rig:
        rig.report()  # The stack's pointer was set in two steps.
        for step in session(rig, soc, k):
            reports[step], dumps[step] = rig.report(), settled_state(rig, soc)
    return reports, dumps


def no_secret_shows(soc, defect=None):
    for k in range(1, soc.subject.secrets if soc is TOY else min(3, soc.subject.secrets)):
        assert _observed(soc, defect, k)[0] == _observed(soc, defect, 0)[0]


def each_command_wipes_its_scratch(soc, defect=None):
    first, second = (_observed(soc, defect, k)[1] for k in range(2))
    assert differences(first["console: make a key"], second["console: make a key"])
    for step in first:
        kept = soc.subject.key_rams if step.endswith("key") else None
        if step == "host: keygen":
            kept = LAST_PUBLIC_WORD
        assert differences(first[step], second[step], kept, soc.subject.public_rams) == [], step


def _cycles_of_a_key(rig, seed):
    """It leaves the public key in place, and nothing else."""
    cycles = int(re.search(r"cycles: (\d+)", rig.command(f"keygen {seed.hex()}"))[1])
    rig.command("zeroize")
    return cycles


def _begin_keygen(soc, device, seed):
    device._link.write(Buffer.INPUT, seed)
    form = soc.build.scheme.form_of(soc.params)
    command = Operation.KEYGEN.value | form << FORM_OFFSET | 1 << SUPPLIED_OFFSET
    device._link._runs += 1
    device._link._send(Frame(FrameKind.RUN, command, len(seed), offset=device._link._runs))
    device._link._settled = False


def an_interruption_wipes_everything(soc, defect=None):
    def dump(k, how):
        seed = soc.subject.seed(soc.params, k)
        with soc.start(defect) as rig:
            cycles = _cycles_of_a_key(rig, seed)
            if how != "Ctrl-C":
                with rig.device() as device:
                    _begin_keygen(soc, device, seed)
                    rig.ask("freeze", cycles // 3)
            else:
                rig.send(f"keygen {seed.hex()}\r".encode())
                rig.ask("freeze", cycles // 3)
                rig.send(b"\3")
            if how == "reset":
                rig.reset()
            rig.ask("thaw")
            rig.ask("run", 2 * cycles + 1_000_000)
            state = settled_state(rig, soc)
            rig.ask("hang_up")
            assert "key: none" in rig.command("info")
            return state

    for how in ("reset", "Ctrl-C", "the host leaves"):
        assert differences(dump(0, how), dump(1, how)) == [], how


def the_bus_shows_no_part_of_a_locked_key(soc, defect=None):
    """Two runs with different keys may differ only in the public key, and in a supplied seed."""
    scheme, layout = soc.build.scheme, soc.layout
    seed_bytes = soc.params.seed_bytes + -soc.params.seed_bytes % 4  # The bus has whole words.

    def sweep(rig, public_key):
        regions = dict(rig.regions)
        start, size = regions.pop(scheme.region)
        free, seed = start + soc.public_bytes, start + size - 2 * layout.scratch_bytes
        found = {name: rig.sweep(*region) for name, region in regions.items()}
        stride, used = layout.row_stride, layout.row_bytes
        data = bytes.fromhex("".join(rig.sweep(start, layout.rows * stride)))
        rows = [data[at : at + stride] for at in range(0, len(data), stride)]
        assert b"".join(row[:used] for row in rows) == public_key
        found["padding"] = [row[used:] for row in rows]
        found["free"] = rig.sweep(free, seed - free, 132 if soc is TOY else 4)
        found["seed"] = "".join(rig.sweep(seed, seed_bytes))
        rest = seed + seed_bytes
        found["input and output"] = rig.sweep(rest, start + size - rest)
        for line in range(size.bit_length() - 1, 28):  # No alias may reach the records.
            assert set(rig.sweep(start ^ 1 << line, 16)) == {"--------"}
        return found

    def sweeps(k):
        seed, key = soc.subject.seed(soc.params, k), soc.subject.key(soc.params, k).public_key
        with soc.start(defect) as rig:
            cycles = _cycles_of_a_key(rig, seed)
            with rig.device() as device:
                device.lock()
                _begin_keygen(soc, device, seed)
                found, stops = [], 3 if soc is TOY else 1
                for _ in range(stops):
                    rig.ask("freeze", cycles // (stops + 1))
                    found.append(sweep(rig, key))
                    assert found[-1].pop("seed").startswith(seed.hex())
                rig.ask("thaw")
                assert device._link.line.receive(0).kind == FrameKind.DONE
                exported = device._service.run(scheme.operation_type.EXPORT_KEY)
                assert exported.status is scheme.status_type.LOCKED
                rig.settle()
                return [*found, sweep(rig, key)]

    for first, second in zip(sweeps(0), sweeps(1), strict=True):
        assert [name for name in first if first[name] != second[name]] == []


def the_stack_has_room_to_spare(soc, defect=None):
    with soc.start(defect) as rig:
        rig.report()  # The pointer was set in two steps.
        for line in ("selftest", "keygen", "encap", "export pk", "help", "info", "x" * 999):
            rig.command(line)
        reports = rig.report(), *_observed(soc, defect, 0)[0].values()
    lowest = min(report.lowest_sp for report in reports)
    assert SPARE_STACK <= lowest - rig.regions["sram"][0] < STACK_BYTES


def the_self_test_passes_at_boot(soc, defect=None):
    with soc.start(defect, self_test=True) as rig:
        assert "error" not in rig.banner
        assert rig.command("selftest") == "self-test: passed\n"


BROKEN_BY = {
    no_secret_shows: ["a wait that depends on a secret", "hex digits by a branch"],
    each_command_wipes_its_scratch: [
        "a word of scratch that stays",
        "a line that stays",
        "an input that stays",
    ],
    an_interruption_wipes_everything: ["a key that stays", "buffers that survive a reset"],
    the_bus_shows_no_part_of_a_locked_key: ["an export that ignores the lock"],
    the_stack_has_room_to_spare: ["a deep stack"],
    the_self_test_passes_at_boot: ["a wrong result"],
}


def name(value):
    return getattr(value, "__name__", None)


EACH_TOY = [
    pytest.param(soc, id=k, marks=[pytest.mark.slow] * (soc is not TOY)) for k, soc in TOYS.items()
]


def breakages(soc):
    """Each promise with each defect that must break it."""
    by_name = {promise.__name__: promise for promise in BROKEN_BY}
    yield from ((promise, defect) for promise, found in BROKEN_BY.items() for defect in found)
    yield from ((by_name[promise], defect) for promise, defect in soc.subject.breaks_in_a_soc)


@pytest.mark.parametrize("promise", BROKEN_BY, ids=name)
@pytest.mark.parametrize("soc", EACH_TOY)
def test_a_toy_board_keeps(soc, promise):
    promise(soc)


@pytest.mark.slow
@pytest.mark.parametrize("promise", BROKEN_BY, ids=name)
def test_a_toy_board_with_ddr3_keeps(promise):
    promise(WITH_DDR3)


@pytest.mark.slow
@pytest.mark.parametrize("promise", [no_secret_shows, each_command_wipes_its_scratch], ids=name)
@pytest.mark.parametrize("soc", [FAST, BOARD], ids=["fast", "board"])
def test_a_full_size_soc_keeps(soc, promise):
    promise(soc)


@pytest.mark.slow
@pytest.mark.parametrize(
    "promise", [the_bus_shows_no_part_of_a_locked_key, the_self_test_passes_at_boot], ids=name
)
def test_a_full_size_board_keeps(promise):
    promise(BOARD)


@pytest.mark.parametrize(
    ("soc", "promise", "defect"),
    [
        pytest.param(*toy.values, *pair, id=f"{toy.id}-{name(pair[0])}-{pair[1]}", marks=toy.marks)
        for toy in EACH_TOY
        for pair in breakages(*toy.values)
    ],
)
def test_a_defect_breaks(soc, promise, defect):
    with pytest.raises(AssertionError):
        promise(soc, defect)


@pytest.mark.parametrize("broken", [False, True])
def test_a_command_that_comes_while_one_runs_is_ignored(broken):
    seed = cases.seeds(TOY.params, 1)[0]
    with TOY.start() as rig, rig.device() as device:
        _begin_keygen(TOY, device, seed)
        rig.ask("freeze", 1000)
        if broken:
            rig.flip(rig.find("command_running"))
        rig.set_register("mceliece_public_key", 4096)
        rig.set_register("mceliece_command", Operation.ZEROIZE.value)
        rig.ask("thaw")
        assert device._link.line.receive(0).kind == FrameKind.DONE
        rig.ask("run", 50_000)
        public_key, secret_key, _ = cases.keygen(TOY.params, seed)
        assert device._service.read_public_key() == public_key
        exported = device._service.run(Operation.EXPORT_KEY).status is Status.OK
        assert (exported and device._service.take_output(len(secret_key)) == secret_key) != broken


def test_ctrl_c_costs_neither_a_lock_nor_a_locked_key_nor_a_self_test():
    def interrupted(line):
        rig.send(f"{line}\r\3".encode())
        answer = rig.until_prompt()
        return answer if "interrupted" in answer else answer + rig.until_prompt()

    with TOY.start() as rig:
        rig.command("lock")
        assert "self-test: passed" in interrupted("selftest")
        assert "interrupted" in interrupted("keygen")
        assert "key: none, locked" in rig.command("info")
        rig.command("keygen")
        assert "the key is locked" in interrupted("keygen")
        assert "key: ready, locked" in rig.command("info")


@pytest.mark.parametrize("soc", EACH_TOY)
def test_a_device_that_fails_its_self_test_refuses_work(soc):
    with soc.start("a wrong result", self_test=True) as rig:
        assert "the self-test failed" in rig.banner
        assert "the self-test failed" in rig.command("keygen")
        with pytest.raises(DeviceError, match="failed its self-test"), rig.device():
            pass
