"""The hash by which two people compare a public key."""

from amaranth import Signal

from litepqc.cores.mceliece.machine import KemMachine
from litepqc.cores.mceliece.params import HASH_BYTES


def fingerprint(machine: KemMachine) -> None:
    """Only the standard's bytes are hashed, so any SHAKE256 gives the same from the key's file."""
    code, memory, key = machine.code, machine.memory, machine.reader.bytes
    rows = Signal(range(code.mt + 1))
    machine.open_input(machine.command.public_key, memory.public_key_bytes)
    with machine.hashing() as message, machine.loop() as done:
        machine.copy(key, message, count=code.row_bytes)
        if padding := memory.row_stride - code.row_bytes:
            machine.copy(key, count=padding)
        with machine.step():
            machine.m.d.sync += rows.eq(rows + 1)
        machine.leave(done, when=rows == code.mt)
    machine.open_output()
    machine.copy(machine.hasher.bytes, machine.writer.i, count=HASH_BYTES)
