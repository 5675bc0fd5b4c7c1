"""What every scheme's engine promises, as checks on a rig that a `Subject` has just started.

They run as tests, on designs that are broken on purpose, on mutants, and for coverage.
"""

from hashlib import shake_256
from random import Random

from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.scheme import Kem
from litepqc.sage_ref.generator import Generator
from tests.rigs.rig import differences


def stir(rig, k=0):
    """Seeds the random generator, without which a masked engine cannot work."""
    rig.command("STIR", bytes([k] * 32))


def make_key(rig, params, seed=None):
    """Has the engine make one, and returns the fields of a `Key`."""
    rig.write(rig.key, bytes(rig.public_bytes))
    rig.do("KEYGEN", params, seed)
    state = rig.read(rig.key + rig.key_bytes, rig.layout.state_bytes)
    return rig.public_key, rig.do("EXPORT_KEY", params), state


def load(rig, key):
    rig.public_key = key.public_key
    rig.write(rig.key + rig.key_bytes, key.state)
    rig.command("LOAD_KEY", key.secret_key)


def check(rig, params, use):
    if use.operation == "VERIFY":
        rig.write(rig.output, use.output)
        rig.do(use.operation, params, use.data)
    else:
        assert rig.do(use.operation, params, use.data).startswith(use.output)


def results_match_the_model(rig):
    subject = rig.subject
    for params in rig.forms:
        rig.stall(0.4 if params is rig.forms[-1] else 0)
        for k in range(subject.secrets):
            key = subject.key(params, k)
            assert make_key(rig, params, subject.seed(params, k)) == key
            if isinstance(rig.scheme, Kem):
                assert rig.do("FINGERPRINT", params) == shake_256(key.public_key).digest(32)
            if k % 2:
                rig.command("ZEROIZE")
                load(rig, key)
                assert rig.do("EXPORT_KEY", params) == key.secret_key
            stir(rig)
            for use in (*subject.uses(params, key, k), *subject.other_uses(params, key, k)):
                check(rig, params, use)


def the_generator_matches_the_model(rig):
    subject, is_kem, noise = rig.subject, isinstance(rig.scheme, Kem), Random(0).randbytes(319)

    def check_refusals():
        for operation in ("KEYGEN", "RANDOM", *["ENCAP"] * is_kem):
            assert not rig.command(operation, expect="NOT_SEEDED").written

    def check_draws():
        assert rig.do("RANDOM", params) == model.draw(32)
        if is_kem:
            sent = subject.encap(params, rig.public_key, model.draw(999))
            assert rig.do("ENCAP", params) == b"".join(sent)

    rig.stall(0.3)
    rig.ask("noise", 0, noise.hex())
    rig.command("STIR", noise[:31])
    rig.command("HARVEST", length=159)
    check_refusals()
    rig.command("HARVEST", length=160)
    rig.ask("noise", 1)
    rig.command("HARVEST", length=160, expect="NOISE_FAILED")
    model = Generator()
    for data in (noise[:31], noise[:159], noise[159:]):
        model.mix(data)
    for params in rig.forms:
        assert make_key(rig, params) == subject.keygen(params, model.draw(params.seed_bytes))
        check_draws()

    rig.command("ZEROIZE")
    check_refusals()
    model = Generator()
    for data in (noise[:32], Random(1).randbytes(1500)):
        rig.command("STIR", data)
        model.mix(data)
        check_draws()


def _steps(rig, params, k):
    """Runs each operation on the k-th set of secrets, and yields its name after it."""
    subject = rig.subject
    rig.do("KEYGEN", params, subject.seed(params, k))
    yield "KEYGEN"
    rig.do("EXPORT_KEY", params)
    yield "EXPORT_KEY"
    stir(rig, k)
    yield "STIR"
    for number, suffix in ((k, ""), (subject.secrets, ", same key")):
        load(rig, key := subject.key(params, number))
        yield f"LOAD_KEY{suffix}"
        for use in subject.uses(params, key, k):
            rig.do(use.operation, params, use.data)
            yield f"{use.operation}{suffix}"
        rig.command("ZEROIZE")
        yield "ZEROIZE"
        stir(rig)
    rig.command("ZEROIZE")


def no_secret_shows_on_the_ports(rig):
    for params in rig.forms:
        numbers = range(rig.subject.secrets)
        runs = [[(name, rig.last) for name in _steps(rig, params, k)] for k in numbers]
        assert runs == [runs[0]] * len(runs)


