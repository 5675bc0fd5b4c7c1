"""Any scheme's whole engine as a `Block`, which follows a script of commands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import cache, lru_cache, partial
from random import Random
from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.streams import fires, forward
from litepqc.cores.engine.shell import Shell
from litepqc.cores.scheme import AnyMemory
from litepqc.cores.schemes import scheme_of
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.cores.sim.commands import Buffers
from litepqc.cores.sim.harness import Words
from litepqc.cores.sim.ports import Word

_SOURCES = ("secret", "public", "masks")


@dataclass(frozen=True)
class Store:
    """Puts `octets` at an `address`. Of the `source` "masks", only their number counts."""

    address: int
    octets: bytes
    source: str = "secret"


@dataclass(frozen=True)
class Command:
    """It must succeed. Its cycles are reported if it has a `name`. Its input is supplied."""

    operation: Enum
    name: str = ""
    traced: bool = False
    fields: Mapping[str, int] = field(default_factory=dict[str, int])


@dataclass(frozen=True)
class Expect:
    """The memory must now hold `octets` at `address`, or so many `shares` of them end to end."""

    address: int
    octets: bytes
    shares: int = 1


Step = Store | Command | Expect
Script = Callable[[bytes, bool], Sequence[Step]]
"""Takes a secret, and whether to get the answers from Sage. Its steps store that secret."""


class _Kind(IntEnum):
    SECRET, PUBLIC, MASKS, COMMAND, FETCH = range(5)


def _order_layout(command: data.Layout, used_bytes: int) -> data.StructLayout:
    span = range(used_bytes + 1)
    order = {"kind": _Kind, "address": span, "count": span, "traced": 1, "stalls": 1}
    return data.StructLayout({**order, "apart": span, "command": command})


class EngineOnRam(wiring.Component):
    """An engine and its memory, on streams alone. It carries out one of its `orders` at a time.

    Of the buffers, it has only the first `used_bytes`.

    Ports:
        orders: A `command` for the engine, or else so many bytes to move from an `address` on.
            During a command with `stalls`, the memory often keeps the engine waiting.
            A byte that is fetched is joined with any second share, which lies so far `apart`.
        secret, public, masks: Bytes for the memory.
        o: Bytes from the memory.
        trigger: High during a command that is `traced`.
    """

    orders: stream.Interface
    o: stream.Interface
    result: stream.Interface
    activity: Signal
    trigger: Signal

    def __init__(self, engine: Shell[Any], used_bytes: int, longest_pause: int) -> None:
        self.engine, contract, octets = engine, engine.contract, stream.Signature(8)
        self.longest_pause = longest_pause
        self._used_words = used_bytes // contract.window.word_bytes
        super().__init__(
            {
                "orders": In(stream.Signature(_order_layout(contract.command, used_bytes))),
                **{name: In(octets) for name in _SOURCES},
                "result": Out(stream.Signature(contract.result)),
                "o": Out(octets),
                "activity": Out(contract.activity),
                "trigger": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, window = Module(), self.engine.contract.window
        m.submodules.engine = engine = self.engine
        depth = self._used_words + ceil_div(
            window.total_bytes - window.buffer_bytes, window.word_bytes
        )
        m.submodules.ram = ram = Memory(shape=window.width, depth=depth, init=[])
        order: Any = Signal.like(self.orders.payload)
        self._serve(m, ram, order.stalls)
        m.d.comb += [self.activity.eq(engine.activity), engine.noise_failed.eq(1)]
        m.d.comb += engine.command.payload.eq(order.command)
        forward(m, engine.result, self.result)

        read, write = ram.read_port(domain="comb"), ram.write_port(granularity=8)
        low, moves = exact_log2(window.word_bytes), Signal()
        byte, word = order.address[:low], order.address[low:]
        m.d.comb += [read.addr.eq(word), write.addr.eq(word)]
        other, behind = ram.read_port(domain="comb"), order.address + order.apart
        share = Mux(order.apart.any(), other.data.word_select(behind[:low], 8), 0)
        m.d.comb += other.addr.eq(behind[low:])
        m.d.comb += self.o.payload.eq(read.data.word_select(byte, 8) ^ share)
        with m.FSM():
            with m.State("IDLE"):
                m.d.comb += self.orders.ready.eq(~engine.busy)
                with m.If(fires(self.orders)):
                    m.d.sync += order.eq(self.orders.payload)
                    m.next = "MOVE"
                    with m.If(self.orders.payload.kind == _Kind.COMMAND):
                        m.d.sync += self.trigger.eq(self.orders.payload.traced)
                        m.next = "COMMAND"
            with m.State("COMMAND"):
                m.d.comb += engine.command.valid.eq(1)
                with m.If(engine.command.ready):
                    m.next = "RESULT"
            with m.State("RESULT"), m.If(fires(self.result)):
                m.d.sync += self.trigger.eq(0)
                m.next = "IDLE"
            with m.State("MOVE"):
                for name in _SOURCES:
                    source = getattr(self, name)
                    with m.If(order.kind == _Kind[name.upper()]):
                        m.d.comb += [source.ready.eq(1), moves.eq(source.valid)]
                        m.d.comb += write.en.eq(source.valid << byte)
                        m.d.comb += write.data.eq(source.payload.replicate(window.word_bytes))
                with m.If(order.kind == _Kind.FETCH):
                    m.d.comb += [self.o.valid.eq(1), moves.eq(self.o.ready)]
                with m.If(moves):
                    m.d.sync += [order.address.eq(order.address + 1)]
                    m.d.sync += [order.count.eq(order.count - 1)]
                    with m.If(order.count == 1):
                        m.next = "IDLE"
        return m

    def _serve(self, m: Module, ram: Any, stalls: Signal) -> None:  # noqa: ANN401
        """The engine's own port has no wait states, unless it `stalls` as a shift register says."""
        port, request, noise = self.engine.memory, self.engine.memory.request, Signal(7, init=1)
        read, write = ram.read_port(), ram.write_port(granularity=8)
        window, address = self.engine.contract.window, request.payload.address
        private = window.buffer_bytes // window.word_bytes
        address = Mux(address >= private, address - private + self._used_words, address)
        m.d.sync += noise.eq(Cat(noise[6] ^ noise[5], noise))
        m.d.sync += port.response.valid.eq(fires(request) & ~request.payload.write)
        m.d.comb += [
            request.ready.eq(~stalls | noise[0]),
            port.idle.eq(~port.response.valid),
            port.response.payload.eq(read.data),
            read.addr.eq(address),
            write.en.eq(-(fires(request) & request.payload.write)),
            write.addr.eq(address),
            write.data.eq(request.payload.data),
        ]


