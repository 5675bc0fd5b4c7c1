"""What the FrodoKEM engine promises, as checks on a `FrodoRig` that is fresh from reset."""

from functools import cache
from hashlib import shake_256
from random import Random
from typing import NamedTuple

from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.frodo.contract import contract_of
from litepqc.cores.frodo.interface import Operation, Status
from litepqc.cores.frodo.params import ParameterSet
from litepqc.sage_ref.frodo import kem
from litepqc.sage_ref.generator import Generator
from tests.rigs.engine import BUFFER_BYTES
from tests.rigs.rig import differences
from tests.vectors import flipped

KEY_RAMS = r"\.(store\.core\.ram|key\.core\.(public|secret)\.bank_0)\."
"""Where a loaded key and the random generator's state lie."""


class Case(NamedTuple):
    seed: bytes
    random: bytes
    public_key: bytes
    secret_key: bytes
    ciphertext: bytes
    shared_secret: bytes


@cache
def case(params, k):
    seed, random = map(Random(k).randbytes, (params.seed_bytes, params.random_bytes))
    keys = kem.keygen(params, seed)
    return Case(seed, random, *keys, *kem.encapsulate(params, keys.public_key, random))


def forms(rig):
    return [ParameterSet(rig.map.lattice, ephemeral) for ephemeral in (False, True)]


def forgeries(params, ciphertext):
    """A bit at each end of B', of C and of any salt. The low ones leave the message as it is."""
    lattice = params.lattice
    borders = lattice.packed_bytes(lattice.n), lattice.packed_bytes(lattice.n + 8), len(ciphertext)
    flips = [(0, 0x80), *((end - 1, 1) for end in borders), *((at, 0x80) for at in borders[:2])]
    return [flipped(ciphertext, [flip]) for flip in flips if flip[0] < len(ciphertext)]


def seed(rig, k=0):
    """A masked engine cannot decapsulate until this is done."""
    rig.command(Operation.STIR, bytes([k] * 32))


def results_match_the_model(rig):
    for params, stall in zip(forms(rig), (0.4, 0), strict=True):
        rig.stall(stall)
        for k in range(4):
            known = case(params, k)
            assert rig.keygen(params, known.seed) == (known.public_key, known.secret_key)
            digest = rig.do(Operation.FINGERPRINT, params, None, 32)
            assert digest == shake_256(known.public_key).digest(32)
            if k % 2:
                rig.command(Operation.ZEROIZE)
                rig.command(Operation.LOAD_KEY, known.secret_key)
                assert rig.export(params) == known.secret_key
            assert rig.encapsulate(params, known.public_key, known.random) == known[-2:]
            seed(rig)
            for ciphertext in (known.ciphertext, *forgeries(params, known.ciphertext)):
                expected = kem.decapsulate(params, known.secret_key, ciphertext)
                assert rig.decapsulate(params, ciphertext) == expected


def the_generator_matches_the_model(rig):
    model, noise = Generator(), Random(0).randbytes(160)
    rig.stall(0.3)
    rig.ask("noise", 0, noise.hex())
    for operation in (Operation.KEYGEN, Operation.ENCAP, Operation.RANDOM):
        assert not rig.command(operation, expect=Status.NOT_SEEDED).written
    rig.command(Operation.HARVEST, length=160)
    rig.command(Operation.STIR, noise[:7])
    model.mix(noise)
    model.mix(noise[:7])
    for params in forms(rig):
        keys = kem.keygen(params, model.draw(params.seed_bytes))
        assert rig.keygen(params) == keys
        sent = kem.encapsulate(params, keys.public_key, model.draw(params.random_bytes))
        assert rig.encapsulate(params, keys.public_key) == sent
        assert rig.do(Operation.RANDOM, params, None, 32) == model.draw(32)


def _steps(rig, params, k):
    """Runs each operation on the k-th set of secrets, and yields its name after it."""
    own, fixed = case(params, k), case(params, 99)
    rig.command(Operation.KEYGEN, own.seed, ephemeral=params.ephemeral)
    yield "keygen"
    rig.export(params)
    yield "export"
    seed(rig, k)
    yield "stir"
    for known, suffix in ((own, ""), (fixed, ", same key")):
        rig.command(Operation.LOAD_KEY, known.secret_key)
        yield f"load{suffix}"
        ciphertext, _ = rig.encapsulate(params, known.public_key, own.random)
        yield f"encap{suffix}"
        rig.decapsulate(params, [ciphertext, *forgeries(params, ciphertext)][k])
        yield f"decap{suffix}"
        rig.command(Operation.ZEROIZE)
        yield "zeroize"
        seed(rig)
    rig.command(Operation.ZEROIZE)


