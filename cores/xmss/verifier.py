"""Verification alone, on byte streams, for a public key that is fixed in the design."""

from amaranth import Array, Const, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, increment
from litepqc.cores.engine.mover import Mover
from litepqc.cores.engine.program import Program
from litepqc.cores.hashes.sha256 import Mark, Padder
from litepqc.cores.xmss.hashing import Domain
from litepqc.cores.xmss.interface import INDEX_BYTES
from litepqc.cores.xmss.layers import Layers
from litepqc.cores.xmss.nodes import Node
from litepqc.cores.xmss.params import (
    CHAINS,
    IDENTIFIER_BYTES,
    NODE_BYTES,
    PUBLIC_KEY_BYTES,
    STEPS,
    ParameterSet,
)
from litepqc.cores.xmss.trees import Task, Trees


class Verifier(wiring.Component):
    """Checks one signature after another, and stores neither it nor its message.

    It takes a signature's index and r, then the whole message, and then the signature's rest.

    Ports:
        signature_i: Its bytes, as the standard has them.
        message: Its `data` bytes, closed by a word with `end` set, whose `data` is ignored.
        verdict: Whether the signature is valid.
    """

    signature_i: stream.Interface
    message: stream.Interface
    verdict: stream.Interface

    def __init__(self, params: ParameterSet, public_key: bytes, lanes: int = 1) -> None:
        if len(public_key) != PUBLIC_KEY_BYTES:
            raise ValueError(f"a public key has {PUBLIC_KEY_BYTES} bytes, not {len(public_key)}")
        if int.from_bytes(public_key[:IDENTIFIER_BYTES]) != params.identifier:
            raise ValueError(f"the public key is not one of {params.name}")
        self.params, self._key = params, public_key[IDENTIFIER_BYTES:]
        self._trees = Trees(params.tree_height, lanes, [Task.CLIMB])
        self.longest_pause = 272 * (STEPS + 5) * CHAINS
        super().__init__(
            {
                "signature_i": In(stream.Signature(8)),
                "message": In(stream.Signature(data.StructLayout({"data": 8, "end": 1}))),
                "verdict": Out(stream.Signature(1)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, params = Module(), self.params
        m.submodules.trees = trees = self._trees
        m.submodules.padder = padder = Padder()
        program = Program(m)
        mover = Mover(program)
        root, public_seed = _ring(m, self._key[:NODE_BYTES]), _ring(m, self._key[NODE_BYTES:])
        copy = mover.copy
        steps = Layers(program, copy, params, trees, padder)
        with steps.saving_state(Node.PRF_STATE, Domain.PRF) as seed:
            copy(public_seed, seed, count=NODE_BYTES)
        with program.loop():
            steps.constant(bytes(INDEX_BYTES - params.index_bytes), steps.index.i)
            copy(self.signature_i, steps.index.i, count=params.index_bytes)
            with steps.hashing(Node.DIGEST, Mark.END) as message:
                steps.domain(Domain.MESSAGE, message)
                copy(self.signature_i, message, count=NODE_BYTES)
                copy(root, message, count=NODE_BYTES)
                steps.index_as_node(message)
                with m.If(program.wait(fires(self.message) & self.message.payload.end)):
                    m.d.comb += [
                        padder.i.valid.eq(self.message.valid & ~self.message.payload.end),
                        padder.i.payload.data.eq(self.message.payload.data),
                        self.message.ready.eq(padder.i.ready),
                    ]
            with steps.each_layer():
                steps.take_value()
                with steps.putting(Node.SIGNATURE):
                    copy(self.signature_i, trees.bytes_i, count=params.layer_nodes * NODE_BYTES)
                steps.do(Task.CLIMB)
            program.send(self.verdict, steps.result_is(root) & ~steps.index_is_too_large)
        mover.finish()
        program.finish()
        return m


def _ring(m: Module, octets: bytes) -> stream.Interface:
    """A stream that gives `octets` again and again."""
    ring, place = stream.Signature(8).create(), Signal(range(len(octets)))
    m.d.comb += [ring.valid.eq(1), ring.payload.eq(Array(Const(o, 8) for o in octets)[place])]
    with m.If(ring.ready):
        increment(m, place, len(octets))
    return ring
