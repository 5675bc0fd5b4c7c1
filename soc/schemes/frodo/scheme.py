"""FrodoKEM, as a `Scheme`."""

from litepqc.cores.frodo.contract import contract_of
from litepqc.cores.frodo.interface import KEM, MemoryMap, Operation, Status, form_flags
from litepqc.cores.frodo.params import PARAMETER_SETS, SIDE, ParameterSet
from litepqc.cores.frodo.profiles import SMALL, Profile
from litepqc.soc.peripherals.forms import FormFlag
from litepqc.soc.schemes.frodo.engine_source import engine_verilog, memory_map, scratch_bytes
from litepqc.soc.schemes.frodo.fit import FIT, predict_size
from litepqc.soc.schemes.frodo.self_test import DIGESTS
from litepqc.soc.schemes.scheme import Scheme


def _constants(params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
    lattice = memory.lattice
    return {
        "NAME": params.code_name,
        "SET": params.name,
        "SET_FLAGS": form_flags(params),
        "PROFILE": memory.profile.name,
        "MASKED": int(memory.profile.masked),
        **{f"HAS_{each.name}": int(each in memory.operations) for each in KEM},
        "SCRATCH_BYTES": scratch_bytes(lattice),
        "PUBLIC_KEY_BYTES": lattice.public_key_bytes,
        "SECRET_KEY_BYTES": lattice.secret_key_bytes,
        "PACKED_BYTES": lattice.packed_bytes(lattice.n + SIDE),
        "HASH_BYTES": lattice.hash_bytes,
        **({"SELF_TEST_DIGEST": DIGESTS[lattice]} if lattice in DIGESTS else {}),
        **{f"OP_{operation.name}": operation.value for operation in Operation},
        **{f"STATUS_{status.name}": status.value for status in Status},
    }


FRODO = Scheme(
    name="frodo",
    title="FrodoKEM",
    region="frodo_buffers",
    set_type=ParameterSet,
    profile_type=Profile,
    memory_type=MemoryMap,
    operation_type=Operation,
    status_type=Status,
    default_operations=KEM,
    flags=(FormFlag("ephemeral", "Use eFrodoKEM, which has no salt.", "An eFrodoKEM set."),),
    memory_map=memory_map,
    contract=contract_of,
    engine_verilog=engine_verilog,
    constants=_constants,
    sizes=lambda memory: [memory.lattice.n, int(memory.lattice.aes)],
    least_profile=lambda _: SMALL,
    predict_size=predict_size,
    fitting_profiles=lambda board: {
        params.code_name: FIT.that_fit(board, params, KEM) for params in PARAMETER_SETS.values()
    },
    choose_profile=FIT.choose,
)
