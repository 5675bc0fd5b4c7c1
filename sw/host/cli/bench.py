"""bench: cycles and area, beside those of other designs."""

from argparse import Namespace

from litepqc.soc import area, wrapper
from litepqc.soc.boards import find_board
from litepqc.soc.engine_source import memory_map
from litepqc.sw.host import sizes
from litepqc.sw.host.bench.baselines import compare, published_for
from litepqc.sw.host.bench.blocks import measure_blocks
from litepqc.sw.host.bench.measure import measure
from litepqc.sw.host.bench.probe import simulate
from litepqc.sw.host.bench.report import Report
from litepqc.sw.host.bench.software import time_pqcrypto
from litepqc.sw.host.cli.common import FIRST_BUILD, profile_for, report
from litepqc.sw.host.progress import Progress


def bench(options: Namespace) -> None:
    params = sizes.parameter_set(options.params)
    profile = profile_for(options, params)
    board = None if options.board is None else find_board(options.board)
    memory = memory_map(params.code, profile, board and board.sdram_width)

    with Progress() as progress:
        # Before the simulation, which is not cached and would be lost if yosys were missing.
        cores = area.core_sizes(memory, progress) if options.area else None
        routed = options.route and wrapper.route_engine(
            memory, options.route, options.placer_seed, progress
        )
        progress.preface = FIRST_BUILD
        with simulate(params, profile, options.board, progress) as probe:
            measured = measure(probe, params, with_link=bool(board))
        blocks = measure_blocks(progress) if options.blocks else None
        progress("Timing pqcrypto")
        designs = filter(None, [*published_for(params), time_pqcrypto(params)])

    comparisons = [compare(each, params, measured, on_board=bool(board)) for each in designs]
    found = Report(params, profile, board, measured, comparisons, cores, routed, blocks)
    report(options, found.text(), **found.fields())
