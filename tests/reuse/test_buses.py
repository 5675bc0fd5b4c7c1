"""`litepqc verilog --bus`, between a processor and a memory that stall and fail."""

import json
import os
import re
from itertools import product
from random import Random

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from find_libpython import find_libpython

from litepqc.cores.build import Build
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.cores.mceliece.scheme import MCELIECE, memory_map
from litepqc.cores.scheme import FORM_OFFSET
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.export.package import export_engine
from tests.programs import folder_of, yosys

TOY = find_set("m=5,t=3,n=29f")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The exports, and the case for bus_bench.py."""
    folder, memory = tmp_path_factory.mktemp("buses"), memory_map(TOY.code, SMALL, None)
    for bus in ("wishbone", "axi", "axi4"):
        for name, text in export_engine(Build(TOY, SMALL), bus=bus).files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
    bench = (folder / "mceliece_axi_tb.v").read_text()
    seed, random = bytes(32), Random(0).randbytes(8 * TOY.code.draw_bytes)
    keys = kem.keygen(TOY, seed)
    sent = kem.encap(TOY, keys.public_key, random)
    size = TOY.code.row_bytes
    rows = (keys.public_key[k : k + size] for k in range(0, len(keys.public_key), size))
    data = {
        "seed": seed,
        "random": random,
        "public_key": b"".join(row.ljust(memory.row_stride, b"\0") for row in rows),
        "secret_key": keys.secret_key,
        "ciphertext": sent.ciphertext,
        "shared_secret": sent.shared_secret,
    }
    case = {
        "data": {name: octets.hex() for name, octets in data.items()},
        "registers": {k.lower(): int(at) for k, at in re.findall(r"CSR_(\w+) = (\d+)", bench)},
        "form": MCELIECE.form_of(TOY) << FORM_OFFSET,
        **{name: getattr(memory, name) for name in ("buffer_bytes", "record_bytes", "word_bytes")},
    }
    (folder / "case.json").write_text(json.dumps(case))
    return folder


@pytest.mark.skipif(not find_libpython(), reason="cocotb needs Python's shared library")
@pytest.mark.parametrize(
    ("bus", "name"),
    [
        *product(["axi", "wishbone"], ["key_exchange", "one_error", "errors_in_the_wipe"]),
        ("axi", "registers"),
    ],
)
def test_with_stalls_on_every_channel(folder, tmp_path, monkeypatch, bus, name):
    monkeypatch.setenv("PATH", str(folder_of("iverilog", "iverilog")), prepend=os.pathsep)
    runner, where = get_runner("icarus"), {"hdl_toplevel": f"mceliece_{bus}", "build_dir": tmp_path}
    runner.build(sources=[folder / f"mceliece_{bus}.v"], **where)
    results = runner.test("tests.reuse.bus_bench", testcase=name, seed=0, test_dir=folder, **where)
    assert get_results(results) == (1, 0)


def test_every_path_from_an_input_of_axi_to_an_output_has_a_register(folder):
    script = "read_verilog mceliece_axi.v; hierarchy -top mceliece_axi; proc; flatten; opt_clean"
    yosys(f"{script}; select -assert-none i:* %co*:-$dff o:* %i", folder)


def test_the_two_spellings_of_axi_differ_only_in_name(folder):
    for ending in (".v", "_tb.v", ".md"):
        axi, axi4 = ((folder / f"mceliece_{bus}{ending}").read_text() for bus in ("axi", "axi4"))
        renamed = axi4.replace("mceliece_axi4", "mceliece_axi")
        assert sorted(renamed.splitlines()) == sorted(axi.splitlines())  # Migen's order varies.
