"""What the cores are working on, for a profiler to watch."""

from amaranth.lib import enum


class Activity(enum.Flag, shape=16):
    """Several stages may be at work in one cycle. None of them shows a secret that is kept."""

    HASH = 1 << 0
    """SHAKE256 expands a seed, or hashes."""
    SORT = 1 << 1
    """The field ordering is sorted."""
    GOPPA = 1 << 2
    """The Goppa polynomial is found."""
    TABLES = 1 << 3
    """The table of 1/g is filled."""
    COLUMNS = 1 << 4
    """The strip takes columns of the matrix, or waits for them."""
    PIVOTS = 1 << 5
    """Pivots are found, and enter the replay array's tables."""
    REPLAY = 1 << 6
    """The replay array updates a row in this very cycle."""
    RECORDS = 1 << 7
    """The replay array waits for a record, or the records are wiped."""
    PUBLIC_KEY = 1 << 8
    """The public key is written, or is read and multiplied by the error."""
    CONTROL_BITS = 1 << 9
    """Control bits are computed, or applied by the Beneš network."""
    SAMPLE = 1 << 10
    """An error is drawn."""
    SYNDROMES = 1 << 11
    """The ciphertext's syndromes are summed, from either reading."""
    LOCATOR = 1 << 12
    """Berlekamp-Massey finds the error locator."""
    ROOTS = 1 << 13
    """The FFT finds its roots."""
    CHECK = 1 << 14
    """The roots' syndromes are compared with the ciphertext's."""
