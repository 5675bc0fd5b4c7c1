"""The rule of a stream: a word that is offered stays, unchanged, until it is taken."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring

from tests.formal.prover import can_be_high


def streams(signature, interface, path=""):
    """Each stream that can be stalled, with its name and whether it is an output."""
    for name, member in signature.members.items():
        if not member.is_signature:
            continue
        found = getattr(interface, name)
        for k, port in enumerate(found) if member.dimensions else [("", found)]:
            inner = member.signature
            if not {"valid", "ready"} <= set(inner.members):
                yield from streams(inner, port, f"{path}{name}{k}.")
            elif not isinstance(port.ready, Const):
                yield f"{path}{name}{k}", port, inner.members["valid"].flow == wiring.Out


def check(block, misuse=lambda m, block: 0, withdrawal=lambda m, block: 0, unused=()):
    """The outputs of `block` that break the rule, or that never wait, though its inputs keep it.

    Its other inputs may do anything, but nothing counts once `misuse` has been high. A word may
    vanish after a cycle in which `withdrawal` is. The outputs named in `unused` are never ready.
    """
    m, events, driven, free = Module(), {}, [], []
    m.submodules.block = block
    misused, withdrawn = Signal(), withdrawal(m, block)
    m.d.sync += misused.eq(misused | misuse(m, block))
    for name, port, is_output in streams(block.signature, block):
        word = Cat(port.valid, port.payload)
        waited, offered = Signal(), Signal(len(word))
        m.d.sync += [waited.eq(port.valid & ~port.ready), offered.eq(word)]
        if name in unused:
            m.d.comb += port.ready.eq(0)
            driven.append(port.ready)
        elif is_output:
            with m.If(withdrawn):
                m.d.sync += waited.eq(0)
            events[f"{name} breaks the rule"] = ~misused & waited & (word != offered)
            events[f"{name} waits"] = ~misused & waited
        else:
            free.append(Signal(len(word), name=f"any_{len(free)}"))
            m.d.comb += word.eq(Mux(waited, offered, free[-1]))
            driven += [port.valid, Value.cast(port.payload)]
    for _, member, value in block.signature.flatten(block):
        signal = Value.cast(value)
        if member.flow == wiring.In and not any(signal is other for other in driven):
            free += [signal] * isinstance(signal, Signal)

    answers = can_be_high(m, free, *events.values())
    return [
        name.replace("waits", "never waits")
        for name, answer in zip(events, answers, strict=True)
        if answer != name.endswith("waits")
    ]
