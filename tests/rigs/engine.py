"""An engine under Verilator, with a memory around it."""

import re
from contextlib import contextmanager
from typing import NamedTuple

from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.masking.shares import joined_shares
from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.params import HASH_BYTES
from litepqc.cores.schemes import scheme_of
from litepqc.cores.sim.commands import Buffers
from litepqc.soc.sim import verilator
from litepqc.soc.toolchain.cache import silent, stored
from tests.rigs.rig import Rig, compile_rig, mark_state

BUFFER_BYTES = 0x1000
PATIENCE = 400_000

_BENCH = """\
module bench(input clk, rst, halt, command_valid, result_ready, request_ready, response_valid,
    idle, noise_valid, noise_failed, input [127:0] command, input [{top}:0] response,
    input [7:0] noise, input [15:0] mutant, output command_ready, result_valid, request_valid,
    request_write, noise_ready, busy, has_key, locked, output [63:0] result,
    output [{top}:0] request_data,
    output [31:0] request_address, control);
  wire [{write}:0] request;
  wire [15:0] activity;
  assign request_data = request[{address} - 1:0];
  assign request_address = request[{write} - 1:{address}];
  assign request_write = request[{write}];
  assign control = {{activity, command_ready, result_valid, request_valid, request_write,
    noise_ready, busy, has_key, locked}};
  {module} engine(.clk(clk), .rst(rst), .abort(halt), .busy(busy), .has_key(has_key),
    .locked(locked), .command__valid(command_valid),
    .command__ready(command_ready), .command__payload(command), .result__valid(result_valid),
    .result__ready(result_ready), .result__payload(result),
    .memory__request__valid(request_valid), .memory__request__ready(request_ready),
    .memory__request__payload(request), .memory__response__valid(response_valid),
    .memory__response__payload(response), .memory__idle(idle), .noise__valid(noise_valid),
    .noise__ready(noise_ready), .noise__payload(noise), .noise_failed(noise_failed),
    {last_port});
endmodule
"""


def build(memory, verilog, *, coverage=False, marked=True):
    """The rig's program for an engine whose source is `verilog`. It is faster unless `marked`."""
    width = memory.profile.port_width
    bench = _BENCH.format(
        module=re.search(r"(?m)^module (\w+_engine)\(", verilog)[1],
        top=max(width, 512) - 1,
        address=width,
        write=width + memory.window.address_width,
        last_port=".mutant(mutant)" if " mutant;" in verilog else ".activity(activity)",
    )
    sources = [
        stored("bench.v", bench),
        stored("engine.v", mark_state(verilog) if marked else verilog),
    ]
    flags = ["--coverage-line", "--coverage-toggle", "--coverage-max-width", "4096"] * coverage
    model = verilator.toolchain(silent).model("bench", sources, "-O1", silent, flags)
    preface = '#define WITH_COVERAGE\n#include "verilated_cov.cpp"\n' * coverage
    return compile_rig("engine.cpp", [model], preface)


class Report(NamedTuple):
    status: int
    attempts: int
    cycles: int
    """By the engine's counter."""
    elapsed: int
    trace: int
    """A hash of every output but the data written, cycle by cycle."""
    withdrawn: bool
    """Whether a request or the result changed before it was taken."""
    seen: bool
    """Whether the watched variable had its value during a write."""
    written: list

    def writes_only(self, *buffers):
        """Whether all writes lie within these (address, size) pairs."""
        return all(
            any(0 <= address - start < size + -size % ALIGNMENT for start, size in buffers)
            for address in self.written
        )


