"""How the GF(2) systemizer cuts a matrix into strips and panels."""

from dataclasses import dataclass

from litepqc.cores.common.bits import ceil_div, require_power_of_two

MEAN_ATTEMPTS = 3.5
"""How many random square matrices it takes to find an invertible one."""


@dataclass(frozen=True)
class Geometry:
    """A `rows` by `columns` matrix, whose last `mu` pivots lie in a window of `nu` columns.

    It is loaded `lanes` columns at a time into a `strip`, and reduced a `panel` at a time. If it is
    `buffered`, a strip is loaded while the one before it is reduced. In the left part, strips and
    panels count back from the end of the window, so that only the first of each is narrow. In the
    right part, strips count on from column `rows`, but are reduced from the highest down. The
    lowest shares columns with the window, and so could not be loaded before that is settled.

    If the highest is narrow, its columns may ride as a `tail` in the low end of the last left
    strip, which every record passes through anyway.
    """

    rows: int
    columns: int
    mu: int
    nu: int
    panel: int
    strip: int
    lanes: int
    buffered: bool = False

    def __post_init__(self) -> None:
        require_power_of_two("panel", self.panel)
        if self.mu % self.panel or self.nu % self.panel:
            raise ValueError(f"a panel of {self.panel} must divide mu={self.mu} and nu={self.nu}")
        if self.strip <= self.nu or self.strip < self.lanes:
            raise ValueError(f"a strip of {self.strip} must exceed the window and hold the lanes")
        if self.lanes < 1 or self.strip % self.panel or self.strip % self.lanes:
            raise ValueError(
                f"a strip of {self.strip} must be a multiple of its panel of {self.panel} and of "
                f"its {self.lanes} lanes"
            )
        if not self.mu < self.rows < self.columns or not self.rows <= self.left_end <= self.columns:
            raise ValueError(f"a window of {self.mu} by {self.nu} does not fit the matrix")

    @property
    def left_end(self) -> int:
        """The column after the window."""
        return self.rows - self.mu + self.nu

    @property
    def panels(self) -> int:
        return ceil_div(self.rows, self.panel)

    @property
    def absent(self) -> int:
        """Columns that the first panel lacks."""
        return -self.rows % self.panel

    @property
    def margin(self) -> int:
        """Columns that the first strip lacks."""
        return -(self.left_end + self.tail) % self.strip

    @property
    def left_cycles(self) -> int:
        """A rough bound on those of the left part, with the records on chip."""
        passes = self.panels + self.strip // self.lanes
        return (
            ceil_div(self.left_end, self.strip) * passes * (self.rows + 4 * self.panel + self.lanes)
        )

    @property
    def right_strips(self) -> int:
        return ceil_div(self.columns - self.rows, self.strip)

    @property
    def tail(self) -> int:
        """The width of the tail in whole panels, or 0.

        It saves a strip's passes, but pushes columns into earlier strips, which then need more.
        Failed attempts pay for those too.
        """
        width = ceil_div((self.columns - self.rows) % self.strip, self.panel) * self.panel
        if self.right_strips < 2 or width + self.nu > self.strip or self._split(width) <= 0:
            return 0
        added = self._early_passes(width) - self._early_passes(0)
        return width if added * MEAN_ATTEMPTS < self.panels else 0

    @property
    def right_starts(self) -> range:
        """The first column of each right strip that is loaded by itself, in their order."""
        return range(self.rows, self.columns, self.strip)[::-1][bool(self.tail) :]

    @property
    def split(self) -> int:
        """The first left column of the last left strip."""
        return self._split(self.tail)

    @property
    def jumps(self) -> dict[int, int]:
        """The columns that lead into the tail and out of it, and the one that follows each."""
        start = self.right_starts[0] + self.strip
        return {self.split - 1: start, start + self.tail - 1: self.split} if self.tail else {}

    def _split(self, tail: int) -> int:
        return self.left_end + tail - self.strip

    def _early_passes(self, tail: int) -> int:
        """Passes in all left strips but the last."""
        return sum(ceil_div(end, self.panel) for end in range(self._split(tail), 0, -self.strip))
