"""The constants that an engine adds to its SoC, without the prefix of its scheme's name.

They are all that a driver in C, the firmware's table and a host behind a bridge know of the build.
"""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from litepqc.cores.build import Build
from litepqc.cores.scheme import FORM_OFFSET, AnyMemory, AnyScheme, Kem, Signer
from litepqc.soc.parts import find_part

Constants = dict[str, int | str]


def constants_of(build: Build, memory: AnyMemory) -> Constants:
    scheme, params = build.scheme, build.params
    self_test = find_part(scheme, "self_test")
    return {
        "NAME": params.code_name,
        "SET": params.name,
        "SET_FLAGS": scheme.form_of(params) << FORM_OFFSET,
        "PROFILE": memory.profile.name,
        **{f"HAS_{op.name}": int(op in memory.operations) for op in scheme.default_operations},
        "PUBLIC_KEY_BYTES": params.public_key_bytes,
        "SECRET_KEY_BYTES": scheme.output_bytes(params)["EXPORT_KEY"],
        **{name.upper(): size for name, size in asdict(scheme.buffers(memory)).items()},
        **_of_each_form(build),
        **_of_its_kind(scheme, params, memory),
        **scheme.constants(params, memory),
        **(self_test.constants(params) if self_test else {}),
        **{f"OP_{operation.name}": operation.value for operation in scheme.operation_type},
        **{f"STATUS_{status.name}": status.value for status in scheme.status_type},
    }


def _of_each_form(build: Build) -> Constants:
    scheme, forms = build.scheme, build.scheme.forms_of(build.params)
    outputs = [scheme.output_bytes(form) for form in forms]
    return {
        "FORM_NAMES": _listed(form.name for form in forms),
        "FORM_SEED_BYTES": _listed(form.seed_bytes for form in forms),
        **{f"FORM_OUTPUT_{name}": _listed(each[name] for each in outputs) for name in outputs[0]},
    }


def _of_its_kind(scheme: AnyScheme, params: Any, memory: AnyMemory) -> Constants:  # noqa: ANN401
    if isinstance(scheme, Kem):
        return {
            "MASKED": int(scheme.is_masked(memory)),
            "FORM_RANDOM_BYTES": _listed(map(scheme.random_bytes, scheme.forms_of(params))),
        }
    assert isinstance(scheme, Signer)
    return {
        "SIGNATURE_BYTES": params.signature_bytes,
        **({"RANDOM_BYTES": size} if (size := scheme.random_bytes(params)) else {}),
        "INDICES": str(scheme.indices(params) or 0),  # LiteX's numbers must fit an int.
    }


def _listed(values: Iterable[object]) -> str:
    """A word for each form, in the order of their numbers."""
    return " ".join(map(str, values))
