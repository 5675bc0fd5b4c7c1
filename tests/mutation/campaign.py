"""How many mutants `litepqc core` fails with its defaults, of those that change a result.

A mutant that passes is checked again with other seeds and several times the trials. If it fails
then, it has survived. If not, it is taken to change no result.
"""

import contextlib
import io
import json
import multiprocessing
import resource
import warnings
from collections import Counter
from random import Random

from litepqc.cores.schemes import SCHEMES
from litepqc.soc.parts import needed_part
from litepqc.soc.sim.lab import ENGINE
from litepqc.sw.host.cli import main
from litepqc.sw.host.cli.simulation import has_sage
from litepqc.sw.host.lab import block_of
from litepqc.sw.host.lab.parallel import in_parallel
from tests.mutation.mutants import lines_run, mutants_of

FOR_EACH_FILE = 8
DEEPER = 6
MOST_SECONDS = 600
"""Of processor time. A run that needs more, or ends without a report, counts as hung."""
OTHER_TOYS = {"frodo": ["FrodoKEM-32-AES"]}
CAUGHT, SURVIVED, HARMLESS, UNBUILT, HUNG = "caught", "survived", "harmless", "unbuilt", "hung"


def chosen(seed=0):
    """Each mutant with a set and a core. That is the smallest core that runs the mutated line."""
    cores = []
    for name, scheme in SCHEMES.items():
        lab = needed_part(scheme, "lab").LAB
        if lab.models:
            has_sage(lab.models)  # Once, and not in each child.
        for toy in (lab.toy, *OTHER_TOYS.get(name, ())):
            for core in sorted(lab.cores.keys() - {ENGINE}):
                block, made = block_of(core, toy), []
                lines = lines_run(lambda block=block, made=made: made.append(block.harness()))
                cores.append((made[0].size, name, toy, core, lines))
    owners = {}
    for _, *owner, lines in sorted(cores, key=lambda each: each[:4]):
        owners = dict.fromkeys(lines, tuple(owner)) | owners
    for module in sorted({module for module, _ in owners}):
        found = [each for each in mutants_of(module) if (module, each.place[0]) in owners]
        for mutant in Random(f"{seed} {module}").sample(found, min(len(found), FOR_EACH_FILE)):
            yield mutant, *owners[module, mutant.place[0]]


def _core(*words):
    """The command's one run."""
    with (
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        main(["core", *words, "--json"])
    return json.loads(printed.getvalue())["runs"][0]


def _judge(mutant, toy, core, pipe):
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    warnings.simplefilter("ignore")
    mutant.apply()
    try:
        block_of(core, toy).harness()
    except Exception:
        return pipe.send((UNBUILT, ""))
    run = _core(core, "--params", toy)
    if not run["passed"]:
        return pipe.send((CAUGHT, run["fault"]))
    run = _core(core, "--params", toy, "--seed", "1", "--trials", str(DEEPER * run["trials"]))
    return pipe.send((HARMLESS, "") if run["passed"] else (SURVIVED, run["failure"]["case"]))


def verdict(mutant, toy, core):
    """What becomes of it, and why."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_judge, args=(mutant, toy, core, theirs), daemon=True)
    child.start()
    child.join()
    return ours.recv() if ours.poll() else (HUNG, "")


def campaign(sample=None, seed=0):
    """For each scheme, how many had each verdict. It prints all that were not caught.

    A `sample` takes only so many mutants, at random. A larger one includes any smaller one.
    """
    counts, mutants = {name: Counter() for name in SCHEMES}, list(chosen(seed))
    Random(seed).shuffle(mutants)
    mutants = mutants[:sample]
    verdicts = in_parallel(lambda k: verdict(mutants[k][0], *mutants[k][2:]), range(len(mutants)))
    for (mutant, scheme, _, core), (found, why) in zip(mutants, verdicts, strict=True):
        counts[scheme][found] += 1
        if found != CAUGHT:
            print(f"{found} in {core}: {mutant}  {why}", flush=True)
    return counts
