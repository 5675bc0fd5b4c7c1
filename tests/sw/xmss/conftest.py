"""A toy set with two layers of four leaves, whose keys come from the model."""

import json

import pytest

from litepqc.cores.xmss.params import TOY_SETS
from litepqc.sage_ref.xmss import signatures
from litepqc.sw.host import Device
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes.xmss.signing_key import SigningKey

TOY, SEED = TOY_SETS["XMSSMT-SHA2_4/2_256"], bytes(range(96))
PUBLIC_KEY = signatures.public_key(TOY, SEED)


def fresh_key(params=TOY, seed=SEED):
    """The file as the docs lay it out."""
    trees = [signatures.tree_nodes(params, seed, layer, 0) for layer in range(params.layers)]
    secret = seed + bytes(16) + b"".join(nodes[-1] for nodes in trees)
    public_key = signatures.public_key(params, seed)
    return SigningKey(params, public_key, secret, tuple(map(b"".join, trees))).encode()


def next_index(path):
    return SigningKey.decode(path.read_bytes()).next_index


@pytest.fixture
def port(serve):
    return serve(TOY.name, "small")


@pytest.fixture
def device(port):
    with Device(port, timeout=300) as device:
        yield device
        device.zeroize()


@pytest.fixture
def key(tmp_path, monkeypatch):
    """In the working folder, beside `pk` and the message `text`."""
    monkeypatch.chdir(tmp_path)
    for name, contents in {"sk": fresh_key(), "pk": PUBLIC_KEY, "text": b"text"}.items():
        (tmp_path / name).write_bytes(contents)
    return tmp_path / "sk"


@pytest.fixture
def litepqc(key, port, capfd):
    """Runs a command line on the toy. It returns the JSON, or else the error that is to `fail`."""

    def run(line, *, fail=False, device=port):
        status = main([*line.split(), *(["--device", device] if device else []), "--json"])
        out, error = capfd.readouterr()
        assert status == fail, error
        return error if fail else json.loads(out)

    return run
