"""The runs of orders from which all of XMSS's hashing is put together."""

from typing import Any

from amaranth import Module, Value

from litepqc.cores.engine.program import Program
from litepqc.cores.xmss.conductor import Block, Conductor, Start, Verb
from litepqc.cores.xmss.lanes import Gate, Slot
from litepqc.cores.xmss.nodes import Node, Nodes


class Orders(Program):
    """A program for `conductor` and its `nodes`."""

    def __init__(self, m: Module, conductor: Conductor, nodes: Nodes) -> None:
        super().__init__(m)
        self._conductor, self._nodes = conductor, nodes

    def chain_step(self, chain: Value, step: Value, gate: Any) -> None:  # noqa: ANN401 - a `Gate`
        """X moves on from position `step`, in the lanes that the `gate` lets."""
        self._prf(chain, step, 1, Slot.X, gate)
        self._prf(chain, step, 0, Slot.KEY)
        self.order(start=Start.INITIAL, block=Block.ZERO_KEY)
        self.order(start=Start.LAST_RESULT, block=Block.X_END, slot=Slot.X, gate=gate, w=step)

    def join(self, level: Value, parent: Value, into: Any) -> None:  # noqa: ANN401 - a `Slot`
        """The parent of X and Y goes `into` one of them."""
        for selector, slot in ((1, Slot.X), (2, Slot.Y), (0, Slot.KEY)):
            self._prf(level, parent, selector, slot)
        self.order(start=Start.INITIAL, block=Block.ONE_KEY)
        self.order(start=Start.LAST_RESULT, block=Block.X_Y)
        self.order(start=Start.LAST_RESULT, block=Block.END, slot=into)

    def _prf(self, v: Value, w: Value, selector: int, slot: Slot, gate: Any = Gate.ALWAYS) -> None:  # noqa: ANN401
        """Selector 0 gives a key, and the others masks."""
        address = {"v": v, "w": w, "selector": selector}
        self.order(node=Node.PRF_STATE, **address, slot=slot, masking=selector != 0, gate=gate)

    def order(self, **fields: Any) -> None:  # noqa: ANN401
        self.send(self._conductor.orders, **fields)

    def scatter(self, node: Value | int, slot: Slot, count: Value | int = 1, **flags: int) -> None:
        self.order(verb=Verb.SCATTER, node=node, slot=slot, count=count, **flags)

    def rest(self, turns: int) -> None:
        """The first brings the last result to its slot. A block can begin with it after two."""
        self.scatter(0, Slot.NONE, turns)

    def gather(self, node: Value | int, count: Value | int = 1) -> None:
        self.rest(1)
        self.order(verb=Verb.GATHER, node=node, count=count)
        self.wait(~self._conductor.busy)

    def copy(self, source: Value | int, node: Value) -> None:
        self.scatter(source, Slot.X)
        self.gather(node)

    def give(self, node: Value | int, count: Value | int) -> None:
        self.send(self._nodes.get, node=node, count=count)
        self.wait(~self._nodes.busy)
