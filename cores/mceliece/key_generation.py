"""Seeded key generation: attempts, each cut from the hash of a seed, until one succeeds."""

from amaranth import Const, Signal
from amaranth.lib import stream, wiring

from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import every, gate
from litepqc.cores.engine import generator
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.gf2.records import ExternalRecords, RecordRam
from litepqc.cores.mceliece.machine import KemMachine
from litepqc.cores.mceliece.niederreiter.key_generator import KeyGenerator
from litepqc.cores.mceliece.params import SEED_BYTES
from litepqc.cores.mceliece.prefixes import Prefix


class KeyGeneration:
    """Adds a `KeyGenerator` and its records to `machine`."""

    def __init__(self, machine: KemMachine) -> None:
        self.machine = machine
        m, code, profile, memory = machine.m, machine.code, machine.profile, machine.memory
        self.unit = KeyGenerator(code, profile, scratch=machine.scratch, look_ahead=True)
        machine.add("key_generator", self.unit)
        if profile.records_on_chip:
            self.records = RecordRam(code.mt, profile.panel)
        else:
            base = memory.buffer_bytes // memory.word_bytes
            self.records = ExternalRecords(
                code.mt, profile.panel, base, memory.address_width, profile.port_width
            )
            wiring.connect(m, self.records.memory, machine.record_port)
        machine.add("records", self.records)
        wiring.connect(m, self.unit.records, self.records.port)
        self._store_secret_key(self.unit.secret)
        self._write_public_key(self.unit.public)
        self.activity = Signal(Activity)
        wiping = self.records.busy if isinstance(self.records, ExternalRecords) else Const(0)
        show(m, self.activity, {Activity.RECORDS: wiping}, self.unit.activity)

    def generate(self) -> None:
        """A seed waits in the spare place, and is expanded beside the attempt before its own."""
        machine, command, unit = self.machine, self.machine.command, self.unit
        machine.guard_replacing()
        with machine.when(command.supplied):
            machine.open_input(command.input, SEED_BYTES)
            machine.save(machine.reader.bytes, machine.spare)
        with machine.when(~command.supplied):
            generator.draw(machine)
            machine.save(machine.hasher.bytes, machine.spare)

        machine.wake(unit, self.records, machine.key, machine.scratch)
        with machine.loop() as attempts:
            self._expand_seed()
            with machine.when(~unit.start.ready):  # An attempt is under way.
                machine.leave(attempts, when=machine.receive(unit.done).success)
            self._begin_attempt()

        machine.remember("has_key")
        machine.wipe(unit, machine.key, machine.scratch)
        machine.save(machine.zeros, machine.spare)
        self.wipe_memory()

    def wipe_memory(self) -> None:
        """Overwrites any records that lie behind the memory port."""
        machine, records = self.machine, self.records
        if isinstance(records, ExternalRecords):
            machine.wake(records)
            machine.wait(Const(1))  # It leaves reset.
            with machine.step():
                machine.m.d.comb += records.wipe.eq(1)
            machine.wait(~records.busy & records.memory.idle)

    def _expand_seed(self) -> None:
        """Skips s, and gives out the sort keys and β. The next seed stays in the hasher."""
        machine, unit, code = self.machine, self.unit, self.machine.code
        m, hasher = machine.m, machine.hasher
        machine.wait(unit.ahead)
        self._hash(machine.spare)
        machine.copy(hasher.bytes, count=code.error_bytes)
        gate(m, hasher.words, unit.keys, machine.wait(every(m, unit.keys, code.q)))
        machine.copy(hasher.bytes, machine.as_elements(unit.beta), count=2 * code.t)

    def _begin_attempt(self) -> None:
        """Only now that the last attempt has failed may the secret key take this seed and s."""
        machine, fields = self.machine, self.machine.code.secret_key_fields
        machine.count_attempt()
        machine.send(self.unit.start, semi_systematic=machine.command.semi_systematic)
        machine.move(machine.spare, fields["seed"])
        machine.save(machine.hasher.bytes, machine.spare)
        self._hash(fields["seed"])
        machine.save(machine.hasher.bytes, fields["rejection"])

    def _hash(self, seed: range) -> None:
        with self.machine.hashing(Prefix.KEY) as message:
            self.machine.recall(seed, message)

    def _store_secret_key(self, secret: stream.Interface) -> None:
        poke = self.machine.store.poke
        self.machine.m.d.comb += [
            poke.valid.eq(secret.valid),
            poke.payload.address.eq(secret.payload.address),
            poke.payload.data.eq(secret.payload.data),
            secret.ready.eq(poke.ready),
        ]

    def _write_public_key(self, public: stream.Interface) -> None:
        machine, request = self.machine, self.machine.public_key_port.request
        base = machine.word_address(machine.command.public_key)
        stride = machine.memory.row_stride // machine.memory.word_bytes
        # Shifts and adds, because `*` would take a hard multiplier.
        row = sum(public.payload.row << k for k in range(stride.bit_length()) if stride >> k & 1)
        machine.m.d.comb += [
            request.valid.eq(public.valid),
            request.payload.write.eq(1),
            request.payload.address.eq(base + row + public.payload.word),
            request.payload.data.eq(public.payload.data),
            public.ready.eq(request.ready),
        ]
