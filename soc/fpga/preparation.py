"""Prepares yosys's netlist for nextpnr. This is the one place where a netlist is edited."""

import ast
import json
from collections.abc import Callable
from pathlib import Path

from litepqc.soc.fpga import gowin
from litepqc.soc.fpga.nextpnr import ECP5, GOWIN
from litepqc.soc.fpga.passes import crowding, floorplan
from litepqc.soc.fpga.passes.netlist import Netlist

PASSES: dict[str, list[Callable[[Netlist], None]]] = {
    ECP5: [floorplan.place, crowding.arrange],
    GOWIN: [gowin.widen_luts],
}
"""For each router, in order."""
FOLDER = Path(__file__).with_name("passes")


def prepare(router: str, path: Path, fpga: str) -> Path:
    """Returns a prepared copy beside the netlist at `path`, which stays as it is."""
    netlist, prepared = Netlist(path, fpga), path.with_stem(f"{path.stem}_prepared")
    for each in PASSES[router]:
        each(netlist)
    prepared.write_text(json.dumps(netlist.design))
    return prepared


def ecp5_code() -> list[str]:
    """That of an ECP5's passes, less its comments, its docstrings and its layout."""
    return [_bare(module) for module in sorted(FOLDER.glob("*.py"))]


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


def _bare(source: Path) -> str:
    """Versions of Python differ in the quotes that they choose."""
    tree = _WithoutDocstrings().visit(ast.parse(source.read_bytes()))
    return ast.unparse(tree).replace('"', "'")
