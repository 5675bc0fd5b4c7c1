"""fingerprint, restore and info: which key a file or a device has, and putting one back."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from litepqc.sw.host.cli.options import JSON, PARAMS_IF_UNTOLD, command, hardware, option, reads
from litepqc.sw.host.cli.reporting import note_source, report

if TYPE_CHECKING:
    from litepqc.sw.host.device import Device


@command(
    "print a public key's fingerprint, as the console does; this needs no device",
    reads("--pk", "public key of a KEM or of X25519"),
    PARAMS_IF_UNTOLD,
    JSON,
)
def fingerprint(options: Namespace) -> None:
    from litepqc.sw.host.schemes import find_set
    from litepqc.sw.host.sealing import sender

    named = None if options.params is None else find_set(options.params)
    found = sender.read(options.reads["--pk"], named)
    note_source(options, found.key.form)
    digits = found.fingerprint.hex()
    report(options, f"fingerprint: {digits}", params=found.name, fingerprint=digits)


@command(
    "check a KEM's secret key, and leave it in a device as if it had been made there",
    reads("--sk", "secret key to read"),
    PARAMS_IF_UNTOLD,
    JSON,
    hardware(simulated=False),
)
def restore(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, named_set
    from litepqc.sw.host.keyfiles import contents, readers
    from litepqc.sw.host.keyfiles.file_kinds import FileKind
    from litepqc.sw.host.schemes import kem_of, soundness

    sk = options.reads["--sk"]
    key, (params, *_) = readers.kem_key(sk, FileKind.SECRET_KEY, named_set(options))
    with sk.blamed():
        soundness.check_secret_key(key.data, params)
    if key.params is None:
        params = kem_of(params).form_of(key.data, params)
    with attach(options, params) as device, sk.blamed():
        restored = device.restore(key.seed or key.data, params)
    digits = contents.fingerprint(restored.public_key).hex()
    text = f"{params.name}: the device keeps the key, until it is reset or loses power"
    report(options, f"{text}\nfingerprint: {digits}", params=params.name, fingerprint=digits)


@command(
    "print a device's board, its engines and their keys",
    option("--params", "SET", "only the engine for this set, or else how to build one"),
    JSON,
    hardware(simulated=False),
)
def info(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, named_set

    params = named_set(options)
    with attach(options, params) as device:
        codes = [device.describe(params).code] if params else device.info.codes
        board, engines = device.info.board, [_engine(device, code) for code in codes]
    lines = [f"board: {board}", *(line for engine in engines for line in _lines(engine))]
    report(options, "\n".join(lines), board=board, engines=engines)


def _engine(device: Device, code: str) -> dict[str, Any]:
    from litepqc.cores.scheme import KemSet
    from litepqc.sw.host.schemes import matching

    about, state, sets = device.describe(code), device.key_state(code), matching.served_by([code])
    key = device.kept_key(sets[0]) if isinstance(sets[0], KemSet) else None
    return {
        "code": code,
        "sets": [each.name for each in sets],
        "profile": about.profile,
        "clock_hz": about.clock_hz,
        "kept": state.kept,
        "locked": state.locked,
        "has_copy": state.has_copy,
        "params": key and key.params,
        "fingerprint": key.fingerprint.hex() if key and key.fingerprint else None,
    }


def _lines(engine: dict[str, Any]) -> list[str]:
    clock = f"{engine['clock_hz'] / 1e6:g} MHz" if engine["clock_hz"] else "simulated"
    key = ["kept" if engine["kept"] else "none"]
    if engine["params"]:
        key.append(f"for {engine['params']}")
    if engine["kept"]:
        key.append("has a copy" if engine["has_copy"] else "has no copy")
    if engine["locked"]:
        key.append("locked")
    fields = {"sets": ", ".join(engine["sets"]), "profile": engine["profile"], "clock": clock}
    fields["key"] = ", ".join(key)
    if engine["params"]:
        fields["fingerprint"] = engine["fingerprint"] or "unknown"
    return [f"engine: {engine['code']}", *(f"  {name}: {text}" for name, text in fields.items())]
