"""The ways into a target's SoC that pass the firmware by, and so reach the keys."""

import re
from typing import Any

from litepqc.cores.errors import BuildError

_OBEDIENT = re.compile(r"cpu_bus\d+|\w+_(block2mem|mem2block|sector2mem|mem2sector)|usb_ohci_dma")
"""LiteX's names for the CPU's masters, and for those of an SD card, a SATA disk and a USB host.
These move only what the CPU asks for. Any other master counts as a bridge."""
_DEBUG_OPTIONS = ("privileged_debug", "jtag_tap", "jtag_instruction")
"""The attributes that tell of a debug port in LiteX's larger CPUs."""


def check(soc: Any, notes: list[str], *, allowed: bool) -> None:  # noqa: ANN401
    """Refuses a SoC that has a bridge, unless the user has `allowed` that."""
    handlers = (getattr(soc, name) for name in ("bus", "dma_bus", "csr") if hasattr(soc, name))
    masters = (name for handler in handlers for name in handler.masters)
    found = [f"the bus master {name}" for name in masters if not _OBEDIENT.fullmatch(name)]
    if hasattr(soc.cpu, "debug_bus") or any(getattr(soc.cpu, o, False) for o in _DEBUG_OPTIONS):
        found.append("the CPU's debug port")
    if not found:
        return
    danger = f"can read the secret keys through {' or '.join(found)}"
    if not allowed:
        raise BuildError(
            f"others {danger}. Leave that out of the target, or give --allow-bridge (before any --)"
        )
    notes.append(f"Whoever reaches the board {danger}.")
