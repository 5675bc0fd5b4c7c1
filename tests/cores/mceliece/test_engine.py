# amaranth: UnusedElaboratable=no
import random
from dataclasses import replace
from itertools import count

import pytest

from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import MemoryMap, Operation, Status
from litepqc.cores.mceliece.params import ParameterSet
from litepqc.sage_ref.generator import Generator
from litepqc.sage_ref.mceliece import kem
from tests.cores.mceliece.engine_user import BUFFER_BYTES, OUTPUT, PUBLIC_KEY, User
from tests.toys import CODES, PROFILES

WIDE, SERIAL = PROFILES["wide"], PROFILES["narrow"]
NARROW = replace(SERIAL, serial_keccak=False)  # The serial Keccak is slow to simulate.


def form(code, suffix=""):
    return ParameterSet(code + suffix, CODES[code], suffix.endswith("f"), suffix.startswith("pc"))


def samples(size):
    return (random.Random(k).randbytes(size) for k in count())


def seed_for(params, attempts=1):
    return next(seed for seed in samples(32) if kem.keygen(params, seed).attempts == attempts)


def draws_for(params, public_key, attempts=1):
    """Exactly enough random bytes for an encapsulation that needs this many draws."""
    size = params.code.draw_bytes
    draws = (d for d in samples(99 * size) if kem.encap(params, public_key, d).attempts == attempts)
    return next(draws)[: attempts * size]