def each_operation_wipes_its_scratch(rig):
    subject = rig.subject
    for params in rig.forms:
        numbers = sorted({0, 1, subject.secrets - 1})
        first, *others = [[(name, rig.dump()) for name in _steps(rig, params, k)] for k in numbers]
        for other in others:
            for (name, dump), (_, other_dump) in zip(first, other, strict=True):
                kept = subject.public_rams, "same key" not in name and subject.key_rams
                assert differences(dump, other_dump, *kept * (name != "ZEROIZE")) == [], name


def reset_and_abort_wipe_everything(rig):
    subject, params = rig.subject, rig.forms[-1]

    def inputs(k):
        key = subject.key(params, k)
        uses = {use.operation: use.data for use in subject.uses(params, key, k)}
        return {"KEYGEN": subject.seed(params, k), "LOAD_KEY": key.secret_key, **uses}

    def start(k, operation):
        stir(rig, k)
        load(rig, subject.key(params, k))
        rig.start(operation, inputs(k)[operation], **rig.flags(params))

    def interrupted(k, operation, cycles, how):
        start(k, operation)
        ended = rig.step(cycles)
        rig.ask(how)
        if how == "abort" and not ended:
            rig.finish("ABORTED")
        assert rig.settle() == (0, 0)
        assert not any(rig.read(*rig.records))
        return rig.dump()

    for operation in inputs(0):
        start(0, operation)
        cycles = rig.finish().cycles
        for number, part in enumerate(subject.moments):
            how = "reset" if number % 3 == 2 else "abort"
            dumps = [interrupted(k, operation, int(cycles * part), how) for k in range(2)]
            assert differences(*dumps) == [], (operation, part, how)
    rig.command(operation, expect="NO_KEY")
    rig.command("KEYGEN", expect="NOT_SEEDED")
    assert make_key(rig, params, subject.seed(params, 0)) == subject.key(params, 0)


def an_abort_keeps_the_rules_of_the_memory_port(rig):
    key = rig.subject.key(rig.forms[-1], 0)
    use, *_ = rig.subject.uses(rig.forms[-1], key, 0)
    rig.stall(0.9)
    for cycles in range(12, 400, 13):
        load(rig, key)
        rig.start("EXPORT_KEY" if cycles % 2 else use.operation, use.data)
        if not rig.step(cycles):
            rig.ask("abort")
            assert rig.step(rig.patience)
            had_ended = rig.report().cycles <= cycles  # Only its result was still to be taken.
            rig.finish("OK" if had_ended else "ABORTED")


def a_locked_key_stays_inside(rig):
    subject, params = rig.subject, rig.forms[-1]
    key, other = subject.key(params, 0), subject.key(params, 1)
    lock, make = (lambda: rig.command("LOCK")), subject.seed(params, 0)
    for steps in (
        (lambda: load(rig, key), lock),
        (lock, lambda: load(rig, key)),
        (lock, lambda: rig.do("KEYGEN", params, make)),
    ):
        for step in steps:
            step()
        for operation in ("EXPORT_KEY", "LOAD_KEY", "KEYGEN"):
            assert not rig.command(operation, other.secret_key, expect="LOCKED").written
        stir(rig)
        check(rig, params, subject.uses(params, key, 0)[-1])
        assert rig.settle() == (1, 1)
        rig.command("ZEROIZE")
        assert rig.settle() == (0, 0)
        rig.command("EXPORT_KEY", expect="NO_KEY")


def _buffers(rig, params):
    """By the description, the size of each buffer of each operation that the engine has."""
    scheme, outputs = rig.scheme, rig.scheme.output_bytes(params)
    sizes = {(name, "output"): size for name, size in outputs.items() if name in _built(rig)} | {
        ("KEYGEN", "public_key"): rig.public_bytes,
        ("KEYGEN", "input"): params.seed_bytes,
        ("LOAD_KEY", "input"): outputs["EXPORT_KEY"],
        ("STIR", "input"): 1000,
    }
    if isinstance(scheme, Kem):
        return sizes | {
            ("ENCAP", "public_key"): rig.key_bytes,
            ("ENCAP", "input"): scheme.random_bytes(params),
            ("DECAP", "input"): params.ciphertext_bytes,
            ("FINGERPRINT", "public_key"): rig.key_bytes,
        }
    if rig.layout.state_bytes:
        sizes["SIGN", "public_key"] = rig.public_bytes
    return sizes | {
        ("SIGN", "input"): 65,
        ("VERIFY", "public_key"): rig.key_bytes,
        ("VERIFY", "input"): 65,
        ("VERIFY", "output"): scheme.signature_offset(params) + params.signature_bytes,
    }


