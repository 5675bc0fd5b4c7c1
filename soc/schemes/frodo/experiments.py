"""What `litepqc leakage` runs for each core and operation, and what the secret of each is."""

from random import Random

from litepqc.cores.common.bits import joined
from litepqc.cores.engine.machine import STATE_BYTES
from litepqc.cores.errors import BuildError, refusals
from litepqc.cores.frodo.engine import Engine
from litepqc.cores.frodo.interface import MemoryMap, Operation
from litepqc.cores.frodo.params import ParameterSet
from litepqc.cores.frodo.profiles import Profile
from litepqc.cores.frodo.sim.engine import buffers_for
from litepqc.soc.schemes.frodo import plain_model
from litepqc.soc.schemes.frodo.trials import TRIALS
from litepqc.soc.sim.engine_experiment import EngineExperiment
from litepqc.soc.sim.experiment import Experiment, FeedExperiment, Secret
from litepqc.soc.sim.switching import Job
from litepqc.soc.toolchain.cache import Announce

OPERATIONS = ("keygen", "decap")


def experiment(name: str, params: ParameterSet, profile: Profile, progress: Announce) -> Experiment:
    def make() -> Experiment:
        kinds = {"keygen": _KeyGeneration, "decap": _Decapsulation, "engine": _Exchange}
        if name in kinds:
            return kinds[name](params, profile, progress)
        return FeedExperiment(lambda r: TRIALS[name](r, params.lattice, profile).feed, progress)

    return refusals(profile, make)


class _OnEngine(EngineExperiment):
    def __init__(self, params: ParameterSet, profile: Profile, progress: Announce) -> None:
        self._params, places = params, buffers_for(params.lattice)
        engine = Engine(MemoryMap(params.lattice, profile, places.end))
        super().__init__(engine, places, {"ephemeral": params.ephemeral}, progress)

    def prelude(self, random: Random) -> list[Job]:
        """It seeds the generator, so every trace has its own masks, even with the fixed secret."""
        seed = random.randbytes(STATE_BYTES)
        stir = self._command(Operation.STIR, length=len(seed))
        return [*super().prelude(random), self._input(seed), stir]

    def _keygen(self, seed: bytes) -> list[Job]:
        return [self._input(seed), self._command(Operation.KEYGEN, record=True)]


class _KeyGeneration(_OnEngine):
    """Its secret is the seed."""

    def draw(self, random: Random, count: int) -> list[Secret]:
        seeds = (random.randbytes(self._params.seed_bytes) for _ in range(count))
        return [Secret(seed, self._keygen(seed)) for seed in seeds]


class _Exchange(_OnEngine):
    """Its secret is the seed of a key, and then the random bytes of an encapsulation."""

    def draw(self, random: Random, count: int) -> list[Secret]:
        secrets: list[Secret] = []
        swapped = {"input": self._places.output, "output": self._places.input}
        for _ in range(count):
            seed, draw = map(random.randbytes, (self._params.seed_bytes, self._params.random_bytes))
            jobs = [*self._keygen(seed), self._input(draw)]
            jobs.append(self._command(Operation.ENCAP, record=True))
            jobs.append(self._command(Operation.DECAP, record=True, **swapped))
            secrets.append(Secret(seed + draw, jobs))
        return secrets


class _Decapsulation(_OnEngine):
    """Its secret is S. The ciphertext and the rest of the key are always those of the fixed S."""

    def __init__(self, params: ParameterSet, profile: Profile, progress: Announce) -> None:
        super().__init__(params, profile, progress)
        draws = map(Random("fixed").randbytes, (params.seed_bytes, params.random_bytes))
        self._known = plain_model.exchange(params, *draws)
        self._place = params.lattice.secret_key_fields["secret"]
        [(*_, received)] = self.run([self.fixed()])
        if self._output(received, params.shared_secret_bytes) != self._known.shared_secret:
            raise BuildError("the engine decapsulates wrongly, so no trace is reported")

    def fixed(self) -> Secret:
        return self._secret(self._known.secret_key[self._place.start : self._place.stop])

    def draw(self, random: Random, count: int) -> list[Secret]:
        lattice, size = self._params.lattice, len(self._place)
        entries = (plain_model.sampled(lattice, random.randbytes(size)) for _ in range(count))
        return [self._secret(joined((entry % 2**16 for entry in each), 2)) for each in entries]

    def _secret(self, secret: bytes) -> Secret:
        key = bytearray(self._known.secret_key)
        key[self._place.start : self._place.stop] = secret
        jobs = [self._input(bytes(key)), self._command(Operation.LOAD_KEY)]
        jobs += [self._input(self._known.ciphertext), self._command(Operation.DECAP, record=True)]
        return Secret(secret, jobs)