def flip(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


@pytest.mark.parametrize(
    ("params", "profile", "attempts"),
    [
        (form("m6"), WIDE, 3),
        (form("m5", "f"), SERIAL, 1),
        (form("m7", "pcf"), NARROW, 1),
        (form("m5", "pc"), WIDE, 2),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_a_generated_key_encapsulates_and_decapsulates(params, profile, attempts):
    seed = seed_for(params, attempts)
    pair = kem.keygen(params, seed)
    draws = draws_for(params, pair.public_key, attempts)
    sent = kem.encap(params, pair.public_key, draws)
    user = User(params.code, profile)

    async def script():
        assert await user.keygen(params, seed) == pair
        assert await user.encap(params, draws + bytes(99)) == sent
        assert await user.decap(params, sent.ciphertext) == sent.shared_secret

    user.run(script)


def test_each_key_and_each_form_replaces_the_last():
    plain, pcf = form("m6"), form("m6", "pcf")
    loaded, seed = kem.keygen(pcf, bytes(32)), seed_for(plain)
    generated = kem.keygen(plain, seed)
    user = User(plain.code, NARROW)

    async def exchange(params, pair):
        user.public_key = pair.public_key
        draws = draws_for(params, pair.public_key)
        sent = kem.encap(params, pair.public_key, draws)
        assert await user.decap(params, sent.ciphertext) == sent.shared_secret
        assert await user.encap(params, draws) == sent

    async def script():
        await user.command(Operation.LOAD_KEY, loaded.secret_key)
        await exchange(pcf, loaded)
        assert await user.keygen(plain, seed) == generated
        await exchange(plain, generated)
        await user.command(Operation.LOAD_KEY, loaded.secret_key)
        await exchange(plain, loaded)
        assert await user.export() == loaded.secret_key

    user.run(script)


@pytest.mark.parametrize(("suffix", "profile"), [("", WIDE), ("pc", NARROW)], ids=["plain", "pc"])
def test_rejection_shows_in_nothing_but_the_secret(suffix, profile):
    params = form("m6", suffix)
    pair = kem.keygen(params, bytes(32))
    valid = kem.encap(params, pair.public_key, draws_for(params, pair.public_key)).ciphertext
    damaged = [flip(valid, 0), flip(valid, 8 * len(valid) - 1), bytes(len(valid))]
    user = User(params.code, profile, stall=0)
    observed = []

    async def script():
        await user.command(Operation.LOAD_KEY, pair.secret_key)
        for ciphertext in (valid, *damaged, valid):
            assert await user.decap(params, ciphertext) == kem.decap(
                params, pair.secret_key, ciphertext
            )
            observed.append(user.visible)

    user.run(script)
    assert observed == [observed[0]] * 5


def test_no_operation_shows_its_secrets_in_its_traffic():
    params = form("m5", "f")
    user = User(params.code, NARROW, stall=0)
    seeds = (seed for seed in samples(32) if kem.keygen(params, seed).attempts == 1)
    draws = (d for d in samples(999) if kem.encap(params, user.public_key, d).attempts == 1)

    async def observe():
        seed, observed = next(seeds), []
        for operation, data in [
            (Operation.KEYGEN, lambda: seed),
            (Operation.ENCAP, lambda: next(draws)),
            (Operation.LOAD_KEY, lambda: kem.keygen(params, seed).secret_key),
        ]:
            await user.command(operation, data(), semi_systematic=1)
            observed.append(user.visible)
        return observed

    async def script():
        assert await observe() == await observe()

    user.run(script)


def test_bad_padding_and_too_few_random_bytes_give_no_secret():
    params = form("m7")
    code, pair = params.code, kem.keygen(params, bytes(32))
    draws = draws_for(params, pair.public_key, attempts=2)
    sent = kem.encap(params, pair.public_key, draws)
    user = User(code, WIDE)

    async def script():
        user.public_key = flip(pair.public_key, code.k)
        await user.command(Operation.ENCAP, draws, expect=Status.BAD_PADDING)
        assert not any(user.read(OUTPUT, 8)[code.syndrome_bytes :])
        assert sum(write for _, write, _ in user.requests) == 2

        user.public_key = pair.public_key
        for size, attempts in [(0, 0), (code.draw_bytes - 1, 0), (len(draws) - 1, 1)]:
            result = await user.command(
                Operation.ENCAP, draws, length=size, expect=Status.RANDOM_EXHAUSTED
            )
            assert result.attempts == attempts
            assert user.writes_only()
        assert await user.encap(params, draws) == sent

        await user.command(Operation.LOAD_KEY, pair.secret_key)
        padded = flip(sent.ciphertext, code.mt)
        await user.command(Operation.DECAP, padded, expect=Status.BAD_PADDING)
        assert user.writes_only()
        assert await user.decap(params, sent.ciphertext) == sent.shared_secret

    user.run(script)


def test_a_late_word_after_the_last_row_does_not_spoil_the_next_command():
    """On a 16-bit port, an unused word may follow each row. No step waits for the last one."""
    params = form("m7")
    code, pair = params.code, kem.keygen(params, bytes(32))
    draws = bytes(2) + next(samples(500))  # The first word is a position, so its loss would show.
    user = User(code, NARROW, stall=0)
    unused_word = (PUBLIC_KEY + user.map.public_key_bytes) // user.map.word_bytes - 1

    async def refresh(ctx):
        while not any(address == unused_word - 1 for *_, address in user.memory.requests[-1:]):
            await ctx.tick()
        user.bench.stall = 1
        await ctx.tick().repeat(100)
        user.bench.stall = 0

    async def script():
        user.public_key = flip(pair.public_key, code.k)
        await user.command(Operation.ENCAP, draws, expect=Status.BAD_PADDING)
        user.public_key = pair.public_key
        assert await user.encap(params, draws) == kem.encap(params, pair.public_key, draws)

    user.bench.add(refresh, background=True)
    user.run(script)


def test_refused_commands_touch_nothing_and_keep_the_key():
    params = form("m6")
    pair = kem.keygen(params, bytes(32))
    user = User(params.code, NARROW)
    last = BUFFER_BYTES - ALIGNMENT
    bad_buffers = [
        *((Operation.KEYGEN, {"public_key": a}) for a in (4, last, 2**31, 2**32 - ALIGNMENT)),
        (Operation.KEYGEN, {"input": BUFFER_BYTES, "supplied": 1}),
        (Operation.ENCAP, {"public_key": last}),
        (Operation.ENCAP, {"input": last, "length": ALIGNMENT + 1, "supplied": 1}),
        (Operation.ENCAP, {"output": last, "confirm": 1}),
        (Operation.DECAP, {"input": 32}),
        (Operation.DECAP, {"output": BUFFER_BYTES}),
        (Operation.LOAD_KEY, {"input": last}),
        (Operation.EXPORT_KEY, {"output": last}),
        (Operation.STIR, {"input": 0, "length": 2**16 - 1}),
    ]

    async def refused(status, operation, **fields):
        await user.command(operation, expect=status, **fields)
        assert not user.requests

    async def script():
        await refused(Status.NO_KEY, Operation.DECAP)
        await refused(Status.NO_KEY, Operation.EXPORT_KEY)
        await user.command(Operation.LOAD_KEY, pair.secret_key, public_key=1, output=1)
        for number in (0, 10, 15):
            await refused(Status.BAD_OPERATION, number)
        for operation, fields in bad_buffers:
            await refused(Status.BAD_ADDRESS, operation, **fields)
        await refused(Status.NOT_SEEDED, Operation.KEYGEN, input=1)
        await refused(Status.NOT_SEEDED, Operation.ENCAP, input=1, output=last)
        await user.command(Operation.STIR, input=last, length=ALIGNMENT)
        assert await user.export() == pair.secret_key

    user.run(script)


def test_the_generator_follows_its_model():
    params, model = form("m5", "f"), Generator()
    user = User(params.code, WIDE)
    noise = next(samples(159 + 160))
    user.bench.send(user.engine.noise, noise)

    async def stir(data):
        await user.command(Operation.STIR, data)
        model.mix(data)

    async def harvest(data):
        await user.command(Operation.HARVEST, length=len(data))
        model.mix(data)

    async def script():
        await stir(b"")
        await stir(noise[:31])
        await harvest(noise[:159])
        await user.command(Operation.KEYGEN, expect=Status.NOT_SEEDED)
        await user.command(Operation.RANDOM, expect=Status.NOT_SEEDED)
        await harvest(noise[159:])
        assert await user.random() == model.draw(32)
        assert await user.keygen(params) == kem.keygen(params, model.draw(32))
        for _ in range(2):
            assert await user.encap(params) == kem.encap(params, user.public_key, model.draw(999))

    user.run(script)


def test_failed_noise_neither_hangs_nor_seeds():
    params, model = form("m5"), Generator()
    user = User(params.code, WIDE)
    user.public_key = kem.keygen(params, bytes(32)).public_key
    engine, bench = user.engine, user.bench

    async def source(ctx):
        """Falls silent with one short alarm, and later gives bytes with its alarm on."""
        for byte in range(10):
            await bench.put(ctx, engine.noise, byte)
        ctx.set(engine.noise_failed, 1)
        await ctx.tick()
        ctx.set(engine.noise_failed, 0)
        await ctx.tick().until(engine.result.valid)
        ctx.set(engine.noise_failed, 1)
        ctx.set(engine.noise.valid, 1)

    async def script():
        for _ in range(2):
            await user.command(Operation.HARVEST, length=160, expect=Status.NOISE_FAILED)
        await user.command(Operation.ENCAP, expect=Status.NOT_SEEDED)
        await user.command(Operation.STIR, bytes(32))
        model.mix(bytes(32))
        assert await user.encap(params) == kem.encap(params, user.public_key, model.draw(999))

    bench.add(source, background=True)
    user.run(script)


def test_reset_wipes_the_records_before_the_first_command():
    user = User(CODES["m7"], NARROW)

    async def script():
        assert user.ctx.get(user.engine.busy)
        await user.ctx.tick().until(user.engine.command.ready | ~user.engine.busy)
        assert not any(user.read(BUFFER_BYTES, user.map.record_bytes))

    user.run(script)


@pytest.mark.parametrize(
    ("buffer_bytes", "port_width", "cause"),
    [(0, 32, "buffer_bytes"), (100, 32, "buffer_bytes"), (4096, 1024, "port_width")],
)
def test_a_memory_that_breaks_the_alignment_is_refused(buffer_bytes, port_width, cause):
    with pytest.raises(ValueError, match=cause):
        Engine(MemoryMap(CODES["m5"], replace(WIDE, port_width=port_width), buffer_bytes))
