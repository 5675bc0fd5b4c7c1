"""How the GF(2) systemizer cuts a matrix into strips and panels."""

from dataclasses import dataclass

from litepqc.cores.params import ceil_div


@dataclass(frozen=True)
class Geometry:
    """A `rows` by `columns` matrix, whose last `mu` pivots lie in a window of `nu` columns.

    It is loaded `lanes` columns at a time into a `strip`, and reduced a `panel` at a time. In the
    left part, strips and panels count back from the end of the window, so that only the first of
    each is narrow. In the right part, strips count on from column `rows`.
    """

    rows: int
    columns: int
    mu: int
    nu: int
    panel: int
    strip: int
    lanes: int

    def __post_init__(self) -> None:
        if any(size < 1 or size & (size - 1) for size in (self.panel, self.strip, self.lanes)):
            raise ValueError("the panel, the strip and the lanes must be powers of two")
        if self.mu % self.panel or self.nu % self.panel:
            raise ValueError(f"a panel of {self.panel} must divide mu={self.mu} and nu={self.nu}")
        if self.strip <= self.nu or self.strip < self.lanes:
            raise ValueError(f"a strip of {self.strip} must exceed the window and hold the lanes")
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
        return -self.left_end % self.strip

    @property
    def right_strips(self) -> int:
        return ceil_div(self.columns - self.rows, self.strip)