def no_secret_shows_on_the_ports(rig):
    for params in forms(rig):
        runs = [[(name, rig.last) for name in _steps(rig, params, k)] for k in range(5)]
        assert runs == [runs[0]] * len(runs)


def each_operation_wipes_its_scratch(rig):
    for params in forms(rig):
        first, *others = [
            [(name, rig.dump()) for name in _steps(rig, params, k)] for k in (0, 1, 3)
        ]
        for other in others:
            for (name, dump), (_, other_dump) in zip(first, other, strict=True):
                besides = None if "same key" in name or name == "zeroize" else KEY_RAMS
                assert differences(dump, other_dump, besides) == [], name


def the_seeds_of_a_key_are_not_kept(rig):
    """They would lie in the store, which the dumps of different keys must leave out."""
    params = forms(rig)[0]
    rig.keygen(params, case(params, 0).seed)
    made = rig.dump()
    rig.command(Operation.ZEROIZE)
    rig.command(Operation.LOAD_KEY, case(params, 0).secret_key)
    rig.export(params)
    assert differences(made, rig.dump(), r"\.(supervisor|arbiter)\.") == []


def reset_and_abort_wipe_everything(rig):
    params = forms(rig)[0]

    def interrupted(k, operation, part, how):
        known = case(params, k)
        seed(rig, k)
        rig.command(Operation.LOAD_KEY, known.secret_key)
        rig.write(rig.key, known.public_key)
        data = {
            Operation.KEYGEN: known.seed,
            Operation.LOAD_KEY: known.secret_key,
            Operation.ENCAP: known.random,
            Operation.DECAP: known.ciphertext,
        }[operation]
        cycles = rig.command(operation, data).cycles
        rig.start(operation, data)
        ended = rig.step(int(cycles * part))
        rig.ask(how)
        if how == "abort" and not ended:
            rig.finish(Status.ABORTED)
        assert rig.settle() == (0, 0)
        return rig.dump()

    for operation in (Operation.KEYGEN, Operation.LOAD_KEY, Operation.ENCAP, Operation.DECAP):
        for part, how in ((0.2, "abort"), (0.45, "abort"), (0.6, "reset"), (0.8, "abort")):
            dumps = [interrupted(k, operation, part, how) for k in range(2)]
            assert differences(*dumps) == [], (operation, part, how)
    rig.command(Operation.DECAP, expect=Status.NO_KEY)
    assert rig.keygen(params, case(params, 0).seed)[1] == case(params, 0).secret_key


def an_abort_keeps_the_rules_of_the_memory_port(rig):
    rig.stall(0.9)
    for cycles in range(20, 400, 23):
        rig.command(Operation.LOAD_KEY, case(forms(rig)[0], 0).secret_key)
        rig.start(Operation.EXPORT_KEY if cycles % 2 else Operation.FINGERPRINT)
        if not rig.step(cycles):
            rig.ask("abort")
            rig.finish(Status.ABORTED)


def a_hang_ends_in_a_time_out_and_a_wipe(rig):
    """A flipped bit resets the hash, so the program waits for it in vain."""
    known = case(forms(rig)[0], 0)
    seed(rig)
    rig.command(Operation.LOAD_KEY, known.secret_key)
    rig.start(Operation.DECAP, known.ciphertext)
    rig.step(600)
    rig.flip(rig.find(r"\.hasher\.scratch_active"))
    rig.finish(Status.TIMED_OUT, 2 * contract_of(rig.map).time_limits[Operation.DECAP])
    assert rig.settle() == (0, 0)


def a_locked_key_stays_inside(rig):
    params = forms(rig)[0]
    known, other = case(params, 0), case(params, 1)
    load, lock = (Operation.LOAD_KEY, known.secret_key), (Operation.LOCK, None)
    for steps in ([load, lock], [lock, load], [lock, (Operation.KEYGEN, known.seed)]):
        for operation, data in steps:
            rig.command(operation, data)
        for operation in (Operation.EXPORT_KEY, Operation.LOAD_KEY, Operation.KEYGEN):
            assert not rig.command(operation, other.secret_key, expect=Status.LOCKED).written
        seed(rig)
        assert rig.decapsulate(params, known.ciphertext) == known.shared_secret
        assert rig.settle() == (1, 1)
        rig.command(Operation.ZEROIZE)
        assert rig.settle() == (0, 0)
        rig.command(Operation.EXPORT_KEY, expect=Status.NO_KEY)


