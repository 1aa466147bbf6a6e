"""Even samples of rows, which need no seed."""

import numpy as np


def every_nth(rows: int, most: int) -> slice:
    """All of fewer than `most` rows, and otherwise a stride that leaves between half as many and `most`."""
    return slice(None, None, rows // most + 1)


def spread_over(rows: int, most: int) -> np.ndarray:
    """The positions of exactly `most` rows from the first to the last, or of all if there are fewer."""
    return np.linspace(0, rows - 1, min(rows, most)).round().astype(int)
