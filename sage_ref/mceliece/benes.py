"""The permutation that a Beneš network's control bits stand for."""


def permutation(bits: bytes, m: int) -> list[int]:
    """What the 2m − 1 layers of `bits` make of the list [0, 1, ..., 2^m − 1]."""
    pi = list(range(2**m))
    switches = (byte >> k & 1 for byte in bits for k in range(8))
    for layer in range(2 * m - 1):
        stride = 2 ** min(layer, 2 * m - 2 - layer)
        for x in range(2**m):
            if not x & stride and next(switches):
                pi[x], pi[x + stride] = pi[x + stride], pi[x]
    return pi
