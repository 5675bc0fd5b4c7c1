"""Marks for Verilator what stores or moves a bit in the Verilog that Amaranth writes."""

import re

_MARK = " /*verilator public_flat_rd*/"
_NAME = r"\\\S+ |\w+"
_MODULE = re.compile(rf"(?ms)^module ({_NAME}).*?^endmodule")
_REGISTER = re.compile(rf"(?m)^  reg (?:\[\d+:0\] )?({_NAME})(?= = |;)")
_RAM = re.compile(rf"(?m)^  reg (?:\[(\d+):0\] )?({_NAME}) \[(\d+):0\];")
_CLOCKED = re.compile(rf"(?m)^ +(?:if \(.*\) |else )?({_NAME}) ?(?:\[[\d:]+\] )?<= ")


def with_probes(verilog: str, within: str) -> str:
    """Marks each register of the modules whose names begin with `within`, and each RAM's ports.

    The word that a clocked port has read is one of those registers. The words inside a RAM are not
    marked, since only its ports drive long wires.
    """

    def marked(module: re.Match[str]) -> str:
        if not module[1].removeprefix("\\").startswith(within):
            return module[0]
        text, clocked = module[0], set(_CLOCKED.findall(module[0]))
        probes = [
            f"  wire [{bits - 1}:0] probe{k}{_MARK} = {value};\n"
            for k, (value, bits) in enumerate(_ports(text).items())
        ]
        text = _REGISTER.sub(lambda reg: reg[0] + _MARK if reg[1] in clocked else reg[0], text)
        return f"{text.removesuffix('endmodule')}{''.join(probes)}endmodule"

    return _MODULE.sub(marked, verilog)


def for_yosys(probed: str) -> str:
    """Each mark becomes the attribute `probe`."""
    return re.sub(rf"(?m)^(.*){re.escape(_MARK)}", r"(* keep, probe *)\1", probed)


def _ports(module: str) -> dict[str, int]:
    """The width of each address and word on the ports of the module's RAMs, by its expression."""
    found: dict[str, int] = {}
    body = re.sub(r"(?ms)^  initial begin$.*?^  end$", "", module)
    for top, ram, last in _RAM.findall(module):
        word, address = int(top or 0) + 1, max(1, int(last).bit_length())
        access = rf"(?<![\w$]){re.escape(ram)} ?\[(.+?)\]"
        for place, part, data in re.findall(rf"(?m)^ +{access}((?:\[[\d:]+\])?) <= (.*);", body):
            ends = [int(end) for end in re.findall(r"\d+", part)]
            found |= {place: address, data: ends[0] - ends[-1] + 1 if ends else word}
        for place in re.findall(rf"(?m)<= {access};", body):
            found[place] = address
        for wire, place in re.findall(rf"(?m)^  assign (.*) = {access};", body):
            found |= {place: address, wire: word}
    return found
