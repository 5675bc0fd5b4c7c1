"""What differs between LiteX 2024.12 and later ones. Each difference is found by asking LiteX."""

import inspect
from typing import Any

from litex.gen.fhdl import verilog
from litex.soc.integration import export


def simulation_options() -> dict[str, Any]:
    """Options of LiteX's converter for Verilog whose combinational blocks settle in a simulator.

    LiteX 2024.12 needs a block for each signal. Later ones order each block's assignments instead.
    """
    has_option = "regular_comb" in inspect.signature(verilog.convert).parameters
    return {"regular_comb": False} if has_option else {}


def allow_commas_in_constants() -> None:
    """Makes LiteX quote a constant with a comma in csr.csv, unless it does so already.

    LiteX 2024.12 does not, and then cannot read its own file. Changing the constant would change
    soc.h or csr.json as well, so this wraps the function that writes csr.csv.
    """
    unquoted: Any = export.get_csr_csv
    if '"a,b"' in unquoted(constants={"probe": "a,b"}):
        return
    signature = inspect.signature(unquoted)

    def get_csr_csv(*arguments: object, **options: object) -> str:
        call = signature.bind(*arguments, **options)
        constants = call.arguments.get("constants", {})
        call.arguments["constants"] = {name: _field(value) for name, value in constants.items()}
        return unquoted(*call.args, **call.kwargs)

    export.get_csr_csv = get_csr_csv


def _field(value: object) -> object:
    if isinstance(value, str) and "," in value:
        return '"{}"'.format(value.replace('"', '""'))
    return value
