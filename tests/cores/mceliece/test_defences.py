"""Whole engines with `masked` or `redundant`. tests/trust/test_hardened.py has the long tests."""

from dataclasses import replace

import pytest

from litepqc.cores.masking.shares import joined_shares
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import MemoryMap, Operation, Status
from litepqc.cores.mceliece.sim.engine import Places
from litepqc.cores.sim.commands import Commander
from tests import toys
from tests.trust import cases

CODE = toys.CODES["m5"]


@pytest.mark.parametrize(("defence", "form"), [("masked", "pc"), ("redundant", "")])
def test_an_engine_gives_the_standards_secret(defence, form):
    params, profile = cases.form(CODE, form), replace(toys.PROFILES["wide"], **{defence: True})
    pair, places = cases.keygen(params, bytes(32)), Places.packed(CODE, profile)
    sent = cases.encap(params, pair.public_key, *cases.draws(CODE, 1))
    memory = MemoryMap(CODE, profile, places.end, (Operation.DECAP,))
    user, written = Commander(Engine(memory), places, 0.2), []

    async def script():
        await user.command(Operation.LOAD_KEY, pair.secret_key)
        if memory.is_masked:
            await user.command(Operation.DECAP, expect=Status.NOT_SEEDED)
            await user.command(Operation.STIR, bytes(32))
        await user.command(Operation.DECAP, sent.ciphertext, confirm=params.confirm)
        written.append(user.memory.read(places.output, 32 * memory.secret_shares))
        if memory.is_redundant:  # The second run then reads another ciphertext.
            await user.offer(Operation.DECAP, sent.ciphertext)
            await user.ctx.tick().repeat(user.cycles[Operation.DECAP] // 4)
            user.memory.write(places.input, cases.flip(sent.ciphertext, 0))
            user.memory.write(places.output, bytes(32))
            assert (await user.bench.get(user.ctx, user.engine.result)).status == Status.FAULT
            assert not user.ctx.get(user.engine.has_key)
            assert not any(user.memory.read(places.output, 32))

    user.run(script)
    assert joined_shares(*written, 32) == sent.shared_secret
    assert (sent.shared_secret in written[0]) != memory.is_masked
