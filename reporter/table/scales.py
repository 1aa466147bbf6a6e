"""Whether the letters after a column's numbers multiply them, as in 973K, or are a unit, as in 300 K."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from reporter.table.numbers import are_nearer

# People turn to K where the bare numbers end, and to M where K does. So, multiplied out, the groups should meet.
# These are the ratios between two groups that count as meeting, as near, and as still one column.
MEETING, NEAR, ONE_COLUMN = 3, 50, 1000


def are_scales(sizes: Mapping[float, np.ndarray]) -> bool:
    """`sizes` holds the positive numbers as they are written, by the scale that follows them; 1 for none."""
    scales = sorted(scale for scale in sizes if scale != 1)
    if len(scales) > 1:
        multiplied = [sizes[scale] * scale for scale in scales]
        return all(gap_between(lower, higher) < ONE_COLUMN for lower, higher in pairwise(multiplied))
    if not scales or 1 not in sizes:
        return False
    written, bare = sizes[scales[0]], sizes[1]
    if scales[0] < 1:  # 97% stands beside 0.95 or 95, and not after it
        return are_nearer(np.median(written) * scales[0], np.median(written), to=np.median(bare))
    gap = gap_between(written * scales[0], bare)
    are_alike_as_written = written.min() <= np.median(bare) <= written.max()
    return gap <= (MEETING if are_alike_as_written else NEAR)


def gap_between(some: np.ndarray, others: np.ndarray) -> float:
    """The ratio between the nearest ends of two groups of positive numbers, or 1 if they overlap."""
    return float(max(some.min() / others.max(), others.min() / some.max(), 1))
