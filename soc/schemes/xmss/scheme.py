"""XMSS, as a `Scheme`."""

import zlib

from litepqc.cores.xmss import interface
from litepqc.cores.xmss.contract import contract_of
from litepqc.cores.xmss.interface import SIGNATURES, MemoryMap, Operation, Status
from litepqc.cores.xmss.params import PARAMETER_SETS, PUBLIC_KEY_BYTES, SEED_BYTES, ParameterSet
from litepqc.cores.xmss.profiles import SMALL, Profile
from litepqc.soc.peripherals.forms import FormFlag
from litepqc.soc.schemes.scheme import Scheme
from litepqc.soc.schemes.xmss.answers import one_leaf
from litepqc.soc.schemes.xmss.engine_source import (
    SCRATCH_BYTES,
    engine_verilog,
    memory_map,
    trees_fit,
)
from litepqc.soc.schemes.xmss.fit import FIT, predict_size


def _constants(params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
    known = one_leaf(params)
    return {
        "NAME": params.name,
        "PROFILE": memory.profile.name,
        **{f"HAS_{each.name}": int(each in memory.operations) for each in SIGNATURES},
        "IDENTIFIER": params.identifier,
        "HEIGHT": params.height,
        "LAYERS": params.layers,
        "SCRATCH_BYTES": SCRATCH_BYTES,
        "SEED_BYTES": SEED_BYTES,
        "PUBLIC_KEY_BYTES": PUBLIC_KEY_BYTES,
        "SECRET_KEY_BYTES": interface.secret_key_bytes(params),
        "SIGNATURE_BYTES": params.signature_bytes,
        "INDEX_BYTES": params.index_bytes,
        "TREES_OFFSET": interface.TREES_OFFSET,
        "TREE_BYTES": params.tree_bytes if memory.signs else 0,
        "SELF_TEST_ROOTS": known.roots.hex(),
        "SELF_TEST_DIGEST": zlib.crc32(known.signature),
        **{f"OP_{operation.name}": operation.value for operation in Operation},
        **{f"STATUS_{status.name}": status.value for status in Status},
    }


XMSS = Scheme(
    name="xmss",
    title="XMSS",
    region="xmss_buffers",
    set_type=ParameterSet,
    profile_type=Profile,
    memory_type=MemoryMap,
    operation_type=Operation,
    status_type=Status,
    default_operations=SIGNATURES,
    flags=(
        FormFlag("resumed", "This part of a message is not its first."),
        FormFlag("more", "This part of a message is not its last."),
    ),
    memory_map=memory_map,
    contract=contract_of,
    engine_verilog=engine_verilog,
    constants=_constants,
    sizes=lambda memory: [memory.params.height, memory.params.layers],
    least_profile=lambda _: SMALL,
    predict_size=predict_size,
    fitting_profiles=lambda board: {
        name: FIT.that_fit(board, params, SIGNATURES)
        for name, params in PARAMETER_SETS.items()
        if trees_fit(params)
    },
    choose_profile=FIT.choose,
)
