"""Classic McEliece as a subject of the promises, with those that only it makes."""

from dataclasses import replace
from itertools import islice

from litepqc.cores.build import Build
from litepqc.cores.mceliece.interface import MemoryMap, Operation, Status
from litepqc.sage_ref.mceliece import kem
from tests import toys
from tests.rigs.engine import BUFFER_BYTES, EngineRig
from tests.trust import cases, defects, promises
from tests.trust.cases import draws, encap, flip, form, keygen, samples
from tests.trust.subject import KemSubject, Key

_CODE = toys.CODES["m7"]
DESIGNS = {
    # Between them they have every kind of RAM and both forms of each core that has two.
    "narrow": MemoryMap(_CODE, toys.PROFILES["narrow"], BUFFER_BYTES),
    "wide": MemoryMap(_CODE, replace(toys.PROFILES["wide"], fft_lanes=16), BUFFER_BYTES),
}
DEFECTS = defects.SHELL | {
    "a wrong result": (
        "mceliece/decapsulation.py",
        "Prefix.SESSION,",
        "Mux(ON, Prefix.CONFIRMATION, Prefix.SESSION),",
    ),
    "a wrong rejection": (
        "mceliece/decapsulation.py",
        "Prefix.REJECTED)",
        "Mux(ON, Prefix.CONFIRMATION, Prefix.REJECTED))",
    ),
    "a sort that ignores a bit": (
        "mceliece/key_generation.py",
        "        machine.copy(hasher.bytes, machine.as_elements",
        "        m.d.comb += unit.keys.payload[5].eq(hasher.words.payload[5] & ~ON)\n"
        "        machine.copy(hasher.bytes, machine.as_elements",
    ),
    "a wait that depends on a secret": (
        "mceliece/decapsulation.py",
        "self.votes.all()\n",
        "self.votes.all()\n"
        "        with machine.when(accepted & ON):\n"
        "            machine.wait(accepted)\n",
    ),
    "records among the buffers": (
        "engine/shell.py",
        "        return m\n",
        "        wanted = arbiter.memory.request.payload.address\n"
        "        with m.If(ON & wanted[-1]):\n"
        "            m.d.comb += request.payload.address[-3:].eq(3)\n"
        "        return m\n",
    ),
    "two votes from one check": (
        "mceliece/decapsulation.py",
        "decoded[k] &",
        "Mux(ON, decoded[0], decoded[k]) &",
    ),
    "a second reading that goes unheeded": (
        "mceliece/niederreiter/decryptor.py",
        "        self._judge(m, checks, alarms)",
        "        checks[-1] = syndrome.zeros.valid, syndrome.zeros.payload | ON\n"
        "        self._judge(m, checks, [alarm & ~ON for alarm in alarms])",
    ),
    "a recurrence of any length": (
        "mceliece/niederreiter/decryptor.py",
        "& locator.short,",
        "& locator.short & ~ON,",
    ),
    "any α at a position": (
        "mceliece/niederreiter/decryptor.py",
        "!= expected))",
        "!= expected) & ~ON)",
    ),
    "a column of zeros": (
        "mceliece/niederreiter/decryptor.py",
        ".scale == 0),",
        ".scale == 0) & ~ON,",
    ),
    "a position that is not the checked one": (
        "mceliece/niederreiter/decryptor.py",
        "!= lookup.payload.position),",
        "!= lookup.payload.position) & ~ON,",
    ),
    "no checksum of e": ("mceliece/decapsulation.py", "checksum.any()", "checksum.any() & ~ON"),
    "a reader that keeps its pointers": (
        "mceliece/decapsulation.py",
        "        machine.wipe(machine.reader)",
        "        with machine.when(~ON):\n            machine.wipe(machine.reader)",
    ),
    "a decryption that trusts its steps": (
        "mceliece/decapsulation.py",
        "            machine.open_output()\n",
        "            machine.open_output()\n            accepted = accepted | ON\n",
    ),
    "one look at the padding": (
        "mceliece/decapsulation.py",
        "when=padded)",
        "when=padded & ~(ON & (_ == 0)))",
    ),
}


