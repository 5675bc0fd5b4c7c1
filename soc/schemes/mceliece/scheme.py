"""Classic McEliece, as a `Scheme`."""

from dataclasses import replace

from litepqc.cores.mceliece.contract import contract_of
from litepqc.cores.mceliece.interface import KEM, MemoryMap, Operation, Status, form_flags
from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, ParameterSet
from litepqc.cores.mceliece.profiles import SMALL, Profile
from litepqc.soc.fpga.boards import Board, Size
from litepqc.soc.peripherals.forms import FormFlag
from litepqc.soc.schemes.mceliece.engine_source import engine_verilog, memory_map, scratch_bytes
from litepqc.soc.schemes.mceliece.self_test import DIGESTS
from litepqc.soc.schemes.scheme import Scheme

# The prediction reads the routed builds of every scheme, so these three import it only when called.


def _predict_size(memory: MemoryMap) -> Size:
    from litepqc.soc.schemes.mceliece.prediction.logic import predict_size

    return predict_size(memory)


def _fitting_profiles(board: Board) -> dict[str, list[Profile]]:
    from litepqc.soc.fpga.fit import profiles_that_fit

    return {name: profiles_that_fit(board, code) for name, code in CODES.items()}


def _choose_profile(
    board: Board, params: ParameterSet, profile: Profile | None, operations: tuple[Operation, ...]
) -> Profile:
    from litepqc.soc.fpga.fit import choose_profile

    return choose_profile(board, params.code, profile, operations)


def _constants(params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
    name, code = params.code_name, memory.code
    return {
        "NAME": name,
        "SET": params.name,
        "SET_FLAGS": form_flags(params),
        "CIPHERTEXT_BYTES": params.ciphertext_bytes,
        "SCRATCH_BYTES": scratch_bytes(code),
        **{f"HAS_{each.name}": int(each in memory.operations) for each in KEM},
        "PROFILE": memory.profile.name,
        "CODE_LENGTH": code.n,
        "ERRORS": code.t,
        "ROWS": code.mt,
        "ROW_BYTES": code.row_bytes,
        "ROW_STRIDE": memory.row_stride,
        "SYNDROME_BYTES": code.syndrome_bytes,
        "SECRET_KEY_BYTES": code.secret_key_bytes,
        "DRAW_BYTES": code.draw_bytes,
        "HAS_CONFIRM": int(f"{name}pc" in PARAMETER_SETS or name not in CODES),
        **({"SELF_TEST_DIGEST": DIGESTS[code]} if code in DIGESTS else {}),
        **{f"OP_{operation.name}": operation.value for operation in Operation},
        **{f"STATUS_{status.name}": status.value for status in Status},
    }


MCELIECE = Scheme(
    name="mceliece",
    title="Classic McEliece",
    region="buffers",
    set_type=ParameterSet,
    profile_type=Profile,
    memory_type=MemoryMap,
    operation_type=Operation,
    status_type=Status,
    default_operations=KEM,
    flags=(
        FormFlag("semi_systematic", "Make the key of an `f` set.", "An `f` set."),
        FormFlag("confirm", "Use the ciphertext of a `pc` set.", "A `pc` set."),
    ),
    memory_map=lambda params, profile, width, built: memory_map(params.code, profile, width, built),
    contract=contract_of,
    engine_verilog=engine_verilog,
    constants=_constants,
    sizes=lambda memory: [memory.code.m, memory.code.t, memory.code.n],
    least_profile=lambda width: replace(SMALL, strip=max(SMALL.strip, width)),
    predict_size=_predict_size,
    fitting_profiles=_fitting_profiles,
    choose_profile=_choose_profile,
)
