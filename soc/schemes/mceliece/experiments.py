"""What `litepqc leakage` runs for each core and operation, and what the secret of each is."""

from random import Random

from litepqc.cores.errors import BuildError, refusals
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import RESULT, MemoryMap, Operation
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.mceliece.sim.engine import Places
from litepqc.soc.schemes.mceliece.catalogue import trial_of
from litepqc.soc.schemes.mceliece.samples import Expansion, Message
from litepqc.soc.sim.engine_experiment import EngineExperiment
from litepqc.soc.sim.experiment import Experiment, FeedExperiment, Secret
from litepqc.soc.sim.switching import Job
from litepqc.soc.toolchain.cache import Announce

OPERATIONS = ("keygen", "decap")


def experiment(name: str, params: ParameterSet, profile: Profile, progress: Announce) -> Experiment:
    kinds = {"keygen": _KeyGeneration, "decap": _Decapsulation, "engine": _Exchange}
    if name in kinds:
        return refusals(profile, lambda: kinds[name](params, profile, progress))
    return refusals(profile, lambda: _Block(name, params, profile, progress))


class _Block(FeedExperiment):
    def __init__(
        self, name: str, params: ParameterSet, profile: Profile, progress: Announce
    ) -> None:
        self._name = name
        super().__init__(lambda r: trial_of(name, params, profile, r, easy=False).feed, progress)

    def draw(self, random: Random, count: int) -> list[Secret]:
        secrets: list[Secret] = []
        while len(secrets) < count:
            drawn = super().draw(random, count - len(secrets))
            if self._name == "key_generator":  # A failed attempt is shorter, and makes no key.
                verdicts = [outcome.words["done"][0] for [outcome] in self.run(drawn)]
                drawn = [secret for secret, good in zip(drawn, verdicts, strict=True) if good]
            secrets += drawn
        return secrets


class _OnEngine(EngineExperiment):
    def __init__(self, params: ParameterSet, profile: Profile, progress: Announce) -> None:
        self._params, self._code = params, params.code
        places = Places.packed(params.code, profile, params.code.draw_bytes)
        form = {"semi_systematic": params.semi_systematic, "confirm": params.confirm}
        super().__init__(
            Engine(MemoryMap(params.code, profile, places.end)), places, form, progress
        )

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
