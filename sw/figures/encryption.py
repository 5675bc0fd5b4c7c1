"""Times bare encryption, with a row of the public key in each word of the port."""

from dataclasses import replace
from random import Random

from litepqc.cores.mceliece.interface import Operation
from litepqc.sage_ref.mceliece import niederreiter
from litepqc.sw.figures import tables
from litepqc.sw.figures.results import ROOT, Json
from litepqc.sw.host import Device
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.schemes.mceliece.baselines import published_for
from litepqc.sw.host.schemes.mceliece.parameter_sets import parameter_set

PROFILE = ROOT / "profiles" / "row.toml"
SETS = ("m=11,t=50,n=2048", "m=12,t=66,n=3307", "mceliece6960119")


def measure(name: str) -> Json:
    """Our cycles and Wang's. Our port is the narrowest that holds a row.

    The key is a random matrix, since an engine without key generation cannot make one.
    """
    params, rng = parameter_set(name), Random(0)
    code = params.code
    width = 1 << (code.k - 1).bit_length()
    profile = replace(find_profile(PROFILE), port_width=width)
    rows = [rng.getrandbits(code.k) for _ in range(code.mt)]
    key = b"".join(row.to_bytes(code.row_bytes, "little") for row in rows)
    positions = rng.sample(range(code.n), code.t)
    with Device.simulate(params, profile, operations=(Operation.ENCAP, Operation.ENCRYPT)) as soc:
        sent = soc.encrypt(key, niederreiter.error_vector(code, positions))
    if sent.ciphertext != niederreiter.encode(code, rows, positions):
        raise SystemExit(f"the ciphertext for {name} is not the model's, so no figure is reported")
    return {
        "Set": name,
        "Cycles": sent.cycles,
        "Bits of the port": width,
        "Wang's cycles": published_for(params)[0].cycles["encap"],
        "Wang's bits a cycle": code.mt,
    }


def table() -> str:
    rows = [measure(name) for name in SETS]
    return tables.table(list(rows[0]), (row.values() for row in rows), labels=1)