def _built(rig):
    """The numbers of the operations that the engine has, by their names."""
    left_out = set(rig.scheme.optional_operations) - {each.name for each in rig.map.operations}
    return {each.name: each.value for each in rig.contract.operation if each.name not in left_out}


def misuse_is_refused(rig):
    params, end = rig.forms[-1], rig.map.window.buffer_bytes
    key = rig.subject.key(params, 0)
    use = rig.subject.uses(params, key, 0)[-1]
    for operation in (use.operation, "EXPORT_KEY"):
        assert not rig.command(operation, expect="NO_KEY").written
    load(rig, key)
    if isinstance(rig.scheme, Kem) and rig.scheme.is_masked(rig.map):
        assert not rig.command(use.operation, use.data, expect="NOT_SEEDED").written
    for number in sorted(set(range(16)) - set(_built(rig).values())):
        assert not rig.command(number, expect="BAD_OPERATION").written
    assert rig.do("EXPORT_KEY", params) == key.secret_key

    high_bits = range(end.bit_length() - 1, 32)
    for params in rig.forms:
        for (operation, name), size in _buffers(rig, params).items():
            last = end - size - -size % ALIGNMENT
            fields = rig.flags(params) | {"supplied": 1, "length": size * (name == "input")}
            for address in (last + ALIGNMENT, *(1 << bit for bit in (*range(6), *high_bits))):
                misplaced = fields | {name: address}
                assert not rig.command(operation, expect="BAD_ADDRESS", **misplaced).written
            rig.start(operation, **fields | {name: last})
            assert rig.step(10 * rig.patience)
            assert rig.report().status != rig.contract.status.BAD_ADDRESS.value
            rig.settle()
    for bit in range(high_bits.start, 16):
        rig.command("STIR", length=1 << bit, expect="BAD_ADDRESS")


def buffers_may_lie_anywhere_and_nothing_else_is_read(rig):
    subject, quarter, rng = rig.subject, rig.map.window.buffer_bytes // 4, Random(0)
    reads_back = getattr(rig.map, "is_redundant", False)

    def check_reads(*buffers):
        for address in map(int, rig.ask("fetched").split()):
            assert any(0 <= address - start < size for start, size in buffers)

    for k in range(subject.secrets):
        params = rig.forms[~k % len(rig.forms)]
        sizes, seed, key = _buffers(rig, params), subject.seed(params, k), subject.key(params, k)
        del sizes["STIR", "input"]
        offsets = range(0, quarter - max(sizes.values()) + 1, ALIGNMENT)
        places = (quarter * number + rng.choice(offsets) for number in rng.sample(range(4), 3))
        rig.key, rig.input, rig.output = places

        rig.do("KEYGEN", params, seed)
        check_reads((rig.input, len(seed)), rig.records)
        assert (rig.public_key, rig.do("EXPORT_KEY", params)) == key[:2]
        check_reads()
        for operation, data in (("STIR", seed), ("LOAD_KEY", key.secret_key)):
            rig.do(operation, params, data)
            check_reads((rig.input, len(data)))
        for use in (*subject.uses(params, key, k), *subject.other_uses(params, key, k)[:1]):
            check(rig, params, use)
            check_reads(
                (rig.input, len(use.data)),
                (rig.key, sizes.get((use.operation, "public_key"), 0)),
                (rig.output, len(use.output) * (use.operation == "VERIFY")),
                (rig.output, ALIGNMENT * (use.operation == "DECAP" and reads_back)),
            )


SHARED = {
    results_match_the_model: "a wrong result",
    the_generator_matches_the_model: "a generator that repeats itself",
    no_secret_shows_on_the_ports: "a wait that depends on a secret",
    each_operation_wipes_its_scratch: "a word of scratch that stays",
    reset_and_abort_wipe_everything: "a key that stays",
    an_abort_keeps_the_rules_of_the_memory_port: "a withdrawn request",
    a_locked_key_stays_inside: "an export that ignores the lock",
    misuse_is_refused: "buffers that may overrun",
    buffers_may_lie_anywhere_and_nothing_else_is_read: "a read too many",
}
"""Each with a defect that breaks it. A scheme must bring the two that `defects.SHELL` lacks."""
