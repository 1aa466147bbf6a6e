"""Was the target cut off at a limit when it was recorded?"""

from typing import NamedTuple

import numpy as np

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part
from reporter.table.types import Side

# A short scale, such as a rating, has many rows at its ends by nature.
FEWEST_DISTINCT_VALUES = 15
# A cap holds this many rows and this share of all,
FEWEST_ROWS, FEWEST_SHARE = 5, 0.01
# and this many times the rows of the values just inside it.
PILE, NEIGHBOURING_VALUES = 4, 10
# All of something, as a fraction and in percent.
WHOLE_SHARES = (1, 100)


class CapFacts(Part):
    side: Side
    value: float
    rows: int
    """Of all the rows used."""
    is_written: bool = False
    """Whether the cells themselves say so, as `>12` does."""


class _End(NamedTuple):
    side: Side
    value: float
    counts: np.ndarray
    """The training rows of each distinct value, from this end inwards."""


def find_caps(evidence: Evidence) -> list[Outcome[CapFacts]]:
    limits = evidence.resolved.table.limits[evidence.resolved.study.target.name]
    written = [CapFacts(side=limit.side, value=limit.value, rows=limit.rows, is_written=True) for limit in limits]
    piles = [pile for pile in _piles(evidence) if all(pile.side != limit.side for limit in limits)]
    return [Outcome("caution", facts) for facts in written + piles]


def _piles(evidence: Evidence) -> list[CapFacts]:
    values, counts = np.unique(evidence.evaluation.training_y, return_counts=True)
    if len(values) < FEWEST_DISTINCT_VALUES:
        return []
    ends = [_End("top", values[-1], counts[::-1]), _End("bottom", values[0], counts)]
    # Many rows at the end of the scale are a fact of life, not a limit of the record.
    target = evidence.resolved.study.target
    natural = {"top": (*WHOLE_SHARES, target.maximum), "bottom": (target.minimum,)}
    caps = [end for end in ends if end.value not in (0, *natural[end.side]) and _is_piled_up(end)]
    all_y = evidence.rows.y
    return [CapFacts(side=cap.side, value=cap.value, rows=(all_y == cap.value).sum()) for cap in caps]


def _is_piled_up(end: _End) -> bool:
    usual = end.counts[1 : 1 + NEIGHBOURING_VALUES].mean()
    return end.counts[0] >= max(FEWEST_ROWS, FEWEST_SHARE * end.counts.sum(), PILE * usual)


CHECK = Check(code="capped_target", audience="everyone", facts=CapFacts, run=find_caps, task="amount")