def a_key_with_a_large_entry_is_refused_wherever_that_lies(rig):
    params = forms(rig)[0]
    known, place = case(params, 0), params.lattice.secret_key_fields["secret"]

    def with_entry(at, entry):
        return (
            known.secret_key[:at]
            + entry.to_bytes(2, "little", signed=True)
            + known.secret_key[at + 2 :]
        )

    for entry in (-16, 15):
        rig.command(Operation.LOAD_KEY, key := with_entry(place[2], entry))
        assert rig.export(params) == key
    cases = [(place[0], 16), (place[2], -17), (place[44], 0x4000), (place[-2], -0x8000)]
    refusals = [
        rig.command(Operation.LOAD_KEY, with_entry(*c), expect=Status.BAD_KEY) for c in cases
    ]
    assert refusals == refusals[:1] * len(cases)
    assert rig.export(params) == key


def misuse_is_refused(rig):
    salted, ephemeral = forms(rig)
    known = case(salted, 0)
    rig.command(Operation.DECAP, expect=Status.NO_KEY)
    rig.command(Operation.LOAD_KEY, known.secret_key)
    if rig.map.profile.masked:
        assert not rig.command(Operation.DECAP, known.ciphertext, expect=Status.NOT_SEEDED).written
    for number in (0, 10, 11, 14, 15):
        assert not rig.command(number, expect=Status.BAD_OPERATION).written
    assert rig.export(salted) == known.secret_key

    for params in (salted, ephemeral):
        for operation, name, size in (
            (Operation.KEYGEN, "public_key", params.public_key_bytes),
            (Operation.KEYGEN, "input", params.seed_bytes),
            (Operation.ENCAP, "public_key", params.public_key_bytes),
            (Operation.ENCAP, "input", params.random_bytes),
            (Operation.ENCAP, "output", params.ciphertext_bytes + params.shared_secret_bytes),
            (Operation.DECAP, "input", params.ciphertext_bytes),
            (Operation.DECAP, "output", params.shared_secret_bytes),
            (Operation.LOAD_KEY, "input", params.secret_key_bytes),
            (Operation.EXPORT_KEY, "output", params.secret_key_bytes),
            (Operation.FINGERPRINT, "public_key", params.public_key_bytes),
            (Operation.FINGERPRINT, "output", 32),
            (Operation.RANDOM, "output", 32),
        ):
            last, fields = (
                BUFFER_BYTES - size - -size % ALIGNMENT,
                {"supplied": 1, "ephemeral": params.ephemeral},
            )
            for address in (last + ALIGNMENT, 8, 1 << 31):
                misplaced = fields | {name: address}
                assert not rig.command(operation, expect=Status.BAD_ADDRESS, **misplaced).written
            rig.start(operation, **fields | {name: last})
            assert rig.step(10**6)
            assert rig.report().status != Status.BAD_ADDRESS.value
            rig.settle()


def nothing_but_the_buffers_is_read(rig):
    def check_reads(*buffers):
        for address in map(int, rig.ask("fetched").split()):
            assert any(0 <= address - start < size for start, size in buffers)

    for params in forms(rig):
        known = case(params, 0)
        rig.encapsulate(params, known.public_key, known.random)
        check_reads((rig.input, len(known.random)), (rig.key, len(known.public_key)))
        for operation, data in (
            (Operation.STIR, known.seed),
            (Operation.KEYGEN, known.seed),
            (Operation.LOAD_KEY, known.secret_key),
            (Operation.DECAP, known.ciphertext),
        ):
            rig.command(operation, data, ephemeral=params.ephemeral)
            check_reads((rig.input, len(data)))


def a_ciphertext_that_changes_in_memory_is_never_accepted_for_another(rig):
    """It begins with a low bit altered, which leaves the message. Then it becomes the valid one."""
    params = forms(rig)[0]
    known = case(params, 0)
    forged = flipped(known.ciphertext, [(1, 2)])
    seed(rig)
    rig.command(Operation.LOAD_KEY, known.secret_key)
    cycles = rig.command(Operation.DECAP, forged).cycles
    for moment in range(50, cycles - 100, 97):
        rig.start(Operation.DECAP, forged)
        rig.step(moment)
        rig.write(rig.input, known.ciphertext)
        rig.finish()
        assert rig.read(rig.output, len(known.shared_secret)) != known.shared_secret


def no_bit_of_the_verdict_accepts(rig):
    params = forms(rig)[0]
    known = case(params, 0)
    forged = flipped(known.ciphertext, [(params.lattice.packed_bytes(params.lattice.n + 8) - 1, 1)])
    seed(rig)
    rig.command(Operation.LOAD_KEY, known.secret_key)
    rejection, cycles = rig.decapsulate(params, forged), rig.last.cycles
    assert rejection == kem.decapsulate(params, known.secret_key, forged)
    for index in map(rig.find, (r"\.differs", r"\.equal_words")):
        for bit in range(rig.variables[index].width):
            for moment in range(cycles // 2, cycles, 29):
                rig.start(Operation.DECAP, forged)
                rig.step(moment)
                rig.flip(index, bit=bit)
                rig.finish()
                assert rig.read(rig.output, len(rejection)) == rejection
