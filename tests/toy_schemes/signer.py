"""A toy signer, with no index. A signature is the hash of the public key and the message."""

from dataclasses import dataclass

from amaranth import Cat, Signal
from amaranth.lib import enum, stream

from litepqc.cores.engine.buffers import Extent
from litepqc.cores.scheme import Signer
from tests.toy_schemes import hashed_keys
from tests.toy_schemes.hashed_keys import BYTES, ONE_VALUE, PUBLIC_KEY, read, write_hash


class Operation(enum.Enum, shape=4):
    KEYGEN, SIGN, VERIFY, LOAD_KEY, EXPORT_KEY, STIR, HARVEST, LOCK, ZEROIZE = range(1, 10)
    RANDOM = 13


class Status(enum.Enum, shape=4):
    OK, BAD_OPERATION, BAD_ADDRESS, NO_KEY, NOT_SEEDED = range(5)
    NOISE_FAILED, LOCKED, ABORTED, TIMED_OUT = range(7, 11)
    TOO_LONG, BAD_SIGNATURE = 11, 12


@dataclass(frozen=True)
class ParameterSet(hashed_keys.ParameterSet):
    signature_bytes = BYTES


class MemoryMap(hashed_keys.MemoryMap):
    """Its type tells the scheme, as that of a set does."""


class Engine(hashed_keys.HashedKeys):
    def __init__(self, memory):
        super().__init__(TOY_SIGNER.contract(memory))

    def routines(self, machine):
        m, command = machine.m, machine.command
        difference, summed = Signal(8 * BYTES), stream.Signature(8).create()
        m.d.comb += summed.ready.eq(1)
        with m.If(summed.valid):
            m.d.sync += difference.eq(Cat(difference[8:], difference[:8] ^ summed.payload))

        def hash_message(give_key):
            machine.refuse(Status.TOO_LONG, when=command.more)
            with machine.hashing() as message:
                give_key(message)
                read(machine, command.input, message, command.length)

        def sign():
            machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
            hash_message(lambda message: machine.recall(PUBLIC_KEY, message))
            machine.open_output()
            write_hash(machine)

        def verify():
            hash_message(lambda message: read(machine, command.public_key, message))
            machine.copy(machine.hasher.bytes, summed, count=BYTES)
            read(machine, command.output, summed)
            machine.refuse(Status.BAD_SIGNATURE, when=difference.any())

        return super().routines(machine) | {Operation.SIGN: sign, Operation.VERIFY: verify}

    def extents(self, machine):
        buffers = {"input": Extent(machine.command.length), "output": ONE_VALUE}
        return super().extents(machine) | {
            Operation.SIGN: buffers,
            Operation.VERIFY: buffers | {"public_key": ONE_VALUE},
        }


class ToySigner(Signer):
    name, title, number = "toysigner", "The toy signer", 201
    sets, profiles = {"ToySigner-1": ParameterSet("ToySigner-1")}, hashed_keys.PROFILES
    engine, memory_type = Engine, MemoryMap
    operation_type, status_type, activity_type = Operation, Status, hashed_keys.Activity
    refusal = "TOO_LONG", "the toy signs only a message that comes in one part"

    def new_memory(self, params, profile, operations):
        return MemoryMap(profile, operations)

    def contract(self, memory):
        return hashed_keys.contract_of(memory, Operation, Status, ("resumed", "more"))

    def buffers(self, memory):
        return hashed_keys.BUFFERS

    def secret_key_bytes(self, params):
        return 2 * BYTES


TOY_SIGNER = ToySigner()