def engine_block(
    memory: AnyMemory,
    places: Buffers,
    form: Mapping[str, int],
    script: Script,
    secret: Callable[[Random], bytes],
    *,
    rare: Mapping[str, Callable[[Random], bytes]] | None = None,
    fixed: bytes | None = None,
    with_sage: bool = True,
) -> Block:
    """Its commands are on the buffers at `places`, with the fields of the `form`."""
    scheme, script = scheme_of(memory), lru_cache(maxsize=2)(script)
    contract = scheme.contract(memory)

    @cache  # Every trial has the same orders, and a million traces may follow.
    def order(**fields: Any) -> int:  # noqa: ANN401
        whole: Any = fields | {"command": contract.command.from_bits(fields.get("command", 0))}
        return _order_layout(contract.command, places.end).const(whole).as_bits()

    command = cache(partial(places.bits_of, contract.command))

    def inputs(draw: Callable[[Random], bytes], random: Random, *, stalls: bool = False) -> Ports:
        orders: list[Word] = []
        stored: dict[str, bytes] = dict.fromkeys(_SOURCES, b"")
        for step in script(draw(random), False):
            if isinstance(step, Command):
                bits = command(step.operation, **{"supplied": 1, **form, **step.fields})
                orders.append(
                    order(kind=_Kind.COMMAND, command=bits, traced=step.traced, stalls=stalls)
                )
                continue
            kind = _Kind[step.source.upper()] if isinstance(step, Store) else _Kind.FETCH
            apart = len(step.octets) * (isinstance(step, Expect) and step.shares == 2)
            orders.append(
                order(kind=kind, address=step.address, count=len(step.octets), apart=apart)
            )
            if isinstance(step, Store):
                stored[step.source] += step.octets
        unused = {} if stored["masks"] else {"masks": b""}
        return {"orders": orders, "secret": stored["secret"], "public": stored["public"], **unused}

    def model(given: Mapping[str, Sequence[int]], sage: bool = False) -> Ports:
        steps = script(bytes(given["secret"]), sage)
        return {
            "result": [{"status": contract.status.OK} for s in steps if isinstance(s, Command)],
            "o": b"".join(step.octets for step in steps if isinstance(step, Expect)),
        }

    def figures(words: Words) -> dict[str, int]:
        commands = [step for step in usual if isinstance(step, Command)]
        results: Any = map(contract.result.from_bits, words["result"])
        named = {step.name: result for step, result in zip(commands, results, strict=True)}
        cycles = {f"{name}_cycles": result.cycles for name, result in named.items() if name}
        attempts = named["keygen"].attempts if "keygen" in named else 1
        return {"cycles": sum(cycles.values()), **cycles, "attempts": attempts}

    usual = script(secret(Random(0)), False)
    timed = (step for step in usual if isinstance(step, Command) and (step.name or step.traced))
    pause = max(contract.time_limits[step.operation] for step in timed)
    is_masked = any(isinstance(step, Store) and step.source == "masks" for step in usual)
    sources: dict[str, Source] = {"a memory that stalls": partial(inputs, secret, stalls=True)}
    return Block(
        lambda: EngineOnRam(scheme.engine(memory), places.end, pause),
        partial(inputs, secret),
        model,
        rare=sources | {name: partial(inputs, draw) for name, draw in (rare or {}).items()},
        public=("orders", "public"),
        masks=("masks",) if is_masked else (),
        reference=partial(model, sage=True) if with_sage else None,
        fixed=None if fixed is None else partial(inputs, lambda _: fixed),
        within="engine",
        effort=5,
        figures=figures,
    )