class CommandRig(Rig):
    """The engine of any scheme. An operation or a status may be given by its name."""

    patience = PATIENCE

    def __init__(self, program, memory, *, mutant=0):
        super().__init__(program)
        self.map, self.scheme, window = memory, scheme_of(memory), memory.window
        self.contract, self.layout = self.scheme.contract(memory), self.scheme.buffers(memory)
        self.key_bytes = self.layout.rows * self.layout.row_stride
        self.public_bytes = self.key_bytes + self.layout.state_bytes
        self.records = window.buffer_bytes, window.total_bytes - window.buffer_bytes
        self.longest = {}  # The cycles of each operation, among those that needed no retry.
        self.key = window.alignment
        self.input, self.output = window.buffer_bytes // 2, window.buffer_bytes // 4 * 3
        self.ask("memory", window.word_bytes, window.total_bytes)
        self.ask("mutant", mutant)
        try:
            self.reset()
        except AssertionError:  # A mutant may never become ready, and must not be left running.
            self.__exit__()
            raise

    def reset(self):
        self.ask("reset")
        self.settle()

    def settle(self):
        """Waits until the engine is not busy. Returns whether it has a key, and is locked."""
        busy, has_key, locked = map(int, self.ask("settle", PATIENCE).split())
        assert not busy, "the engine stays busy"
        return has_key, locked

    @contextmanager
    def branch(self):
        """All that is done within is undone."""
        self.ask("branch")
        yield
        self.ask("return")

    def stall(self, chance, *, only_memory=False):
        self.ask("stall", int(256 * chance), int(only_memory))

    def write(self, address, data):
        self.ask("write", address, data.hex())

    def read(self, address, length):
        return bytes.fromhex(self.ask("read", address, length))

    @property
    def public_key(self):
        rows, stride = self.read(self.key, self.key_bytes), self.layout.row_stride
        return b"".join(rows[k : k + self.layout.row_bytes] for k in range(0, len(rows), stride))

    @public_key.setter
    def public_key(self, key):
        size, stride = self.layout.row_bytes, self.layout.row_stride
        rows = (key[k : k + size].ljust(stride, b"\xff") for k in range(0, len(key), size))
        self.write(self.key, b"".join(rows))

    def flags(self, params):
        """The fields of a command that choose the form of this set."""
        return {form.name: getattr(params, form.name) for form in self.scheme.forms}

    def start(self, operation, data=None, **fields):
        """Offers a command, with `data` as its input."""
        if data is not None:
            self.write(self.input, data)
            fields = {"supplied": 1, "length": len(data)} | fields
        places = Buffers(self.key, self.input, self.output, self.records[0])
        bits = places.bits_of(
            self.contract.command, _member(self.contract.operation, operation), **fields
        )
        self.ask("start", bits.to_bytes(16, "little").hex())

    def step(self, cycles):
        """Returns whether the result has been taken, which ends the steps early."""
        return self.ask("step", cycles) == "1"

    def report(self):
        bits, elapsed, trace, withdrawn, seen, *written = map(int, self.ask("report").split())
        result = self.contract.result.from_bits(bits)
        status = bits % 2 ** self.contract.result["status"].width
        flags = bool(withdrawn), bool(seen)
        return Report(status, result.attempts, result.cycles, elapsed, trace, *flags, written)

    def finish(self, expect=None, patience=None):
        assert self.step(patience or self.patience), "the engine hangs"
        self.last = report = self.report()
        expected = _member(self.contract.status, expect or "OK")
        assert (report.status, report.cycles) == (expected.value, report.elapsed)
        assert not report.withdrawn
        self.settle()
        return report

    def command(self, operation, data=None, *, expect=None, **fields):
        operation = _member(self.contract.operation, operation)
        self.start(operation, data, **fields)
        report = self.finish(expect)
        if report.attempts <= 1:
            self.longest[operation] = max(report.cycles, self.longest.get(operation, 0))
        return report

    def do(self, operation, params, data=None):
        """Runs a command in the form of `params`, checks its writes, and returns its output."""
        name = _member(self.contract.operation, operation).name
        output = self.output, self.scheme.output_bytes(params).get(name, 0)
        report = self.command(operation, data, **self.flags(params))
        public = self.key, self.public_bytes
        also = {"KEYGEN": [public, self.records], "SIGN": [public]}
        assert report.writes_only(output, *also.get(name, []))
        assert name != "KEYGEN" or not any(self.read(*self.records))
        shares = getattr(self.map, "secret_shares", 1) if name == "DECAP" else 1
        return joined_shares(self.read(self.output, shares * output[1]), output[1])


def _member(kind, given):
    return kind[given] if isinstance(given, str) else given


class EngineRig(CommandRig):
    """McEliece's. Its methods named for operations return what those in `sage_ref.kem` do."""

    @property
    def code(self):
        return self.map.code

    def keygen(self, params, seed=None):
        self.do(Operation.KEYGEN, params, seed)
        attempts = self.last.attempts
        return self.public_key, self.export(), attempts

    def encap(self, params, random=None):
        output = self.do(Operation.ENCAP, params, random)
        return output[:-HASH_BYTES], output[-HASH_BYTES:], self.last.attempts

    def decap(self, params, ciphertext):
        return self.do(Operation.DECAP, params, ciphertext)

    def encrypt(self, error):
        report = self.command(Operation.ENCRYPT, error)
        assert report.writes_only((self.output, self.code.syndrome_bytes))
        return self.read(self.output, self.code.syndrome_bytes)

    def decrypt(self, syndrome):
        report = self.command(Operation.DECRYPT, syndrome)
        assert report.writes_only((self.output, self.code.error_bytes))
        return self.read(self.output, self.code.error_bytes)

    def fingerprint(self):
        self.command(Operation.FINGERPRINT)
        return self.read(self.output, 32)

    def export(self):
        report = self.command(Operation.EXPORT_KEY)
        assert report.writes_only((self.output, self.code.secret_key_bytes))
        return self.read(self.output, self.code.secret_key_bytes)
