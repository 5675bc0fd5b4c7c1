"""Drives a core's `activity` port, which has a flag for each stage that is at work."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import enum

from litepqc.cores.common.bits import any_of

Port: TypeAlias = "Signal | enum.FlagView[Any]"


def show(m: Module, port: Port, stages: Mapping[Any, Value], *parts: Port) -> None:
    """Drives `port` with the `stages` that are high, and with the activity of `parts`."""
    own = (Mux(active, stage.value, 0) for stage, active in stages.items())
    m.d.comb += Value.cast(port).eq(any_of([*own, *map(Value.cast, parts)]))
