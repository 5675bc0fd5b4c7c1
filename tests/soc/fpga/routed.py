"""The routed builds whose sizes and profiles McEliece's predictions must match."""

from litepqc.soc.fpga.routed import routed_builds


def mceliece_alone():
    return [each for each in routed_builds() if each.scheme == "mceliece" and not each.beside]
