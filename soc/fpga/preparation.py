"""Prepares yosys's netlist for nextpnr. This is the one place where a netlist is edited."""

import ast
import inspect
import shutil
from collections.abc import Callable
from pathlib import Path

from litepqc.soc.fpga import crowding, floorplan, gowin
from litepqc.soc.fpga.nextpnr import ECP5, GOWIN

PASSES: dict[str, list[Callable[[Path, str], None]]] = {
    ECP5: [floorplan.place, crowding.arrange],
    GOWIN: [lambda netlist, _: gowin.widen_luts(netlist)],
}
"""For each router, in order. A pass gets a netlist to rewrite, and the name of the FPGA."""


def prepare(router: str, netlist: Path, fpga: str) -> Path:
    """Returns a prepared copy beside `netlist`, which stays as it is."""
    prepared = shutil.copyfile(netlist, netlist.with_stem(f"{netlist.stem}_prepared"))
    for each in PASSES[router]:
        each(prepared, fpga)
    return prepared


def code(router: str) -> list[str]:
    """That of the module of each pass, less its comments, its docstrings and its layout."""
    modules = [Path(inspect.getfile(each)) for each in PASSES[router]]
    sketch = [Path(__file__).with_name("sketch.py")] if router == ECP5 else []
    return [_bare(module) for module in modules + sketch]


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


def _bare(source: Path) -> str:
    """Versions of Python differ in the quotes that they choose."""
    tree = _WithoutDocstrings().visit(ast.parse(source.read_bytes()))
    return ast.unparse(tree).replace('"', "'")
