import shutil
import sys
from functools import partial

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sw import figures
from litepqc.sw.figures import artix, bitstreams, encryption, plots, shell, tables, waits, waveform
from litepqc.sw.figures.results import KEPT, ROOT, kept, options_of, result
from litepqc.sw.host.schemes.mceliece.software import Libmceliece, MissingLibraryError

RUNS = {
    "fast": "--params mceliece348864 --area --blocks",
    "460896": "--params mceliece460896f",
    "6688128": "--params mceliece6688128f",
    "6960119": "--params mceliece6960119",
    "wide": "--params mceliece6960119f --profile profiles/wide.toml --area",
    "8192128": "--params mceliece8192128f",
    "2048": "--params m=11,t=50,n=2048",
    "3307": "--params m=12,t=66,n=3307",
    "ulx3s": "--params mceliece348864f --board ulx3s-85f",
    "ulx3s-plain": "--params mceliece348864 --board ulx3s-85f",
    "ulx3s-460896": "--params mceliece460896f --board ulx3s-85f",
    "ulx3s-8192128": "--params mceliece8192128f --board ulx3s-85f",
    "ecpix5": "--params mceliece348864f --board ecpix5-85f",
    "ecpix5-plain": "--params mceliece348864 --board ecpix5-85f",
    "ecpix5-460896": "--params mceliece460896f --board ecpix5-85f",
    "ecpix5-8192128": "--params mceliece8192128f --board ecpix5-85f",
    "i9": "--params mceliece348864f --board colorlight-i9",
    "i9-plain": "--params mceliece348864 --board colorlight-i9 --area",
    "i5": "--params mceliece348864f --board colorlight-i5",
    "i5-plain": "--params mceliece348864 --board colorlight-i5 --area",
}
OVER_ETHERNET = {
    "ecpix5-ethernet": "--params mceliece348864f --board ecpix5-85f --ethernet",
    "ecpix5-460896-ethernet": "--params mceliece460896f --board ecpix5-85f --ethernet",
    "i9-ethernet": "--params mceliece348864f --board colorlight-i9 --ethernet",
}

LEAKAGE = "leakage decap --params m=6,t=4,n=56 --traces 10000 --output build/bench/decap --force"


def main() -> None:
    reuse = options_of(figures.__doc__).reuse
    try:  # The tables need it, so say so before the long runs.
        Libmceliece(PARAMETER_SETS["mceliece348864f"])
    except MissingLibraryError as error:
        sys.exit(str(error))
    runs = {name: result(name, f"bench {options}", reuse) for name, options in RUNS.items()}
    linked = [result(name, f"bench {options}", reuse) for name, options in OVER_ETHERNET.items()]
    leakage = result("leakage", LEAKAGE, reuse)
    checks = result("predictions", "calibrate --check", reuse)["checks"]

    reference, pictures = ROOT / "docs/reference", ROOT / "docs/pictures"
    others = {"encryption": encryption.table(), "bitstreams": bitstreams.table()}
    others |= {"artix": artix.table(runs), "waited": waits.over_ethernet(linked)}
    hosts = {k: kept(f"shell-{k}", partial(shell.measure, runs[k]), reuse) for k in ("ulx3s", "i9")}
    others["shell"] = shell.whole_times((runs[k], host) for k, host in hosts.items())
    tables.rewrite(reference / "performance.md", tables.all_tables(runs) | others)
    tables.rewrite(reference / "profiles.md", {"predictions": tables.predictions(checks)})
    tables.rewrite(reference / "leakage.md", {"leakage": tables.leakage(leakage)})
    tables.rewrite(ROOT / "README.md", {"headline": tables.headline(runs)})
    tables.rewrite(ROOT / "README.md", {"waits": waits.headline([*linked, runs["ulx3s"]])})
    plots.cycles_against_area(runs.values(), pictures / "cycles-area.svg")
    plots.timeline(runs["fast"], pictures / "timeline.svg")
    waveform.draw(ROOT / KEPT, pictures / "waveform.svg")
    shutil.copy(ROOT / KEPT / "decap" / "t.png", pictures / "leakage.png")


if __name__ == "__main__":
    main()
