"""XMSS's cores, for `litepqc core` and `litepqc leakage`."""

from pathlib import Path
from random import Random
from typing import Any

from litepqc.cores.errors import BuildError, refusals
from litepqc.cores.sim.commands import Buffers, Commander
from litepqc.cores.sim.trial import Trial
from litepqc.cores.xmss.engine import Engine
from litepqc.cores.xmss.interface import MemoryMap, Operation, key_and_tree_bytes
from litepqc.cores.xmss.params import ParameterSet
from litepqc.cores.xmss.profiles import Profile
from litepqc.cores.xmss.scheme import SCRATCH_BYTES, check_trees_fit
from litepqc.soc.schemes.xmss import one_leaf_key
from litepqc.soc.schemes.xmss.trials import TRIALS
from litepqc.soc.sim.experiment import Experiment, FeedExperiment
from litepqc.soc.sim.lab import ENGINE, Entry, Exchanged, Lab
from litepqc.soc.toolchain.cache import Announce

CORES = {
    "sha256": Entry("a block whose state is saved, and one more"),
    "chain": Entry("all 15 steps of a chain"),
    "leaf": Entry("67 chains and their L-tree; it takes a minute", ("lanes",)),
    ENGINE: Entry("a signature, and its verification; it takes minutes", ("lanes", "port_width")),
}
_STEPS = {"load": Operation.LOAD_KEY, "sign": Operation.SIGN, "verify": Operation.VERIFY}


def _trial(name: str, params: ParameterSet, profile: Profile) -> Trial:
    return TRIALS[name](Random(0), params, profile)


def _places(params: ParameterSet) -> Buffers:
    check_trees_fit(params)
    return Buffers.of_sizes(key_and_tree_bytes(params), SCRATCH_BYTES, SCRATCH_BYTES)


def _core(name: str, params: ParameterSet, profile: Profile) -> Any:  # noqa: ANN401
    if name == ENGINE:
        return Engine(MemoryMap(params, profile, _places(params).end))
    return _trial(name, params, profile).core


def _exchange(
    params: ParameterSet, profile: Profile, vcd: Path | None, announce: Announce, _with_model: bool
) -> Exchanged:
    known = one_leaf_key.one_leaf(params)
    user = Commander(_core(ENGINE, params, profile), _places(params), stall=0)
    user.memory.write(user.places.public_key, known.public_key)

    async def script() -> None:
        for name, operation in _STEPS.items():
            announce(name)
            await user.command(operation, known.secret_key if name == "load" else one_leaf_key.SEED)

    user.run(script, vcd=vcd)
    right = user.memory.read(user.places.output, len(known.signature)) == known.signature
    cycles = {name: user.cycles[operation] for name, operation in _STEPS.items()}
    return Exchanged(cycles, 1, None if right else "the signature is wrong")


def _experiment(
    name: str, params: ParameterSet, profile: Profile, progress: Announce
) -> Experiment:
    if name == ENGINE:
        raise BuildError(f"of XMSS, only these cores have traces: {', '.join(TRIALS)}")
    trial = TRIALS[name]
    return refusals(
        profile, lambda: FeedExperiment(lambda r: trial(r, params, profile).feed, progress)
    )


LAB = Lab(
    toy="XMSS-SHA2_2_256",
    sweep=("leaf", "--with lanes=4,10"),
    models=None,
    cores=CORES,
    suited=lambda _name, _params, profile, _kept: profile,
    is_slow=lambda _name, params: params.layers > 2,
    core=_core,
    trial=_trial,
    exchange=_exchange,
    operations=(),
    experiment=_experiment,
)
