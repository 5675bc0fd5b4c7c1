"""ECP5 netlists, as nextpnr would get them, and Verilog that simulates them."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from litepqc.cores.build import Build
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga import bitstream, ecp5
from litepqc.soc.fpga.ecp5 import SYNTHESIS, tool_command, without_zeroed_rams
from litepqc.soc.fpga.engine_clock import OF_BOARDS
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import cached
from litepqc.soc.toolchain.firmware import without_comments

_SOC = "litepqc"
_HIERARCHY = re.compile(r"(?ms)^/\*$.*?^\*/$")  # A comment of LiteX's, in no fixed order.
_BLOCK_RAM = Path(__file__).with_name("block_ram.v")
_WIDTHS = (1, 2, 4, 9, 18, 36)
_WRITE_MODES = ("NORMAL", "WRITETHROUGH", "READBEFOREWRITE")
_MODELLED = {
    "DATA_WIDTH_A": _WIDTHS,
    "DATA_WIDTH_B": _WIDTHS,
    "WRITEMODE_A": _WRITE_MODES,
    "WRITEMODE_B": _WRITE_MODES,
    "REGMODE_A": ("NOREG",),
    "REGMODE_B": ("NOREG",),
    "CSDECODE_A": ("0b000",),
    "CSDECODE_B": ("0b000",),
    "CLKAMUX": ("CLKA",),
    "CLKBMUX": ("CLKB",),
    "RESETMODE": ("SYNC", "ASYNC"),
    "ASYNC_RESET_RELEASE": ("SYNC", "ASYNC"),
    "GSR": ("DISABLED",),
}
_LOW = ["0"]


def synthesize(memory):
    """The engine as a module of yosys's JSON format."""
    source = without_zeroed_rams(engine_verilog(memory).read_text())
    script = [
        "read_verilog -defer engine.v",
        SYNTHESIS.format(top=MCELIECE.module),
        "synth_ecp5 -run check: -json netlist.json",
    ]
    folder = _yosys(script, {"engine.v": source})
    return json.loads((folder / "netlist.json").read_text())["modules"][MCELIECE.module]


def synthesize_soc(board, params, profile):
    """The whole SoC as such a module, and the text of its constraints.

    These are the two steps of `bitstream.synthesize`, but yosys runs only for new sources.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sources = bitstream.generate(board, [Build(params, profile)], folder, OF_BOARDS.routed_at)
        files = sorted([*(folder / source for source in sources), *folder.glob("*.init")])
        texts = [_HIERARCHY.sub("", without_comments(path.read_text())) for path in files]

        def build(kept):
            ecp5.synthesize(folder, sources, _SOC)
            shutil.move(folder / f"{_SOC}.json", kept)

        kept = cached("netlist", [ecp5.version("yosys"), Path(ecp5.__file__), texts], build)
        netlist = json.loads((kept / f"{_SOC}.json").read_text())["modules"][_SOC]
        return netlist, (folder / bitstream.CONSTRAINTS).read_text()


def simulation_verilog(netlist, top=MCELIECE.module):
    """A file with a model in place of each cell. Flip-flops, carries and LUT RAMs use yosys's."""
    models = {"LUT4": _lut, "DP16KD": block_ram}
    cells = {
        name: models.get(cell["type"], dict)(cell)
        for name, cell in netlist["cells"].items()
        if cell["type"] != "$scopeinfo"
    }
    script = [
        "read_json netlist.json",
        "read_verilog -DNO_INCLUDES +/ecp5/cells_sim.v",
        f"hierarchy -top {top}",
        "proc",
        "flatten -wb",
        "opt_expr -keepdc",
        "splitnets",  # Verilator would see loops through vectors.
        "opt_clean -purge",
        f"select {top}",
        "write_verilog -selected -noattr model.v",
        "write_file -a model.v block_ram.v",
    ]
    design = json.dumps({"modules": {top: netlist | {"cells": cells}}})
    files = {"netlist.json": design, "block_ram.v": _BLOCK_RAM.read_text()}
    return _yosys(script, files) / "model.v"


def _yosys(script, files):
    """The cached folder in which `script` has run on `files`, which maps names to texts."""
    yosys = tool_command("yosys")

    def build(folder):
        for name, text in (files | {"script.ys": "\n".join(script)}).items():
            (folder / name).write_text(text)
        tools.run("yosys", [*yosys, "-q", "-l", "yosys.log", "-s", "script.ys"], folder)

    return cached("netlist", [ecp5.version("yosys"), script, files], build)


def _lut(cell):
    """A LUT4 as one shift of its table, where yosys's model takes four multiplexers."""
    pins = cell["connections"]
    return {
        "type": "$lut",
        "parameters": {"WIDTH": 4, "LUT": cell["parameters"]["INIT"]},
        "connections": {"A": [bit for pin in "ABCD" for bit in pins[pin]], "Y": pins["Z"]},
    }


def block_ram(cell):
    """A DP16KD as an instance of block_ram.v. A mode that is not modelled is a ValueError."""
    settings, pins = dict(cell["parameters"]), cell["connections"]
    # Each INITVAL has 16 words of 18 bits, each padded to 20, with the highest bit first.
    initial = "".join(settings.pop(f"INITVAL_{k:02X}").zfill(320) for k in reversed(range(64)))
    for port in "AB":
        settings[f"DATA_WIDTH_{port}"] = int(settings[f"DATA_WIDTH_{port}"], 2)
    _check_modelled(settings, pins)

    parameters = {k: v for k, v in settings.items() if k.startswith(("DATA_WIDTH", "WRITEMODE"))}
    parameters["INIT"] = "".join(re.findall("..(.{18})", initial))
    buses = {}
    for port in "AB":
        buses |= {pin + port: pins[pin + port] for pin in ("CLK", "CE", "WE", "RST")}
        for bus, width in (("AD", 14), ("DI", 18), ("DO", 18)):
            buses[bus + port] = [bit for k in range(width) for bit in pins[f"{bus}{port}{k}"]]
    return {"type": "block_ram", "parameters": parameters, "connections": buses}


def _check_modelled(settings, pins):
    unknown = {
        f"{name}={value}": value not in _MODELLED.get(name, ()) for name, value in settings.items()
    }
    resets = (pins["RSTA"], pins["RSTB"]) != (_LOW, _LOW)
    wide = 36 in (settings["DATA_WIDTH_A"], settings["DATA_WIDTH_B"])
    unknown |= {
        "chip selects": any(pins[f"CS{port}{k}"] != _LOW for port in "AB" for k in range(3)),
        "writes on a second clock": pins["WEB"] != _LOW and pins["CLKB"] != pins["CLKA"],
        "an asynchronous reset": resets and settings["RESETMODE"] == "ASYNC",
        "writes on port B beside a port of 36 bits": wide and pins["WEB"] != _LOW,
    }
    if used := [feature for feature, is_used in unknown.items() if is_used]:
        raise ValueError(f"the model of DP16KD lacks {', '.join(used)}")
