"""Where it does well and badly: the segments in which the model differs from the other rows by more than luck."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from reporter.analysis.checks.segment_bias import MARGINS
from reporter.analysis.results.classes import ChanceSegment
from reporter.analysis.results.errors import Segment
from reporter.analysis.results.root import Results
from reporter.analysis.sections.segments import OTHERS
from reporter.margins import Z

# Misses are larger or smaller from this ratio to the other rows' on.
DIFFERING_MISSES = 1.25
# A lean is worth a word from this share of the segment's average miss on.
NOTICEABLE_LEAN = 0.25
# So is a share of ranges that held, or of cases that were found, which falls this far short.
NOTICEABLE_SHORTFALL = 0.05
BRIEF_REMARKS = 5
# So many lines are kept together on one page.
SHORT_TABLE = 13

AnySegment = Segment | ChanceSegment
RemarkKind = Literal["misses_more", "misses_less", "leans", "ranges_fail", "chances_off", "finds_fewer", "wrong_more"]


@dataclass(frozen=True)
class Remark:
    kind: RemarkKind
    column: str
    segment: AnySegment
    elsewhere: float | None = None
    """The same figure for the other rows."""


@dataclass(frozen=True)
class GroupLine:
    segment: AnySegment
    marked: set[RemarkKind]


@dataclass(frozen=True, kw_only=True)
class GroupsSummary:
    tables: dict[str, list[GroupLine]]
    short_tables: list[str]
    remarks: list[Remark]
    """For each column and kind, the gravest."""
    in_brief: list[Remark]
    alike: list[str]
    """The columns without any remark."""
    unlisted: dict[str, int]
    """By column, the rows that are in no segment."""
    not_possible: list[str]
    """Of those that the study names."""


def summarise_groups(results: Results) -> GroupsSummary:
    level = results.selected.interval.level if results.selected.interval else 0
    tables, remarks = {}, []
    for column, segments in results.segments.items():
        found = [_remarks_on(column, one, _others(one, segments), level) for one in segments]
        tables[column] = [
            GroupLine(one, {remark.kind for remark in own}) for one, own in zip(segments, found, strict=True)
        ]
        gravest_last = sorted(
            (remark for own in found for remark in own if remark.segment.level != OTHERS), key=_gravity
        )
        gravest = {remark.kind: remark for remark in gravest_last}
        if len(segments) == 2 and "misses_more" in gravest:  # which says the same
            gravest.pop("misses_less", None)
        remarks += [gravest[kind] for kind in get_args(RemarkKind) if kind in gravest]
    listed = {column: sum(one.rows for one in segments) for column, segments in results.segments.items()}
    all_rows = results.selected.headline.rows
    return GroupsSummary(
        tables=tables,
        short_tables=[column for column, lines in tables.items() if len(lines) <= SHORT_TABLE],
        remarks=remarks,
        in_brief=[remark for remark in remarks if remark.kind != "misses_less"][:BRIEF_REMARKS],
        alike=[column for column, lines in tables.items() if not any(line.marked for line in lines)],
        unlisted={column: all_rows - rows for column, rows in listed.items() if rows < all_rows},
        not_possible=[name for name in results.reproduction.study.report.segments if name not in tables],
    )


def _others(segment: AnySegment, segments: Sequence[AnySegment]) -> list[AnySegment]:
    return [one for one in segments if one is not segment]


def _remarks_on(column: str, segment: AnySegment, others: list[AnySegment], level: float) -> list[Remark]:
    if isinstance(segment, Segment):
        found = _of_an_amount(segment, [one for one in others if isinstance(one, Segment)], level)
    else:
        found = _of_chances(segment, [one for one in others if isinstance(one, ChanceSegment)])
    return [Remark(kind, column, segment, elsewhere) for kind, elsewhere in found.items()]


def _of_an_amount(segment: Segment, others: list[Segment], level: float) -> dict[RemarkKind, float | None]:
    rows = [one.rows for one in others]
    found: dict[RemarkKind, float | None] = {}

    elsewhere = _mean([one.mae for one in others], rows)
    if abs(segment.mae - elsewhere) > _luck(segment, others, lambda one: one.mae_margin):
        if segment.mae > DIFFERING_MISSES * elsewhere:
            found["misses_more"] = elsewhere
        elif elsewhere > DIFFERING_MISSES * segment.mae:
            found["misses_less"] = elsewhere

    # What all rows share is no trait of this segment.
    general_lean = max(_mean([one.bias for one in others], rows) * np.sign(segment.bias), 0)
    least_lean = max(_luck(segment, others, lambda one: one.bias_margin), NOTICEABLE_LEAN * segment.mae)
    if segment.lean - general_lean > least_lean:
        found["leans"] = None

    expected = min(level, _mean([one.coverage for one in others], rows))
    if segment.coverage is not None and _falls_short(segment.coverage, expected, segment.units or segment.rows):
        found["ranges_fail"] = level
    return found


def _luck(segment: Segment, others: list[Segment], margin_of: Callable[[Segment], float | None]) -> float:
    """Of the gap between a segment's mean and that of the others.

    A small segment can lack the rare large errors, and then seems surer than it is. So its rows are taken to vary
    at least as much as the others do.
    """
    own, rows = margin_of(segment), sum(one.rows for one in others)
    if not own:
        return math.inf
    of_the_others = math.hypot(*((margin_of(one) or 0) * one.rows for one in others)) / rows
    return MARGINS * math.hypot(max(own, of_the_others * math.sqrt(rows / segment.rows)), of_the_others)


def _mean(values: Sequence[float | None], weights: Sequence[int]) -> float:
    return float(np.average([value or 0 for value in values], weights=weights))


def _of_chances(segment: ChanceSegment, others: list[ChanceSegment]) -> dict[RemarkKind, float | None]:
    found: dict[RemarkKind, float | None] = {"chances_off": None} if segment.is_off else {}
    cases, rows = [one.cases or 0 for one in others], [one.rows for one in others]
    if segment.found is not None and segment.cases and any(cases):
        elsewhere = _mean([one.found for one in others], cases)
        if _falls_short(segment.found, elsewhere, _as_one_sample(segment.cases, sum(cases))):
            found["finds_fewer"] = elsewhere
    elsewhere = _mean([one.right for one in others], rows)
    if segment.right is not None and _falls_short(segment.right, elsewhere, _as_one_sample(segment.rows, sum(rows))):
        found["wrong_more"] = elsewhere
    return found


def _falls_short(share: float, expected: float, count: float) -> bool:
    """By the variance of the less certain of the two shares, plus half a case."""
    variance = max(one * (1 - one) for one in (share, expected))
    margin = MARGINS * Z * math.sqrt(variance / count) + 0.5 / count
    return expected - share > max(margin, NOTICEABLE_SHORTFALL)


def _as_one_sample(first: int, second: int) -> float:
    """The size of a sample whose mean is as uncertain as the gap between the means of these two."""
    return first * second / (first + second)


def _gravity(remark: Remark) -> float:
    segment = remark.segment
    if isinstance(segment, Segment):
        by_kind = {"misses_more": segment.mae, "misses_less": -segment.mae, "leans": segment.lean}
        return by_kind.get(remark.kind, -(segment.coverage or 0))
    return {"finds_fewer": -(segment.found or 0), "wrong_more": -(segment.right or 0)}.get(remark.kind, segment.gap)
