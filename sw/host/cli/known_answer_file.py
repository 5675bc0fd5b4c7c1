"""kat --file: every case of one of NIST's known-answer files, on the hardware."""

from argparse import Namespace
from pathlib import Path

from litepqc.cores.scheme import AnySet, KemSet
from litepqc.sw.host.cli.choices import connect, named_set
from litepqc.sw.host.cli.reporting import counted, made, report
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.keyfiles import text
from litepqc.sw.host.keyfiles.files import File, Outputs, read
from litepqc.sw.host.known_answers import files, kems
from litepqc.sw.host.known_answers.cases import Case
from litepqc.sw.host.known_answers.files import ANSWERS, Entry, KnownAnswers
from litepqc.sw.host.schemes import find_outline, find_set, kem_of, only_kem


def kat_file(options: Namespace) -> None:
    source = options.reads["--file"]
    known, params = _read(source, named_set(options))
    if known.is_request:
        _answer(options, source, known.entries, params)
    elif options.output is None:
        _check(options, source, known.entries, params)
    else:
        raise source.error("has its answers already, so there is nothing to write to --output")


def _read(source: File, named: AnySet | None) -> tuple[KnownAnswers, KemSet]:
    log = text.clean(read(source))
    with source.blamed():
        known = files.decode(log)
        if not (named or known.name):
            raise InputError("does not name its parameter set; give --params")
        params = only_kem(named or find_set(str(known.name)))
        if not named and known.is_of_round_3(params):
            params = kem_of(params).of_round_3(params)
        titled = params if known.name is None else only_kem(find_outline(known.name))
        if params.name not in (titled.name, kem_of(titled).of_round_3(titled).name):
            raise InputError(f"is for {known.name}, but --params is {params.name}")
        known.check(params)
    return known, params


def _answer(options: Namespace, source: File, entries: list[Entry], params: KemSet) -> None:
    if options.output is None and Path(source.name).suffix.lower() != ".req":
        raise source.error("has no answers, and is not called *.req; give --output for them")
    name = str(Path(source.name).with_suffix(".rsp")) if options.output is None else options.output
    output = File("--output", name, secret=True)
    outputs = Outputs([output], [source], force=options.force)

    cases: list[tuple[int, Case]] = []
    for entry, case, decapsulates in _run(options, entries, params):
        if not decapsulates:
            raise DeviceError(f"decapsulation gives another secret for {entry}")
        cases.append((entry.count, case))
    outputs.write(files.encode(params, cases))

    summary = f"{made(params, outputs)}, with {counted(len(cases), 'record')}"
    fields = {"passed": True, "records": len(cases), "failures": [], "output": name}
    report(options, summary, params=params.name, **fields)


def _check(options: Namespace, source: File, entries: list[Entry], params: KemSet) -> None:
    lines: list[str] = []
    failures: list[dict[str, object]] = []
    for entry, case, decapsulates in _run(options, entries, params):
        checks = {name: getattr(case, name) == entry.values[name] for name in ANSWERS}
        wrong = [name for name, ok in (checks | {"decapsulation": decapsulates}).items() if not ok]
        lines.append(f"FAILED: {entry}: {', '.join(wrong)}" if wrong else f"ok: {entry}")
        if wrong:
            failures.append({"count": entry.count, "wrong": wrong})

    lines.append(
        f"{params.name}: {len(entries) - len(failures)} of {counted(len(entries), 'record')} right"
    )
    fields = {"passed": not failures, "records": len(entries), "failures": failures, "output": None}
    report(options, "\n".join(lines), params=params.name, **fields)
    if failures:
        raise DeviceError(
            f"the hardware and {source.name} differ in {counted(len(failures), 'record')}"
        )


def _run(
    options: Namespace, entries: list[Entry], params: KemSet
) -> list[tuple[Entry, Case, bool]]:
    """Each entry with the hardware's case, and whether decapsulation gives its secret."""
    with connect(options, params) as device:
        made = ((each, kems.run_case(device, params, each.values["seed"])) for each in entries)
        return [(each, new, kems.decapsulates(device, params, new)) for each, new in made]
