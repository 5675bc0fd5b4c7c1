"""What a whole engine promises, as checks on an `EngineRig` that is fresh from reset.

They run as tests, on designs that are broken on purpose, on mutants, and for coverage.
"""

from itertools import islice
from random import Random

from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.sage_ref.generator import Generator
from litepqc.sage_ref.mceliece import kem
from tests.rigs.engine import BUFFER_BYTES
from tests.rigs.rig import differences
from tests.trust import cases
from tests.trust.cases import decap, draws, encap, flip, forgeries, form, keygen, samples, seeds

KEY_RAMS = r"\.(store\.core\.ram|key\.core\.(alphas|positions|scales))\.|engine\._\d+_$"
"""Where a loaded key and the random generator's state lie. In a flat netlist, the output registers
of RAMs have only numbers for names."""


def results_match_the_model(rig):
    for suffix, stall in (("", 0), ("pcf", 0.4)):
        params = form(rig.code, suffix)
        rig.stall(stall)
        for k, seed in enumerate(islice(samples(32), 6)):
            pair = keygen(params, seed)
            assert rig.keygen(params, seed) == pair
            assert rig.fingerprint() == kem.fingerprint(pair.public_key)
            if k % 2:
                rig.command(Operation.ZEROIZE)
                rig.command(Operation.LOAD_KEY, pair.secret_key)
                assert rig.export() == pair.secret_key
            for random in (*draws(rig.code, 12)[2 * k :][:2], *draws(rig.code, 1, k // 2 + 1)):
                sent = encap(params, pair.public_key, random)
                assert rig.encap(params, random) == sent
                assert rig.decap(params, sent.ciphertext) == sent.shared_secret
            for forged in forgeries(params, pair.public_key, k):
                assert rig.decap(params, forged) == decap(params, pair.secret_key, forged)


def close_sort_keys_are_told_apart(rig):
    """Random seeds almost never make the low bits of a key count."""
    params = form(rig.code, "f")
    for seed in cases.seeds_with_close_keys(rig.code):
        assert rig.keygen(params, seed) == keygen(params, seed)


def the_generator_matches_the_model(rig):
    params, model, noise = form(rig.code, "f"), Generator(), next(samples(159 + 160))
    rig.stall(0.3)
    rig.ask("noise", 0, noise.hex())
    rig.command(Operation.STIR, noise[:31])
    rig.command(Operation.HARVEST, length=159)
    rig.command(Operation.KEYGEN, expect=Status.NOT_SEEDED)
    rig.command(Operation.HARVEST, length=160)
    rig.ask("noise", 1)
    rig.command(Operation.HARVEST, length=160, expect=Status.NOISE_FAILED)
    for data in (noise[:31], noise[:159], noise[159:]):
        model.mix(data)
    assert rig.keygen(params) == keygen(params, model.draw(32))
    assert rig.encap(params) == encap(params, rig.public_key, model.draw(999))

    rig.command(Operation.ZEROIZE)
    rig.command(Operation.ENCAP, expect=Status.NOT_SEEDED)
    model = Generator()
    for data in (noise[:32], next(samples(1500))):
        rig.command(Operation.STIR, data)
        model.mix(data)
        assert rig.encap(params) == encap(params, rig.public_key, model.draw(999))


def _steps(rig, suffix, k):
    """Runs each operation on the k-th set of secrets, and yields its name after it."""
    params = form(rig.code, suffix)
    seed, fixed = seeds(params, k + 1)[k], keygen(params, bytes(32))
    rig.command(Operation.KEYGEN, seed, semi_systematic=params.semi_systematic)
    yield "keygen"
    rig.export()
    yield "export"
    rig.command(Operation.LOAD_KEY, keygen(params, seed).secret_key)
    yield "load"
    ciphertext, *_ = rig.encap(params, draws(rig.code, k + 1)[k])
    yield "encap"
    rig.decap(params, [ciphertext, *forgeries(params, rig.public_key)][k])
    yield "decap"
    rig.command(Operation.STIR, seed)
    yield "stir"
    rig.command(Operation.ZEROIZE)
    rig.command(Operation.LOAD_KEY, fixed.secret_key)
    rig.public_key = fixed.public_key
    ciphertext, *_ = rig.encap(params, draws(rig.code, k + 1)[k])
    yield "encap, same key"
    rig.decap(params, [ciphertext, *forgeries(params, fixed.public_key)][k])
    yield "decap, same key"
    rig.command(Operation.ZEROIZE)
    yield "zeroize"


def no_secret_shows_on_the_ports(rig):
    for suffix in ("", "pcf"):
        runs = [[(name, rig.last) for name in _steps(rig, suffix, k)] for k in range(7)]
        assert runs == [runs[0]] * len(runs)


def each_operation_wipes_its_scratch(rig):
    for suffix in ("", "pcf"):
        first, *others = [{name: rig.dump() for name in _steps(rig, suffix, k)} for k in (0, 1, 5)]
        for other in others:
            for name, dump in first.items():
                besides = None if "same key" in name or name == "zeroize" else KEY_RAMS
                assert differences(dump, other[name], besides) == [], name


def reset_and_abort_wipe_everything(rig):
    params = form(rig.code, "f")

    def interrupted(k, operation, part, how):
        pair = keygen(params, seeds(params, 2)[k])
        rig.command(Operation.STIR, pair.secret_key[:32])
        rig.command(Operation.LOAD_KEY, pair.secret_key)
        rig.public_key, random = pair.public_key, draws(rig.code, 2)[k]
        data = {
            Operation.KEYGEN: seeds(params, 2)[k],
            Operation.LOAD_KEY: pair.secret_key,
            Operation.ENCAP: random,
            Operation.DECAP: encap(params, pair.public_key, random).ciphertext,
        }[operation]
        cycles = rig.command(operation, data, semi_systematic=1).cycles
        rig.start(operation, data, semi_systematic=1)
        ended = rig.step(int(cycles * part))
        rig.ask(how)
        if how == "abort" and not ended:
            rig.finish(Status.ABORTED)
        assert rig.settle() == (0, 0)
        assert not any(rig.read(*rig.records))
        return rig.dump()

    for operation in (Operation.KEYGEN, Operation.LOAD_KEY, Operation.ENCAP, Operation.DECAP):
        for part, how in (
            (0.3, "abort"),
            (0.6, "reset"),
            (0.7, "abort"),
            (0.98, "abort"),
            (2, "abort"),
        ):
            dumps = [interrupted(k, operation, part, how) for k in range(2)]
            assert differences(*dumps) == [], (operation, part, how)
    rig.command(Operation.DECAP, expect=Status.NO_KEY)
    rig.command(Operation.KEYGEN, expect=Status.NOT_SEEDED)
    assert rig.keygen(params, bytes(32)) == keygen(params, bytes(32))


def an_abort_keeps_the_rules_of_the_memory_port(rig):
    params = form(rig.code, "f")
    rig.stall(0.9)
    for cycles in range(100, 1500, 107):
        rig.command(Operation.LOAD_KEY, keygen(params, bytes(32)).secret_key)
        rig.start(Operation.EXPORT_KEY if cycles % 2 else Operation.ENCAP, draws(rig.code, 1)[0])
        if not rig.step(cycles // 8):
            rig.ask("abort")
            rig.finish(Status.ABORTED)


def a_locked_key_stays_inside(rig):
    params = form(rig.code, "f")
    pair, other = (keygen(params, seed) for seed in seeds(params, 2))
    sent = encap(params, pair.public_key, draws(rig.code, 1)[0])
    load, lock = (Operation.LOAD_KEY, pair.secret_key), (Operation.LOCK, None)
    for steps in ([load, lock], [lock, load], [lock, (Operation.KEYGEN, pair.secret_key[:32])]):
        for operation, data in steps:
            rig.command(operation, data, semi_systematic=1)
        for operation in (Operation.EXPORT_KEY, Operation.LOAD_KEY, Operation.KEYGEN):
            assert not rig.command(operation, other.secret_key, expect=Status.LOCKED).written
        assert rig.decap(params, sent.ciphertext) == sent.shared_secret
        assert rig.settle() == (1, 1)
        rig.command(Operation.ZEROIZE)
        assert rig.settle() == (0, 0)
        rig.command(Operation.EXPORT_KEY, expect=Status.NO_KEY)


def misuse_is_refused(rig):
    params, code = form(rig.code), rig.code
    pair, [random] = keygen(params, bytes(32)), draws(code, 1, 2)
    rig.command(Operation.DECAP, expect=Status.NO_KEY)
    rig.command(Operation.LOAD_KEY, pair.secret_key)
    rig.public_key = pair.public_key
    for number in (0, 10, 11, 14, 15):
        assert not rig.command(number, expect=Status.BAD_OPERATION).written
    rig.command(Operation.ENCAP, random[:-1], expect=Status.RANDOM_EXHAUSTED)
    if code.mt % 8:
        padded = flip(bytes(code.syndrome_bytes), code.mt)
        assert not rig.command(Operation.DECAP, padded, expect=Status.BAD_PADDING).written
        rig.public_key = flip(pair.public_key, code.k)
        rig.command(Operation.ENCAP, random, expect=Status.BAD_PADDING)
    assert rig.export() == pair.secret_key

    for operation, name, size, fields in (
        (Operation.KEYGEN, "public_key", rig.map.public_key_bytes, {}),
        (Operation.KEYGEN, "input", 32, {}),
        (Operation.ENCAP, "public_key", rig.map.public_key_bytes, {}),
        (Operation.ENCAP, "input", 65, {"length": 65}),
        (Operation.ENCAP, "output", code.syndrome_bytes + 32, {}),
        (Operation.ENCAP, "output", code.syndrome_bytes + 64, {"confirm": 1}),
        (Operation.DECAP, "input", code.syndrome_bytes + 32, {"confirm": 1}),
        (Operation.DECAP, "output", 32, {}),
        (Operation.LOAD_KEY, "input", code.secret_key_bytes, {}),
        (Operation.EXPORT_KEY, "output", code.secret_key_bytes, {}),
        (Operation.STIR, "input", 1000, {"length": 1000}),
        (Operation.FINGERPRINT, "public_key", rig.map.public_key_bytes, {}),
        (Operation.FINGERPRINT, "output", 32, {}),
        (Operation.RANDOM, "output", 32, {}),
    ):
        last = BUFFER_BYTES - size - -size % ALIGNMENT
        bits = [*range(6), *range(BUFFER_BYTES.bit_length() - 1, 32)]
        for address in (last + ALIGNMENT, *(1 << bit for bit in bits)):
            misplaced = fields | {name: address, "supplied": 1}
            assert not rig.command(operation, expect=Status.BAD_ADDRESS, **misplaced).written
        rig.start(operation, **fields | {name: last, "supplied": 1})
        assert rig.step(10**6)
        assert rig.report().status != Status.BAD_ADDRESS.value
        rig.settle()
    for bit in range(BUFFER_BYTES.bit_length(), 16):
        for operation in (Operation.STIR, Operation.ENCAP):
            rig.command(operation, supplied=1, length=1 << bit, expect=Status.BAD_ADDRESS)


def buffers_may_lie_anywhere_and_nothing_else_is_read(rig):
    params, code, rng = form(rig.code, "pcf"), rig.code, Random(0)
    [seed], [random] = seeds(params, 1), draws(code, 1)
    pair = keygen(params, seed)
    sent = encap(params, pair.public_key, random)

    def check_reads(*buffers):
        for address in map(int, rig.ask("fetched").split()):
            assert any(0 <= address - start < size for start, size in buffers)

    for _ in range(8):
        quarters = rng.sample(range(0, BUFFER_BYTES, BUFFER_BYTES // 4), 3)
        rig.key, rig.input, rig.output = (at + rng.randrange(0, 640, ALIGNMENT) for at in quarters)
        rig.command(Operation.KEYGEN, seed, semi_systematic=1)
        check_reads((rig.input, len(seed)), rig.records)
        assert (rig.public_key, rig.export()) == pair[:2]
        check_reads()
        assert rig.encap(params, random) == sent
        check_reads((rig.input, len(random)), (rig.key, rig.map.public_key_bytes))
        for operation, data in (
            (Operation.STIR, seed),
            (Operation.LOAD_KEY, pair.secret_key),
            (Operation.DECAP, sent.ciphertext),
        ):
            rig.command(operation, data, confirm=1)
            check_reads((rig.input, len(data)))
        assert rig.read(rig.output, 32) == sent.shared_secret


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


PROMISES = [
    results_match_the_model,
    the_generator_matches_the_model,
    no_secret_shows_on_the_ports,
    each_operation_wipes_its_scratch,
    reset_and_abort_wipe_everything,
    an_abort_keeps_the_rules_of_the_memory_port,
    a_locked_key_stays_inside,
    misuse_is_refused,
    a_malformed_key_gives_a_secret_in_the_usual_time,
    buffers_may_lie_anywhere_and_nothing_else_is_read,
    close_sort_keys_are_told_apart,
]