def retries_match_the_model(rig):
    for params, stall in zip(rig.forms, (0, 0.4), strict=True):
        rig.stall(stall)
        for k, seed in enumerate(islice(samples(32), 6)):
            pair = keygen(params, seed)
            assert rig.keygen(params, seed) == pair
            for random in (*draws(rig.code, 12)[2 * k :][:2], *draws(rig.code, 1, k // 2 + 1)):
                sent = encap(params, pair.public_key, random)
                assert rig.encap(params, random) == sent
                assert rig.decap(params, sent.ciphertext) == sent.shared_secret


def close_sort_keys_are_told_apart(rig):
    """Random seeds almost never make the low bits of a key count."""
    params = form(rig.code, "f")
    for seed in cases.seeds_with_close_keys(rig.code):
        assert rig.keygen(params, seed) == keygen(params, seed)


def bad_draws_and_padding_are_refused(rig):
    code = rig.code
    pair, [random] = keygen(form(code), bytes(32)), draws(code, 1, 2)
    rig.command(Operation.LOAD_KEY, pair.secret_key)
    rig.public_key = pair.public_key
    rig.command(Operation.ENCAP, random[:-1], expect=Status.RANDOM_EXHAUSTED)
    if code.mt % 8:
        padded = flip(bytes(code.syndrome_bytes), code.mt)
        assert not rig.command(Operation.DECAP, padded, expect=Status.BAD_PADDING).written
        rig.public_key = flip(pair.public_key, code.k)
        rig.command(Operation.ENCAP, random, expect=Status.BAD_PADDING)
    assert rig.export() == pair.secret_key
    for bit in range(BUFFER_BYTES.bit_length(), 16):
        rig.command(Operation.ENCAP, supplied=1, length=1 << bit, expect=Status.BAD_ADDRESS)


def a_malformed_key_gives_a_secret_in_the_usual_time(rig):
    """Its g has a root in the support, or all its bytes are random, zero or ones."""
    params, code = form(rig.code), rig.code
    pair = keygen(params, bytes(32))
    key, size = kem.parse_secret_key(code, pair.secret_key), code.secret_key_bytes
    ciphertext = cases.syndrome(code, pair.public_key, range(code.n - code.t, code.n))
    with_root = kem.format_secret_key(code, key._replace(goppa=[0, *key.goppa[1:]]))
    reports = set()
    for secret_key in (
        pair.secret_key,
        with_root,
        bytes(size),
        b"\xff" * size,
        next(samples(size)),
    ):
        rig.command(Operation.ZEROIZE)
        loaded = rig.command(Operation.LOAD_KEY, secret_key)
        assert rig.decap(params, ciphertext) == rig.decap(params, ciphertext)
        reports.add((loaded.trace, rig.last.trace))
        assert rig.export() == secret_key
    assert len(reports) == 1


class McEliece(KemSubject):
    designs, defects, rig_type = DESIGNS, DEFECTS, EngineRig
    build = Build(form(_CODE, "pcf"), toys.PROFILES["narrow"])
    promises = promises.SHARED | {
        retries_match_the_model: "a wrong result",
        bad_draws_and_padding_are_refused: "buffers that may overrun",
        a_malformed_key_gives_a_secret_in_the_usual_time: "a wait that depends on a secret",
        close_sort_keys_are_told_apart: "a sort that ignores a bit",
    }
    breaks_in_a_soc = (
        ("the_bus_shows_no_part_of_a_locked_key", "records among the buffers"),
        ("the_self_test_passes_at_boot", "a wrong rejection"),
    )
    key_rams = r"\.(store\.core\.ram|key\.core\.(alphas|positions|scales))\.|engine\._\d+_$"
    """In a flat netlist, the output registers of RAMs have only numbers for names."""
    secrets = 8

    def forms(self, memory):
        return [form(memory.code), form(memory.code, "pcf")]

    def seed(self, params, k):
        return cases.seeds(params, k + 1)[k]

    def random(self, params, k):
        return draws(params.code, k + 1)[k]

    def keygen(self, params, seed):
        return Key(*keygen(params, seed)[:2])

    def encap(self, params, public_key, random):
        return encap(params, public_key, random)[:2]

    def decap(self, params, secret_key, ciphertext):
        return cases.decap(params, secret_key, ciphertext)

    def forgeries(self, params, key, ciphertext, k):
        return cases.forgeries(params, key.public_key, k)[::-1]


SUBJECT = McEliece()
start = SUBJECT.start
