"""bench: cycles and area, beside those of other designs."""

from argparse import Namespace
from pathlib import Path

from litepqc.soc.fpga.boards import find_board
from litepqc.sw.host.cli.options import (
    BOARD,
    JSON,
    PLACER_SEED,
    PROFILE,
    command,
    flag,
    option,
    timing,
)
from litepqc.sw.host.cli.reporting import report


@command(
    "measure cycles and area, and compare with published designs",
    option("--params", "SET", "default: %(default)s", default="mceliece348864"),
    PROFILE,
    BOARD,
    timing(),
    flag("--area", "also synthesize, and size each core"),
    option("--route", "DIR", "also place and route the engine on an ECP5-85F", type=Path),
    PLACER_SEED,
    flag("--blocks", "also time the sort, the FFT and other blocks alone"),
    JSON,
)
def bench(options: Namespace) -> None:
    from litepqc.cores.build import Build
    from litepqc.soc.fpga.engine_alone import route_engine
    from litepqc.sw.host.bench import synthesis, xmss
    from litepqc.sw.host.bench.baselines import compare, published_for
    from litepqc.sw.host.bench.blocks import measure_blocks
    from litepqc.sw.host.bench.measure import measure
    from litepqc.sw.host.bench.probe import simulate
    from litepqc.sw.host.bench.report import Extras, Report
    from litepqc.sw.host.bench.software import time_pqcrypto
    from litepqc.sw.host.cli.choices import FIRST_BUILD, profile_for
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes import KemSet, find_set

    params = find_set(options.params)
    profile = profile_for(options, params)
    rates = {"clock_hz": options.clock, "sdram_rate": options.sdram_rate}
    board = None
    if options.board is not None:
        board = find_board(options.board).with_sdram_rate(options.sdram_rate)
    memory = Build(params, profile).memory(board and board.port_width)

    with Progress() as progress:
        # Before the simulation, which is not cached and would be lost if yosys were missing.
        routed = options.route and route_engine(
            memory, options.route, options.placer_seed, progress
        )
        cores = synthesis.sizes(memory, progress) if options.area else None
        progress.preface = FIRST_BUILD
        with simulate(params, profile, options.board, progress, **rates) as probe:
            if isinstance(params, KemSet):
                measured = measure(probe, params, with_link=bool(board))
            else:
                measured = xmss.measure(probe, params)
        blocks = measure_blocks(progress) if options.blocks else None
        if isinstance(measured, xmss.Measurement):
            found = xmss.Report(params, profile, board, measured, Extras(cores, routed, blocks))
        else:
            progress("Timing pqcrypto")
            designs = filter(None, [*published_for(params), time_pqcrypto(params)])
            ratios = [compare(each, params, measured, on_board=bool(board)) for each in designs]
            found = Report(params, profile, board, measured, ratios, cores, routed, blocks)
    report(options, found.text(), **found.fields())
