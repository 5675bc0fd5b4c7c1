"""The key generator and the decryptor, each with the memories that an engine would lend it."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.profiling import show
from litepqc.cores.common.scratch import Scratch
from litepqc.cores.common.streams import every, fires, forward, gate
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.gf2.records import RecordRam
from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.cores.mceliece.limits import Bounds
from litepqc.cores.mceliece.niederreiter.decryptor import Decryptor
from litepqc.cores.mceliece.niederreiter.key_generator import KeyGenerator
from litepqc.cores.mceliece.niederreiter.matgen import geometry
from litepqc.cores.mceliece.niederreiter.private_key import PrivateKey
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile


class KeyGeneratorAlone(wiring.Component):
    """A `KeyGenerator` with the private key's tables, and with its records on chip."""

    start: stream.Interface
    keys: stream.Interface
    beta: stream.Interface
    secret: stream.Interface
    public: stream.Interface
    done: stream.Interface
    activity: Signal

    def __init__(self, code: Code, profile: Profile) -> None:
        self.code, self.profile = code, profile
        self._scratch = Scratch(code.q // 2) if profile.shared_rams else None
        self._unit = KeyGenerator(code, profile, scratch=self._scratch)
        members, bounds = self._unit.signature.members, Bounds(MemoryMap(code, profile))
        self.longest_pause = (
            bounds.goppa() + 2 * bounds.tables() + geometry(code, profile).left_cycles
        )
        super().__init__(
            {name: members[name] for name in members if name not in ("key", "records")}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.key_generator = unit = self._unit
        m.submodules.key = key = PrivateKey(self.code, self.profile)
        m.submodules.records = records = RecordRam(self.code.mt, self.profile.panel)
        if self._scratch:
            m.submodules.scratch = self._scratch
        wiring.connect(m, unit.key, key.port)
        wiring.connect(m, unit.records, records.port)
        for name in ("start", "keys", "beta"):
            forward(m, getattr(self, name), getattr(unit, name))
        for name in ("secret", "public", "done"):
            forward(m, getattr(unit, name), getattr(self, name))
        show(m, self.activity, {}, unit.activity, key.activity)
        return m


class DecryptorAlone(wiring.Component):
    """A `Decryptor` with the private key's tables, which it waits for.

    Ports:
        goppa, ordering: A key for each ciphertext, as for `KeyPort`.
        i, o, verdict, activity: As for `Decryptor`.
    """

    goppa: stream.Interface
    ordering: stream.Interface
    i: stream.Interface
    o: stream.Interface
    verdict: stream.Interface
    activity: Signal

    def __init__(self, code: Code, profile: Profile) -> None:
        self.code, self.profile = code, profile
        self._unit = Decryptor(code, profile)
        members, element = self._unit.signature.members, In(stream.Signature(code.m))
        own = {name: members[name] for name in ("i", "o", "verdict")}
        bounds = Bounds(MemoryMap(code, profile))
        self.longest_pause = max(bounds.tables(), bounds.decoding())
        super().__init__({"goppa": element, "ordering": element, **own, "activity": Out(Activity)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.decryptor = unit = self._unit
        m.submodules.key = key = PrivateKey(self.code, self.profile)
        wiring.connect(m, unit.key.lookup, key.port.lookup)
        wiring.connect(m, unit.key.column, key.port.column)
        wiring.connect(m, unit.decoding, key.decoding)

        has_goppa, has_ordering = Signal(), Signal()
        gate(m, self.goppa, key.port.goppa, ~has_goppa)
        gate(m, self.ordering, key.port.ordering, ~has_ordering)
        with m.If(fires(self.verdict)):
            m.d.sync += [has_goppa.eq(0), has_ordering.eq(0)]
        with m.If(every(m, self.goppa, self.code.t)):
            m.d.sync += has_goppa.eq(1)
        with m.If(every(m, self.ordering, self.code.q)):
            m.d.sync += has_ordering.eq(1)
        gate(m, self.i, unit.i, has_goppa & has_ordering & ~key.port.busy)
        forward(m, unit.o, self.o)
        forward(m, unit.verdict, self.verdict)
        show(m, self.activity, {}, unit.activity, key.activity)
        return m
