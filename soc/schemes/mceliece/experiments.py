"""What `litepqc leakage` runs for each core and operation, and what the secret of each is."""

from dataclasses import replace
from itertools import chain
from random import Random

from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div, cut
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import forward
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import COMMAND, RESULT, MemoryMap, Operation, Status
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.mceliece.sim.engine import Places
from litepqc.soc.errors import BuildError
from litepqc.soc.schemes.mceliece.catalogue import trial_of
from litepqc.soc.schemes.mceliece.engine_source import refusals
from litepqc.soc.schemes.mceliece.samples import Expansion, Message
from litepqc.soc.sim.experiment import Experiment, Secret
from litepqc.soc.sim.switching import Job, Outcome, Recorder
from litepqc.soc.toolchain.cache import Announce

OPERATIONS = ("keygen", "decap")


def experiment(name: str, params: ParameterSet, profile: Profile, progress: Announce) -> Experiment:
    kinds = {"keygen": _KeyGeneration, "decap": _Decapsulation, "engine": _Exchange}
    if name in kinds:
        return refusals(profile, lambda: kinds[name](params, profile, progress))
    return refusals(profile, lambda: _Block(name, params, profile, progress))


class _Block(Experiment):
    """Its secret is all of its input, but for any public key or ciphertext, which stays fixed."""

    def __init__(
        self, name: str, params: ParameterSet, profile: Profile, progress: Announce
    ) -> None:
        self._name, self._params, self._profile = name, params, profile
        self.recorder = Recorder(
            trial_of(name, params, profile, Random(0), easy=False).core, progress
        )

    def draw(self, random: Random, count: int) -> list[Secret]:
        secrets: list[Secret] = []
        while len(secrets) < count:
            drawn = [self._secret(random) for _ in range(count - len(secrets))]
            if self._name == "key_generator":  # A failed attempt is shorter, and makes no key.
                verdicts = [outcome.words["done"][0] for [outcome] in self.run(drawn)]
                drawn = [secret for secret, good in zip(drawn, verdicts, strict=True) if good]
            secrets += drawn
        return secrets

    def _secret(self, random: Random) -> Secret:
        feed = trial_of(self._name, self._params, self._profile, random, easy=False).feed
        octets = (
            word.to_bytes(ceil_div(width, 8), "little")
            for name, width in self.recorder.inputs.items()
            if name != "public"
            for word in feed.inputs[name]
        )
        job = Job(feed.inputs, feed.counts, feed.verdict, reset=True, record=True)
        return Secret(b"".join(octets), [job])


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

    def __init__(self, memory: MemoryMap, places: Places) -> None:
        self._memory, self._places, self._engine = memory, places, Engine(memory)
        self.word = data.StructLayout(
            {"data": memory.window.width, "address": memory.address_width}
        )
        super().__init__(
            {
                "command": In(stream.Signature(COMMAND)),
                "result": Out(stream.Signature(RESULT)),
                "store": In(stream.Signature(self.word)),
                "stored": Out(stream.Signature(1)),
                "written": Out(stream.Signature(memory.window.width)),
                "activity": Out(Activity),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, window, places = Module(), self._memory.window, self._places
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


class _OnEngine(Experiment):
    def __init__(self, params: ParameterSet, profile: Profile, progress: Announce) -> None:
        self._params, self._code = params, params.code
        self._places = Places.packed(params.code, profile, params.code.draw_bytes)
        self._memory = MemoryMap(params.code, profile, self._places.end)
        self.recorder = Recorder(_EngineOnRam(self._memory, self._places), progress, "engine")
        self.prelude = (replace(self._command(Operation.ZEROIZE), reset=True),)

    def check(self, outcomes: list[Outcome]) -> None:
        for word in chain.from_iterable(outcome.words["result"] for outcome in outcomes):
            if (status := RESULT.from_bits(word)["status"]) != Status.OK:
                raise BuildError(f"the engine failed with {status}, so no trace is reported")

    def _command(self, operation: Operation, *, record: bool = False, **fields: int) -> Job:
        form = {"semi_systematic": self._params.semi_systematic, "confirm": self._params.confirm}
        word = self._places.command(operation, supplied=1, **form, **fields)
        return Job({"command": [word]}, {"result": 1}, record=record)

    def _input(self, octets: bytes) -> Job:
        size, width = self._memory.word_bytes, self._memory.window.width
        numbered = enumerate(cut(octets, size), self._places.input // size)
        words = [address << width | word for address, word in numbered]
        return Job({"store": words}, {"stored": len(words)})

    def _output(self, outcome: Outcome, length: int) -> bytes:
        size = self._memory.word_bytes
        return b"".join(word.to_bytes(size, "little") for word in outcome.words["written"])[:length]

    def _keygen(self, seed: bytes, *, record: bool = False) -> list[Job]:
        return [self._input(seed), self._command(Operation.KEYGEN, record=record)]

    def _encap(self, draw: bytes, *, record: bool = False) -> list[Job]:
        return [self._input(draw), self._command(Operation.ENCAP, record=record, length=len(draw))]

    def _good_seeds(self, random: Random, count: int) -> list[bytes]:
        """Seeds whose first attempt succeeds, so that all traces keep in step."""
        seeds = [random.randbytes(SEED_BYTES) for _ in range(count)]
        made = self.run([Secret(seed, self._keygen(seed)) for seed in seeds])
        attempts = (RESULT.from_bits(last.words["result"][0])["attempts"] for *_, last in made)
        return [Expansion.of(self._code, *each).seed for each in zip(seeds, attempts, strict=True)]


class _KeyGeneration(_OnEngine):
    """Its secret is the seed."""

    def draw(self, random: Random, count: int) -> list[Secret]:
        seeds = self._good_seeds(random, count)
        return [Secret(seed, self._keygen(seed, record=True)) for seed in seeds]


class _Exchange(_OnEngine):
    """Its secret is the seed of a key, and then the draw of an error."""

    def draw(self, random: Random, count: int) -> list[Secret]:
        secrets: list[Secret] = []
        swapped = {"input": self._places.output, "output": self._places.input}
        for seed in self._good_seeds(random, count):
            draw = Message.made_up(self._params, random).draw
            jobs = [*self._keygen(seed, record=True), *self._encap(draw, record=True)]
            jobs.append(self._command(Operation.DECAP, record=True, **swapped))
            secrets.append(Secret(seed + draw, jobs))
        return secrets


class _Decapsulation(_OnEngine):
    """Its secret is the secret key. The ciphertext is always the same, and is for the fixed key.

    Any bytes load as a key, with a random support, a random monic g and a random s. So a random key
    needs no key generation.
    """

    def __init__(self, params: ParameterSet, profile: Profile, progress: Announce) -> None:
        super().__init__(params, profile, progress)
        progress("Making the fixed key")
        jobs = self._keygen(Random("fixed").randbytes(SEED_BYTES))
        jobs += [self._command(Operation.EXPORT_KEY), *self._encap(Message.made_up(params).draw)]
        [(*_, exported, _, sent)] = self.run([Secret(b"", jobs)])
        self._key = self._output(exported, self._code.secret_key_bytes)
        both = self._output(sent, params.ciphertext_bytes + HASH_BYTES)
        self._ciphertext = both[:-HASH_BYTES]
        [(*_, received)] = self.run([self.fixed()])
        if self._output(received, HASH_BYTES) != both[-HASH_BYTES:]:
            raise BuildError("the engine fails its own round trip, so no trace is reported")

    def fixed(self) -> Secret:
        return self._secret(self._key)

    def draw(self, random: Random, count: int) -> list[Secret]:
        return [self._secret(random.randbytes(len(self._key))) for _ in range(count)]

    def _secret(self, key: bytes) -> Secret:
        jobs = [self._input(key), self._command(Operation.LOAD_KEY), self._input(self._ciphertext)]
        return Secret(key, [*jobs, self._command(Operation.DECAP, record=True)])
