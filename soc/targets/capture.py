"""Runs a target's own script, up to the moment at which it would build.

That replaces parts of LiteX, so it is for a process that does nothing else.
"""

import argparse
import inspect
import runpy
import shutil
import sys
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from litex.build.gowin.platform import GowinPlatform
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc import LiteXSoC

from litepqc.cores.errors import BuildError
from litepqc.soc.targets.job import DRAFTS, REGISTER_MAPS, Job
from litepqc.soc.targets.scripts import script_of
from litepqc.soc.targets.usb_serial import add_usb_serial

ETHERNET_OPTION = "--with-ethernet"
_SUBFOLDERS = ("gateware_dir", "software_dir", "include_dir", "generated_dir")


@dataclass
class Captured:
    """A `Builder` whose SoC can still be added to, and what the target gave it and its UART."""

    builder: Any = None
    arguments: dict[str, Any] = field(default_factory=dict[str, Any])
    uart: str | None = None
    baudrate: int = 0
    ethernet: dict[str, Any] | None = None
    """The arguments of its `add_ethernet`, if the job has taken the PHY for itself."""


class _Building(BaseException):  # A target's `except Exception` must not stop it.
    pass


def capture(job: Job) -> Captured:
    captured, script = Captured(), script_of(job.target)

    def build(builder: Builder, **arguments: object) -> None:
        captured.builder, captured.arguments = builder, arguments
        raise _Building

    _redirect_builder(job)
    _watch_uart(captured)
    _leave_out_the_time()
    _choose_gowin_tools(job.options)
    sys.argv = [str(script), "--build", *job.options]
    if job.ip:
        _take_phy(captured)
        if ETHERNET_OPTION in script.read_text(errors="replace"):
            sys.argv.append(ETHERNET_OPTION)
    if job.target.endswith(".py"):
        sys.path.insert(0, str(script.parent))  # As Python does for a script.
    try:
        with patch.object(Builder, "build", build):
            runpy.run_path(str(script), run_name="__main__")
    except _Building:
        return captured
    raise BuildError("it ended without calling Builder.build(), though it was given --build")


def _call(function: Any, *arguments: object, **options: object) -> inspect.BoundArguments:  # noqa: ANN401
    call = inspect.signature(function).bind(*arguments, **options)
    call.apply_defaults()
    return call


def _redirect_builder(job: Job) -> None:
    original = Builder.__init__
    places = {"output_dir": str(job.folder), "compile_software": True}
    places |= dict.fromkeys(_SUBFOLDERS)
    places |= {name: str(job.folder / DRAFTS / file) for name, file in REGISTER_MAPS.items()}

    def create(*arguments: object, **options: object) -> None:
        call = _call(original, *arguments, **options)
        call.arguments.update(places)
        original(*call.args, **call.kwargs)

    Builder.__init__ = create


def _watch_uart(captured: Captured) -> None:
    original = LiteXSoC.add_uart
    lacks_usb = "valentyusb" in inspect.getsource(original) and not find_spec("valentyusb")

    def add_uart(*arguments: object, **options: object) -> None:
        call = _call(original, *arguments, **options)
        soc, name, kind = (call.arguments[each] for each in ("self", "name", "uart_name"))
        if name == "uart":
            captured.uart, captured.baudrate = kind, int(call.arguments["baudrate"])
        if kind == "usb_acm" and lacks_usb:
            add_usb_serial(soc, name, call.arguments["fifo_depth"])
        else:
            original(*call.args, **call.kwargs)

    LiteXSoC.add_uart = add_uart


def _take_phy(captured: Captured) -> None:
    """The script makes the PHY, with its pins and delays, but gets no MAC of LiteX's for it."""
    original = LiteXSoC.add_ethernet

    def add_ethernet(*arguments: object, **options: object) -> None:
        captured.ethernet = dict(_call(original, *arguments, **options).arguments)

    LiteXSoC.add_ethernet = add_ethernet


def _leave_out_the_time() -> None:
    """In the identifier and the BIOS, it would make each build another design than the last."""
    original = LiteXSoC.add_identifier

    def add_identifier(*arguments: object, **options: object) -> None:
        call = _call(original, *arguments, **options)
        call.arguments["with_build_time"] = False
        original(*call.args, **call.kwargs)

    LiteXSoC.add_identifier = add_identifier


def _choose_gowin_tools(options: tuple[str, ...]) -> None:
    """Has a Gowin use the open tools by default, though some targets always name Gowin's own."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--toolchain", default="gowin" if shutil.which("gw_sh") else None)
    chosen, original = parser.parse_known_args(options)[0].toolchain, GowinPlatform.__init__

    def create(platform: GowinPlatform, device: str, *arguments: object, **settings: Any) -> None:  # noqa: ANN401
        usual = "apicula" if device.startswith(("GW1N", "GW2A")) else "gowin"
        original(platform, device, *arguments, **settings | {"toolchain": chosen or usual})

    GowinPlatform.__init__ = create
