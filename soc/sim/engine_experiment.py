"""Experiments on any scheme's whole engine."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from itertools import chain
from random import Random
from typing import Any

from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div, cut, joined
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import forward
from litepqc.cores.engine.shell import Shell
from litepqc.cores.errors import BuildError
from litepqc.cores.sim.commands import Buffers
from litepqc.soc.sim.experiment import Experiment
from litepqc.soc.sim.switching import Job, Outcome, Recorder
from litepqc.soc.toolchain.cache import Announce


class _EngineOnRam(wiring.Component):
    """An engine and a memory without wait states, on streams alone.

    Ports:
        store, stored: A word for the memory, and a pulse when it is there.
        written: Each word that the engine writes to its `output` buffer.
    """

    command: stream.Interface
    result: stream.Interface
    store: stream.Interface
    stored: stream.Interface
    written: stream.Interface
    activity: Signal

    def __init__(self, engine: Shell[Any], places: Buffers) -> None:
        self._engine, self._places, contract = engine, places, engine.contract
        window = contract.window
        word = data.StructLayout({"data": window.width, "address": window.address_width})
        super().__init__(
            {
                "command": In(stream.Signature(contract.command)),
                "result": Out(stream.Signature(contract.result)),
                "store": In(stream.Signature(word)),
                "stored": Out(stream.Signature(1)),
                "written": Out(stream.Signature(window.width)),
                "activity": Out(contract.activity),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, window, places = Module(), self._engine.contract.window, self._places
        m.submodules.engine = engine = self._engine
        m.submodules.ram = words = ram(
            window.width, ceil_div(window.total_bytes, window.word_bytes)
        )
        read, write = words.read_port(), words.write_port()
        port, request = engine.memory, engine.memory.request.payload
        forward(m, self.command, engine.command)
        forward(m, engine.result, self.result)
        address = request.address * window.word_bytes
        m.d.sync += port.response.valid.eq(port.request.valid & ~request.write)
        m.d.comb += [
            self.activity.eq(engine.activity),
            engine.noise_failed.eq(1),
            port.request.ready.eq(1),
            port.idle.eq(~port.response.valid),
            port.response.payload.eq(read.data),
            read.addr.eq(request.address),
            write.en.eq(port.request.valid & request.write),
            write.addr.eq(request.address),
            write.data.eq(request.data),
            self.written.valid.eq(write.en & (address >= places.output) & (address < places.end)),
            self.written.payload.eq(request.data),
            self.store.ready.eq(1),
            self.stored.valid.eq(self.store.valid),
        ]
        with m.If(self.store.valid):
            stored = self.store.payload
            m.d.comb += [write.en.eq(1), write.addr.eq(stored.address), write.data.eq(stored.data)]
        return m


class EngineExperiment(Experiment):
    """Its commands are on the buffers at `places`, with the fields of the `form`."""

    def __init__(
        self, engine: Shell[Any], places: Buffers, form: Mapping[str, int], progress: Announce
    ) -> None:
        self._contract, self._places, self._form = engine.contract, places, form
        self.recorder = Recorder(_EngineOnRam(engine, places), progress, "engine")

    def prelude(self, random: Random) -> list[Job]:
        return [replace(self._command(self._contract.operation.ZEROIZE), reset=True)]

    def check(self, outcomes: list[Outcome]) -> None:
        for word in chain.from_iterable(outcome.words["result"] for outcome in outcomes):
            if (
                status := self._contract.result.from_bits(word)["status"]
            ) != self._contract.status.OK:
                raise BuildError(f"the engine failed with {status}, so no trace is reported")

    def _command(self, operation: Enum, *, record: bool = False, **fields: int) -> Job:
        layout = self._contract.command
        word = self._places.bits_of(layout, operation, supplied=1, **self._form, **fields)
        return Job({"command": [word]}, {"result": 1}, record=record)

    def _input(self, octets: bytes) -> Job:
        size, width = self._contract.window.word_bytes, self._contract.window.width
        numbered = enumerate(cut(octets, size), self._places.input // size)
        words = [address << width | word for address, word in numbered]
        return Job({"store": words}, {"stored": len(words)})

    def _output(self, outcome: Outcome, length: int) -> bytes:
        return joined(outcome.words["written"], self._contract.window.word_bytes)[:length]
