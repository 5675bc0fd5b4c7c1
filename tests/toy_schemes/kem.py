"""A toy KEM. The ciphertext is random bytes, and the secret is the hash of the key and those."""

from dataclasses import dataclass

from amaranth.lib import enum

from litepqc.cores.engine.buffers import Extent
from litepqc.cores.scheme import Kem
from tests.toy_schemes import hashed_keys
from tests.toy_schemes.hashed_keys import BYTES, ONE_VALUE, PUBLIC_KEY, read, write_hash


class Operation(enum.Enum, shape=4):
    KEYGEN, ENCAP, DECAP, LOAD_KEY, EXPORT_KEY, STIR, HARVEST, LOCK, ZEROIZE = range(1, 10)
    FINGERPRINT, RANDOM = 12, 13


class Status(enum.Enum, shape=4):
    OK, BAD_OPERATION, BAD_ADDRESS, NO_KEY, NOT_SEEDED = range(5)
    NOISE_FAILED, LOCKED, ABORTED, TIMED_OUT = range(7, 11)


@dataclass(frozen=True)
class ParameterSet(hashed_keys.ParameterSet):
    secret_key_bytes = 2 * BYTES
    ciphertext_bytes = shared_secret_bytes = BYTES


class MemoryMap(hashed_keys.MemoryMap):
    """Its type tells the scheme, as that of a set does."""


class Engine(hashed_keys.HashedKeys):
    def __init__(self, memory):
        super().__init__(TOY_KEM.contract(memory))

    def routines(self, machine):
        command = machine.command

        def encapsulate():
            machine.count_attempt()
            hashed_keys.draw(machine, machine.spare)
            machine.open_output()
            with machine.hashing() as message:
                read(machine, command.public_key, message)
                machine.recall(machine.spare, message, machine.writer.i)
            write_hash(machine)

        def decapsulate():
            machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
            machine.open_output()
            with machine.hashing() as message:
                machine.recall(PUBLIC_KEY, message)
                read(machine, command.input, message)
            write_hash(machine)

        def fingerprint():
            machine.open_output()
            with machine.hashing() as message:
                read(machine, command.public_key, message)
            write_hash(machine)

        return super().routines(machine) | {
            Operation.ENCAP: encapsulate,
            Operation.DECAP: decapsulate,
            Operation.FINGERPRINT: fingerprint,
        }

    def extents(self, machine):
        key, random = {"public_key": ONE_VALUE}, {"input": Extent(BYTES, machine.command.supplied)}
        return super().extents(machine) | {
            Operation.ENCAP: key | random | {"output": Extent(2 * BYTES)},
            Operation.DECAP: {"input": ONE_VALUE, "output": ONE_VALUE},
            Operation.FINGERPRINT: key | {"output": ONE_VALUE},
        }


class ToyKem(Kem):
    name, title, number = "toykem", "The toy KEM", 200
    sets, profiles = {"ToyKEM-1": ParameterSet("ToyKEM-1")}, hashed_keys.PROFILES
    engine, memory_type = Engine, MemoryMap
    operation_type, status_type, activity_type = Operation, Status, hashed_keys.Activity

    def new_memory(self, params, profile, operations):
        return MemoryMap(profile, operations)

    def contract(self, memory):
        return hashed_keys.contract_of(memory, Operation, Status)

    def buffers(self, memory):
        return hashed_keys.BUFFERS

    def random_bytes(self, params):
        return BYTES


TOY_KEM = ToyKem()
