"""The permutation that sorts the keys of the standard's FieldOrdering."""

from collections.abc import Sequence


def ordering(keys: Sequence[int]) -> list[int] | None:
    """The indices of `keys` in ascending key order, or None if two keys are equal."""
    if len(set(keys)) < len(keys):
        return None
    return sorted(range(len(keys)), key=keys.__getitem__)
