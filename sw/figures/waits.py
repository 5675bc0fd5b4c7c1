"""The tables of what a user waits for, from the JSON of `litepqc bench`."""

from collections.abc import Iterable

from litepqc.sw.figures.results import Json
from litepqc.sw.figures.tables import table

_HEADLINE_SET = "mceliece348864f"


def over_ethernet(runs: Iterable[Json]) -> str:
    header = ["Set", "Board", "MHz", "The engine's key, ms", "One key pair, ms", "Keys a second"]
    header += [
        "Encapsulation to a new key, ms",
        "A pair on the wire, ms",
        "The host's processor, ms",
    ]
    names = "keygen_ms", "keys_per_second", "encap_ms", "wire_ms", "host_ms"
    rows = (
        [run["params"], f"`{run['board']}`", f"{run['clock_hz'] / 1e6:g}", _engine_ms(run)]
        + [run["waited"][name] for name in names]
        for run in runs
    )
    return table(header, rows, labels=2)


def headline(runs: Iterable[Json]) -> str:
    def row(run: Json) -> list[object]:
        if waited := run.get("waited"):
            way, ms, rate = "Ethernet", waited["keygen_ms"], waited["keys_per_second"]
        else:
            seconds = run["times"]["keygen"]["seconds_with_link"]
            way, ms, rate = "Serial line", 1e3 * seconds, 1 / seconds
        return [f"`{run['board']}`", way, _engine_ms(run), ms, rate]

    header = [
        "Board",
        "Way",
        "The engine's key, ms",
        "The user's wait, ms",
        "Keys a second in a row",
    ]
    return table(header, (row(run) for run in runs if run["params"] == _HEADLINE_SET), labels=2)


def _engine_ms(run: Json) -> float:
    return 1e3 * run["keys"]["mean"] / run["clock_hz"]
