"""Conversions between lists of elements and the bit-sliced words of `gf_vector`."""


def to_planes(field, elements):
    return [sum((x >> k & 1) << j for j, x in enumerate(elements)) for k in range(field.m)]


def from_planes(planes, lanes):
    return [sum((plane >> j & 1) << k for k, plane in enumerate(planes)) for j in range(lanes)]


def to_words(shape, elements):
    """The words of a vector. The padding is not zero, since it must make no difference."""
    padded = [*elements, *[2**shape.field.m - 1] * (-shape.length % shape.lanes)]
    starts = range(0, shape.length, shape.lanes)
    return [to_planes(shape.field, padded[start : start + shape.lanes]) for start in starts]


def from_words(shape, words):
    return [x for word in words for x in from_planes(word, shape.lanes)][: shape.length]


def chunks(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]
