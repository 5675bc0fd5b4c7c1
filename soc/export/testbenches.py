"""Self-checking testbenches, in Verilog-2005 but for `$fatal`. Each prints PASS or FAIL."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random

from amaranth import Value

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.mceliece.interface import COMMAND, MemoryMap, Operation, form_flags
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix
from litepqc.soc.export.ports import Port, instance
from litepqc.soc.schemes.mceliece.samples import Expansion, Message, extension, hashed, sixteen_bit
from litepqc.soc.schemes.trial import Trial
from litepqc.soc.toolchain.cache import package_folder

Files = dict[str, str]

_PATIENCE = 2**22
"""Cycles for which a block may move no word."""
_SEEDS = 256
"""Attempts at a key whose seeds the engine's testbench knows."""
_DRIVERS = {
    None: ("ports",),
    "wishbone": ("wishbone", "registers"),
    "axi": ("axi", "registers"),
    "axi4": ("axi4", "axi", "registers"),
}
"""The parts of the engine's testbench that work its ports, for each bus."""


def _part(name: str) -> str:
    return (package_folder("litepqc.soc") / "export" / "verilog" / f"{name}.vh").read_text()


def _bench(module: str, ports: Sequence[Port], values: Mapping[str, int], *parts: str) -> str:
    constants = "".join(f"  localparam {name} = {value};\n" for name, value in values.items())
    body = "\n".join([constants, instance(module, ports), _part("common"), *parts])
    return f"`timescale 1ns / 1ps\n\nmodule {module}_tb;\n{body}endmodule\n"


def _hex(words: Iterable[int]) -> str:
    return "".join(f"{word:x}\n" for word in words)


def for_block(module: str, ports: Sequence[Port], trial: Trial) -> Files:
    files: Files = {}
    parts, names = [], {port.name for port in ports}
    for name, words in (*trial.inputs.items(), *trial.outputs.items()):
        width = len(Value.cast(getattr(trial.core, name).payload))
        ready = f"{name}__ready" if f"{name}__ready" in names else "1"
        part = _part("sink" if name in trial.outputs else "source")
        parts.append(part.format(port=name, ready=ready, width=width, count=len(words), top=module))
        if name in trial.outputs:
            masks = (mask % 2**width for mask in trial.defined(name))
            words = [mask << width | word for mask, word in zip(masks, words, strict=True)]
        files[f"{module}_{name}.hex"] = _hex(words)
    ended = " && ".join(f"{name}_moved == {len(words)}" for name, words in trial.outputs.items())
    parts.append(f"  always @(posedge clk) if ({ended}) pass;\n")
    drops = any(f"{name}__ready" not in names for name in trial.inputs)  # If its output waits.
    values = {"PATIENCE": _PATIENCE, "STEADY": int(drops)}
    return {f"{module}_tb.v": _bench(module, ports, values, *parts), **files}


def for_engine(
    module: str,
    ports: Sequence[Port],
    params: ParameterSet,
    memory: MemoryMap,
    bus: str | None,
    registers: Mapping[str, int],
) -> Files:
    script, code = _Script(params, memory), params.code
    slowest = 8 * code.m * code.q + 4 * code.t**3 + (8 + code.mt) * memory.public_key_bytes
    steps = "".join(f"    {line}\n" for line in script.lines())
    values = {
        "PATIENCE": min(64 * slowest, 2**30),
        "STEADY": 0,
        **{"M": code.m, "T": code.t, "N": code.n, "MODULUS": code.field.modulus},
        "STRIDE": memory.row_stride,
        "WORD_BYTES": memory.word_bytes,
        "RAM_BYTES": script.end,
        "ADDRESS_BITS": memory.address_width,
        "BASE": 0x4000_0000 if bus else 0,
        "FORM": form_flags(params),
        "SUPPLIED": 1 << COMMAND["supplied"].offset,
        **{operation.name: operation.value for operation in Operation},
        **{f"CSR_{name.upper()}": offset for name, offset in registers.items()},
    }
    start = f'  initial begin\n    start;\n    $readmemh("{module}.hex", ram);\n'
    parts = ("memory", "key", *_DRIVERS[bus])
    bench = _bench(module, ports, values, *map(_part, parts), f"{start}{steps}    pass;\n  end\n")
    return {f"{module}_tb.v": bench, f"{module}.hex": script.image}


