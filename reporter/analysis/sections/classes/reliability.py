"""Whether "70%" means 70%: the chances that were given, beside how often they came true."""

from itertools import pairwise

import numpy as np

from reporter.analysis.evaluation import ROUNDING
from reporter.analysis.results.classes import ChanceSegment, Reliability, Standing
from reporter.analysis.sections.classes.calls import Calls
from reporter.analysis.sections.segments import Cut
from reporter.margins import Z, mean_margin

EDGES = (0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95)
FEWEST_BAND_ROWS, FEWEST_ROWS = 30, 100
# In a large table a band also has this share of the rarer outcome's rows, so that a handful cannot speak for all.
LEAST_BAND_SHARE = 0.02
# A gap matters from this size on; nearer to 0 or 1, from this share of the way to that end;
LARGE_GAP, LARGE_SHARE = 0.05, 0.4
# but never under these.
SMALLEST_GAP_NEAR_NONE, SMALLEST_GAP_NEAR_ALL = 0.002, 0.02
# This share of a gap that matters is worth a word, if it is beyond luck.
NOTICEABLE = 0.5
# Many bands are tried, so a gap must exceed its 95% margin this many times to be beyond luck, or to raise a doubt.
MARGINS, DOUBTFUL_MARGINS = 1.6, 1.25
# With a wider margin than this, chances that came true could still be well off.
WIDEST_MARGIN = 0.1


def describe_reliability(calls: Calls, clusters: np.ndarray, straying: float = 1) -> Reliability:
    """`straying` widens the margins, for rows that are known to go wrong together in ways that no cluster shows."""
    everyone = Cut(np.arange(len(calls)), low=calls.stated.min(), high=calls.stated.max())
    overall, *bands = describe_segments(calls, [everyone, *_bands(calls)], clusters, straying)
    standing, example = _judge(overall, bands)
    return Reliability(overall=overall, bands=bands, standing=standing, example=example)


def _judge(overall: ChanceSegment, bands: list[ChanceSegment]) -> tuple[Standing, ChanceSegment]:
    """The worst that can be said, with the band that shows it best."""
    faults: dict[Standing, list[ChanceSegment]] = {
        "off": [band for band in bands if band.is_off] or ([overall] if overall.is_off else []),
        "doubtful": [band for band in bands if _is_doubtful(band)],
        "rough": [band for band in bands if _is_noticeable(band)],
    }
    for standing, faulty in faults.items():
        if faulty:
            return standing, max(faulty, key=lambda band: band.gap)
    proven = [band for band in bands if band.standing == "holds"]
    return ("holds", proven[-1]) if proven and overall.rows >= FEWEST_ROWS else ("unsure", overall)


def describe_segments(calls: Calls, cuts: list[Cut], clusters: np.ndarray, straying: float = 1) -> list[ChanceSegment]:
    return [_segment(calls.take(cut.rows), cut, clusters[cut.rows], straying) for cut in cuts]


def _bands(calls: Calls) -> list[Cut]:
    """From the top down, a band reaches to the first edge that gives it enough rows and leaves enough."""
    chances, came_true = calls.stated, calls.came_true.sum()
    fewest_rows = max(FEWEST_BAND_ROWS, LEAST_BAND_SHARE * min(came_true, len(calls) - came_true))
    edges = [np.inf]
    for edge in reversed(EDGES):
        within, below = ((chances >= edge) & (chances < edges[-1])).sum(), (chances < edge).sum()
        if min(within, below) >= fewest_rows:
            edges.append(edge)
    bands = (np.flatnonzero((chances >= low) & (chances < high)) for low, high in pairwise([0, *edges[::-1]]))
    return [Cut(rows, low=chances[rows].min(), high=chances[rows].max()) for rows in bands]


def _segment(calls: Calls, cut: Cut, clusters: np.ndarray, straying: float) -> ChanceSegment:
    chance, observed = float(calls.stated.mean()), float(calls.came_true.mean())
    margin = straying * _margin(calls, clusters)
    has_a_positive = calls.decider.positive is not None
    of_the_cases = calls.called[calls.came_true]
    return ChanceSegment(
        level=cut.level,
        low=cut.low,
        high=cut.high,
        rows=len(calls),
        mean_chance=chance,
        observed=observed,
        margin=margin,
        standing=_standing(chance, abs(chance - observed), margin),
        log_loss=calls.losses.mean(),
        bias=chance - observed,
        right=np.mean(calls.called == calls.scored.y),
        cases=len(of_the_cases) if has_a_positive else None,
        found=np.mean(of_the_cases == calls.decider.positive) if has_a_positive and len(of_the_cases) else None,
    )


def _margin(calls: Calls, clusters: np.ndarray) -> float:
    """What true chances would leave to luck, plus half a row; or more, where rows of one cluster go wrong together."""
    if_true = (Z * np.sqrt(calls.stated @ (1 - calls.stated)) + 0.5) / len(calls)
    together, apart = (mean_margin(calls.leans, own) or 0 for own in (clusters, np.arange(len(calls))))
    return float(if_true) * (max(together / apart, 1) if apart > ROUNDING else 1)


def _standing(chance: float, gap: float, margin: float) -> Standing:
    if _is_large(chance, gap):
        return "off" if gap > MARGINS * margin else "unsure"
    return "holds" if margin <= WIDEST_MARGIN else "unsure"


def _is_doubtful(band: ChanceSegment) -> bool:
    return band.gap > DOUBTFUL_MARGINS * band.margin and _is_large(band.mean_chance, band.gap)


def _is_noticeable(band: ChanceSegment) -> bool:
    return band.gap > MARGINS * band.margin and _is_large(band.mean_chance, band.gap / NOTICEABLE)


def _is_large(chance: float, gap: float) -> bool:
    near_none = max(LARGE_SHARE * chance, SMALLEST_GAP_NEAR_NONE)
    near_all = max(LARGE_SHARE * (1 - chance), SMALLEST_GAP_NEAR_ALL)
    return gap > min(LARGE_GAP, near_none, near_all)
