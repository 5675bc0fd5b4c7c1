"""McEliece's cores, for `litepqc core` and `litepqc leakage`."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.cores.mceliece.params import SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.soc.schemes.mceliece import exchange_check, experiments
from litepqc.soc.schemes.mceliece.catalogue import CORES, trial_of
from litepqc.soc.schemes.mceliece.samples import Message
from litepqc.soc.sim.lab import ENGINE, Exchanged, Lab
from litepqc.soc.toolchain.cache import Announce

_ANY_SIZE = ("multiplier", "inverter", "shake256", "health_tests", "fixed_weight")
_LARGE_MATRIX = 50_000  # Bits. From here on, the slowest cores take over a minute.
_LARGE_FIELD = 2**11


def _suited(name: str, params: ParameterSet, profile: Profile, kept: Collection[str]) -> Profile:
    if name in CORES and "strip" in CORES[name].settings:
        within = (key for key in ("port_width", "column_lanes") if key not in kept)
        profile = replace(profile, **{k: min(getattr(profile, k), profile.strip) for k in within})
    return profile.suited_to(params.code)


def _is_slow(name: str, params: ParameterSet) -> bool:
    code = params.code
    return name not in _ANY_SIZE and (code.mt * code.n > _LARGE_MATRIX or code.q >= _LARGE_FIELD)


def _core(name: str, params: ParameterSet, profile: Profile) -> Any:  # noqa: ANN401
    if name == ENGINE:
        usual = memory_map(params.code, profile, None)
        return Engine(MemoryMap(params.code, profile, usual.buffer_bytes))
    return trial_of(name, params, profile, Random(0), easy=False).core


def _exchange(
    params: ParameterSet, profile: Profile, vcd: Path | None, announce: Announce, with_model: bool
) -> Exchanged:
    seed, sent = Random(0).randbytes(SEED_BYTES), Message.made_up(params)
    made = sim.exchange(params, profile, seed, sent.draw, vcd=vcd, announce=announce)
    announce("checking its answers")
    fault = exchange_check.fault(made, seed, sent, with_model=with_model)
    return Exchanged(made.cycles, made.attempts, fault)


LAB = Lab(
    toy="m=6,t=4,n=56",
    sweep=("fft", "--with fft_lanes=1,2"),
    models="litepqc.sage_ref.mceliece.blocks",
    cores=CORES,
    suited=_suited,
    is_slow=_is_slow,
    core=_core,
    trial=lambda name, params, profile: trial_of(name, params, profile, Random(0)),
    exchange=_exchange,
    operations=experiments.OPERATIONS,
    experiment=experiments.experiment,
)
