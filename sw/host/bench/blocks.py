"""Times cores alone in Amaranth's simulator, and checks each by plain arithmetic."""

from dataclasses import dataclass

from amaranth import Value
from amaranth.sim import Simulator
from amaranth.sim._async import SimulatorContext  # The stubs omit the public re-export.

from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import FAST
from litepqc.soc.schemes.mceliece import trials
from litepqc.soc.toolchain.cache import Announce, silent
from litepqc.sw.host.errors import DeviceError

CODE = CODES["mceliece6960119"]
LOCATOR_LANES, FFT_LANES = 32, 64
LOCATOR_MULTIPLIERS = 2 * LOCATOR_LANES + 1 + 4  # Two a lane, the quotient's and the inverter's.
FFT_MULTIPLIERS = FFT_LANES + 6  # Radix conversion has one for each twist.
PRODUCT_LANES = 16
MATRIX = 128, 512

_MAX_CYCLES = 200_000


@dataclass(frozen=True)
class BlockFigures:
    """Our figures for a core, beside those that Wang published for the same work."""

    name: str
    cycles: int
    multipliers: int
    published_cycles: int
    published_multipliers: int


Block = BlockFigures  # Its name in version 0.1.0.


def measure_blocks(progress: Announce = silent) -> list[BlockFigures]:
    field, t = CODE.field, CODE.t
    progress("Simulating the sorter")
    sort = cycles(trials.sort(field.m, FAST.sort_stages))
    progress("Simulating Berlekamp-Massey")
    locator = cycles(trials.locator(field, t, LOCATOR_LANES))
    progress("Simulating the FFT")
    fft = cycles(trials.fft(field, t, FFT_LANES))
    progress("Simulating the blocks that the KEM does not use")
    shuffle, reduction = cycles(trials.shuffle(field.m)), cycles(trials.reduction(*MATRIX))
    product = cycles(trials.product(CODE, PRODUCT_LANES, karatsuba=True, count=1))
    return [
        BlockFigures(f"Merge sort of {CODE.q} keys", sort, 0, 147_505, 0),
        BlockFigures(f"Berlekamp-Massey, t = {t}", locator, LOCATOR_MULTIPLIERS, 2_619, 120),
        BlockFigures(f"FFT, {CODE.q} points, degree {t}", fft, FFT_MULTIPLIERS, 603, 72),
        BlockFigures(f"Fisher-Yates shuffle of {CODE.q}, not constant-time", shuffle, 0, 23_635, 0),
        BlockFigures(f"Karatsuba product, t = {t}", product, PRODUCT_LANES * 3 // 2 + 1, 377, 20),
        BlockFigures("GF(2) reduction, {} × {}".format(*MATRIX), reduction, 0, 0, 0),
    ]


def cycles(trial: trials.Trial) -> int:
    """From the first word that is offered to the last that comes out, which must all be right."""
    core, elapsed = trial.core, 0
    waiting = {name: list(reversed(words)) for name, words in trial.inputs.items()}
    found: dict[str, list[int]] = {name: [] for name in trial.outputs}

    async def drive(ctx: SimulatorContext) -> None:
        nonlocal elapsed
        for name in found:
            ctx.set(getattr(core, name).ready, 1)
        while elapsed < _MAX_CYCLES and len(found["o"]) < len(trial.outputs["o"]):
            for name, words in waiting.items():
                port = getattr(core, name)
                ctx.set(port.valid, bool(words))
                ctx.set(Value.cast(port.payload), words[-1] if words else 0)
                if words and ctx.get(port.ready):
                    words.pop()
            for name, words in found.items():
                if ctx.get((port := getattr(core, name)).valid):
                    words.append(ctx.get(Value.cast(port.payload)))
            elapsed += 1
            await ctx.tick()

    simulator = Simulator(core)
    simulator.add_clock(1e-8)
    simulator.add_testbench(drive)
    simulator.run()
    for name, expected in trial.outputs.items():
        masked = [a & b for a, b in zip(found[name], trial.defined(name), strict=False)]
        if masked != list(expected):
            raise DeviceError(
                f"{type(core).__name__} gives a wrong result, so no figure is reported"
            )
    return elapsed
