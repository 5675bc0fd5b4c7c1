"""FrodoKEM's cores, for `litepqc core` and `litepqc leakage`."""

from dataclasses import fields
from pathlib import Path
from random import Random
from typing import Any

from litepqc.cores.frodo.engine import Engine
from litepqc.cores.frodo.interface import MemoryMap, Operation
from litepqc.cores.frodo.params import ParameterSet
from litepqc.cores.frodo.profiles import Profile
from litepqc.cores.frodo.sim.engine import EngineUser
from litepqc.cores.sim.trial import Trial
from litepqc.soc.schemes.frodo import experiments, plain_model
from litepqc.soc.schemes.frodo.trials import TRIALS
from litepqc.soc.sim.lab import ENGINE, Entry, Exchanged, Lab
from litepqc.soc.toolchain.cache import Announce

_TILE = ("multipliers", "keccak_cores")
_LARGE = 128  # From this n on, A takes minutes.

CORES = {
    "sampler": Entry("the noise of one matrix", _TILE),
    "packer": Entry("the bytes of one matrix", _TILE),
    "unpacker": Entry("the matrix of those bytes", _TILE),
    "expander": Entry("A, from SHAKE128 or AES", (*_TILE, "aes_rounds")),
    "matrix": Entry("A·S + E", (*_TILE, "masked")),
    ENGINE: Entry("a whole key exchange", tuple(each.name for each in fields(Profile))[1:]),
}
_STEPS = {
    "keygen": Operation.KEYGEN,
    "encap": Operation.ENCAP,
    "load": Operation.LOAD_KEY,
    "decap": Operation.DECAP,
}


def _trial(name: str, params: ParameterSet, profile: Profile) -> Trial:
    return TRIALS[name](Random(0), params.lattice, profile)


def _core(name: str, params: ParameterSet, profile: Profile) -> Any:  # noqa: ANN401
    if name == ENGINE:
        return Engine(MemoryMap(params.lattice, profile))
    return _trial(name, params, profile).core


def _exchange(
    params: ParameterSet, profile: Profile, vcd: Path | None, announce: Announce, with_model: bool
) -> Exchanged:
    seed, random = map(Random(0).randbytes, (params.seed_bytes, params.random_bytes))
    user, made = EngineUser(params, profile), list[bytes]()

    async def script() -> None:
        await user.command(Operation.STIR, seed)  # For any masks.
        announce("keygen")
        made.extend(keys := await user.keygen(seed))
        announce("encap")
        made.extend(sent := await user.encapsulate(keys[0], random))
        announce("load")
        await user.load(keys[1])
        announce("decap")
        made.append(await user.decapsulate(sent[0]))

    user.run(script, vcd=vcd)
    announce("checking its answers")
    cycles = {name: user.cycles[operation] for name, operation in _STEPS.items()}
    return Exchanged(cycles, 1, _fault(made, params, seed, random, with_model))


def _fault(
    made: list[bytes], params: ParameterSet, seed: bytes, random: bytes, with_model: bool
) -> str | None:
    known = plain_model.exchange(params, seed, random)
    parts = "public key", "secret key", "ciphertext", "sender's secret", "receiver's secret"
    for part, found, right in zip(parts, made, (*known, known.shared_secret), strict=True):
        if found != right:
            return f"the {part} is wrong"
    if with_model:
        from litepqc.sage_ref.frodo import kem

        sent = kem.encapsulate(params, known.public_key, random)
        received = kem.decapsulate(params, known.secret_key, known.ciphertext)
        if made != [*kem.keygen(params, seed), *sent, received]:
            return "the result is not the Sage model's"
    return None


LAB = Lab(
    toy="FrodoKEM-32-SHAKE",
    sweep=("matrix", "--profile small --with multipliers=8,16"),
    models="litepqc.sage_ref.frodo.kem",
    cores=CORES,
    suited=lambda _name, _params, profile, _kept: profile,
    is_slow=lambda name, params: (
        params.lattice.n >= _LARGE and name in ("expander", "matrix", ENGINE)
    ),
    core=_core,
    trial=_trial,
    exchange=_exchange,
    operations=experiments.OPERATIONS,
    experiment=experiments.experiment,
)