class _Script:
    """Commands for an engine, the first contents of its memory, and the checks on the results.

    Answers lie after the engine's own memory, out of its reach.
    """

    def __init__(self, params: ParameterSet, memory: MemoryMap) -> None:
        self._params, self._memory, self._code = params, memory, params.code
        self.image, self.end, self._free = "", memory.total_bytes, 0
        self._key = self._buffer(memory.public_key_bytes)
        self._sent, self._output = (self._buffer(self._code.secret_key_bytes + 64) for _ in "ab")
        self._message = Message.made_up(params)
        self._draw = self._input(self._message.draw)

    def lines(self) -> Iterator[str]:
        has = self._memory.operations
        if Operation.ENCAP in has:
            yield from self._encapsulate()
        if Operation.DECAP in has:
            yield from self._decapsulate()
        if Operation.KEYGEN in has:
            yield from self._generate()
        if {Operation.KEYGEN, Operation.ENCAP, Operation.DECAP} <= set(has):
            yield self._run_encap()
            yield f"run(DECAP, 0, {self._sent}, {self._output}, 0);"
            sent = self._sent + self._params.ciphertext_bytes
            yield f'same({self._output}, {sent}, {HASH_BYTES}, "the new key does not work");'

    def _encapsulate(self) -> Iterator[str]:
        message, stride = self._message, self._memory.row_stride
        self._store(self._key, b"".join(row.ljust(stride, b"\0") for row in message.rows))
        yield self._run_encap()
        yield self._expect(self._sent, message.ciphertext + message.secret, "wrong encapsulation")

    def _run_encap(self) -> str:
        buffers = f"{self._key}, {self._draw}, {self._sent}"
        return f"run(ENCAP | SUPPLIED, {buffers}, {self._code.draw_bytes});"

    def _decapsulate(self) -> Iterator[str]:
        """Errors among the first mt positions are their own syndrome, under any key."""
        code, fields = self._code, self._code.secret_key_fields
        key = bytearray(Random(0).randbytes(code.secret_key_bytes))
        key[fields["goppa"].start : fields["goppa"].stop] = sixteen_bit(extension(code))
        yield f"run(LOAD_KEY, 0, {self._input(bytes(key))}, 0, 0);"
        message = Message.made_up(self._params, among=code.mt)
        zeros = bytes(self._params.ciphertext_bytes)
        rejected = hashed(Prefix.REJECTED, bytes(key[fields["rejection"].start :]) + zeros)
        for ciphertext, secret in ((message.ciphertext, message.secret), (zeros, rejected)):
            yield f"run(DECAP, 0, {self._input(ciphertext)}, {self._output}, 0);"
            yield self._expect(self._output, secret, "wrong decapsulation")

    def _generate(self) -> Iterator[str]:
        """A secret key holds the seed of the attempt that succeeded, and the s that it gives."""
        code, seed, table = self._code, bytes(range(SEED_BYTES)), b""
        yield f"run(KEYGEN | SUPPLIED, {self._key}, {self._input(seed)}, 0, 0);"
        for _ in range(_SEEDS):
            drawn = Expansion.of(code, seed)
            table, seed = table + seed + drawn.rejection[:1], drawn.next_seed
        yield f"entry = {self._answer(table)} + {SEED_BYTES + 1} * (attempts - 1);"
        yield f"run(EXPORT_KEY, 0, 0, {self._output}, 0);"
        yield f'same({self._output}, entry, {SEED_BYTES}, "wrong seed in the secret key");'
        at = {name: self._output + part.start for name, part in code.secret_key_fields.items()}
        yield f'same({at["rejection"]}, entry + {SEED_BYTES}, 1, "wrong s in the secret key");'
        yield f"check_pair({self._key}, {at['goppa']}, {at['control']});"

    def _expect(self, address: int, data: bytes, cause: str) -> str:
        return f'same({address}, {self._answer(data)}, {len(data)}, "{cause}");'

    def _buffer(self, size: int) -> int:
        alignment = self._memory.window.alignment
        address, self._free = self._free, self._free + ceil_div(size, alignment) * alignment
        return address

    def _input(self, data: bytes) -> int:
        return self._store(self._buffer(len(data)), data)

    def _answer(self, data: bytes) -> int:
        self.end += len(data)
        return self._store(self.end - len(data), data)

    def _store(self, address: int, data: bytes) -> int:
        rows = (data[k : k + 32].hex(" ") for k in range(0, len(data), 32))
        self.image += "\n".join([f"@{address:x}", *rows, ""])
        return address
