"""Conversions between lists of elements and the bit-sliced words of `gf_vector`."""


def to_planes(field, elements):
    return [sum((x >> k & 1) << j for j, x in enumerate(elements)) for k in range(field.m)]


def from_planes(planes, lanes):
    return [sum((plane >> j & 1) << k for k, plane in enumerate(planes)) for j in range(lanes)]


def chunks(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]
