"""keygen --count: key pairs in a row, each in files of its own."""

import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from litepqc.cores.scheme import AnySet
from litepqc.sw.host.cli.choices import connect
from litepqc.sw.host.cli.reporting import counted, report
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.keyfiles.files import File, Outputs
from litepqc.sw.host.keyfiles.formats import Encoder
from litepqc.sw.host.progress import Progress
from litepqc.sw.host.results import KeyPair

_MAKING = "Making key pairs"
_CHECKED_AHEAD = 1000
"""Pairs whose names are checked before any is made. Each is checked again as it is written."""
_BATCH_PAIRS, _BATCH_SECONDS = 64, 0.25


class _Count(Progress):
    """Once the keys have begun, it leaves out each one's steps, which pass too quickly to read."""

    _has_begun = False

    def begin(self, count: int) -> None:
        self._has_begun = True
        self(_MAKING, 0, count)

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None:
        if step == _MAKING or not self._has_begun:
            super().__call__(step, done, total)


def make(options: Namespace, params: AnySet, encoder: Encoder) -> None:
    count, written, cycles, attempts = options.count, 0, 0, 0
    Outputs(first_files(options), [], force=options.force)
    with connect(options, params, shown_by=(progress := _Count())) as device:
        progress.begin(count)
        started = time.monotonic()
        with closing(device.key_pairs(params.name, count, with_seed=encoder.keeps_seed)) as pairs:
            for batch in _batches(pairs):
                contents = map(encoder.pair, batch)
                files = _files(options, range(written + 1, written + len(batch) + 1))
                outputs = Outputs(files, [], force=options.force)
                outputs.write(*(each for pair in contents for each in pair))
                progress(_MAKING, written := written + len(batch), count)
                cycles += sum(keys.cycles for keys in batch)
                attempts += sum(keys.attempts for keys in batch)
        seconds = time.monotonic() - started

    text = f"{params.name}: made {counted(count, 'key pair')} as {options.pk} and {options.sk}"
    text += f", in {seconds:.1f} s and {cycles:,} cycles"
    figures = {"count": count, "cycles": cycles, "attempts": attempts, "seconds": seconds}
    report(options, text, params=params.name, **figures)


def first_files(options: Namespace) -> list[File]:
    return _files(options, range(1, min(options.count, _CHECKED_AHEAD) + 1))


def _files(options: Namespace, numbers: range) -> list[File]:
    patterns = options.writes["--pk"], options.writes["--sk"]
    return [replace(f, name=f.name.replace("{}", str(k))) for k in numbers for f in patterns]


def _batches(pairs: Iterable[KeyPair]) -> Iterator[list[KeyPair]]:
    """A write that outlasts a kill takes longer than several keys do, so they share one."""
    batch, due = list[KeyPair](), time.monotonic() + _BATCH_SECONDS
    try:
        for keys in pairs:
            batch.append(keys)
            if len(batch) == _BATCH_PAIRS or time.monotonic() > due:
                yield batch
                batch, due = [], time.monotonic() + _BATCH_SECONDS
    except DeviceError:
        yield from [batch] if batch else []
        raise
    yield from [batch] if batch else []
