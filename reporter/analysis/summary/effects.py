"""Which effects the report lists, each for a step that can be quoted; and a worked example that adds up as shown."""

import math
from dataclasses import dataclass

import numpy as np

from reporter.analysis.results.effects import Effect, Estimate, JointEffect, Reason
from reporter.analysis.results.root import Results
from reporter.analysis.summary.drivers import DriversSummary, ShapeSummary, clear_leaders
from reporter.analysis.summary.shared import Shortlist
from reporter.grouping import grouped
from reporter.study.orders import natural_order

# So many of the leading inputs are listed, with those that the error is broken down by. Of a narrow table, all.
LEADERS, NARROW_TABLE = 8, 12
# So many levels are listed if they have an order. Otherwise so many of the highest, and as many of the lowest.
LEVELS_IN_ORDER, LEVELS_AT_EACH_END = 12, 3
BRIEF_LINES = 7
# A straight line can pass it, but no chance moves by more.
WHOLE_CHANCE = 1
# The lead quotes one of so many.
QUOTABLE = 3
# An effect, or the example's estimate, is shown with so many digits, and the figures beside it to the same place.
DIGITS = 3
# An effect has fewer where its margin would get more than these, and the example more where its largest part needs it.
FEWER_DIGITS = 2
# Two figures for one effect are both listed if they differ by this share of the margin.
DIFFERING_SHARE = 0.5
# A gap between two levels is plain to see from this share of their chart's span on.
PLAIN_SHARE = 0.3


class Quoted(Estimate):
    """All three figures are whole multiples of `precision`, a power of ten."""

    precision: float


@dataclass(frozen=True)
class EffectLine:
    effect: Effect
    per_step: Quoted
    percent: Quoted | None
    without_extremes: Quoted | None
    is_clear: bool
    """Before it was rounded."""


@dataclass(frozen=True, kw_only=True)
class EffectGroup:
    """An amount, or the levels that are set against one reference."""

    column: str
    lines: Shortlist[EffectLine]
    """With the columns that are like it moving along, if it has such."""
    held_equal: EffectLine | None
    """And without, where that makes a difference."""
    moving_along: list[str]
    is_a_date: bool
    is_curved: bool
    """Whether its shape shows that one figure per step fits it badly."""
    is_charted_in_another_order: bool
    together_with: list[str]
    overlaps: list[str]

    @property
    def strongest(self) -> EffectLine:
        return max(self.lines.shown, key=lambda line: (line.is_clear, abs(line.per_step.size)))

    @property
    def can_be_quoted(self) -> bool:
        """Without a proviso that would change how it is understood."""
        differs_from_its_chart = self.is_curved or self.is_charted_in_another_order
        figure, is_a_chance = self.strongest.per_step, self.strongest.effect.of_class is not None
        looks_wrong = figure.nearest_end == 0 or (is_a_chance and abs(figure.size) >= WHOLE_CHANCE)
        return not (differs_from_its_chart or looks_wrong or self.overlaps or self.strongest.without_extremes)

    @property
    def is_one_line(self) -> bool:
        return self.lines.total == 1


@dataclass(frozen=True, kw_only=True)
class EffectsSummary:
    groups: list[EffectGroup]
    in_brief: list[EffectGroup]
    quoted: EffectGroup | None
    has_percentages: bool
    unlisted: int
    """Columns."""
    counted_with: dict[str, list[str]]
    """By column, those whose effects it includes, where either is of interest."""


@dataclass(frozen=True, kw_only=True)
class ExampleSummary:
    """All its figures are whole multiples of `precision`."""

    precision: float
    typical: float
    reasons: list[tuple[Reason, float]]
    means: dict[str, float | None]
    """By column, of the training rows."""
    rest: float
    has_rest: bool
    estimate: float


def summarise_effects(results: Results, drivers: DriversSummary) -> EffectsSummary | None:
    """Among many inputs of no use, some would pass for clear by luck."""
    if not results.effects or not results.effects_fit or not results.selected.headline.is_useful:
        return None
    by_column = grouped(results.effects, key=lambda effect: effect.column)
    listed = _listed_columns(results, by_column)
    groups = [
        _group(own, results, drivers)
        for name in listed
        for own in grouped(by_column[name], key=lambda effect: effect.reference).values()
    ]
    worth_listing = [group for group in groups if not _is_an_idle_part_of_the_calendar(group)]
    clear = [group for group in worth_listing if group.strongest.is_clear]
    leaders = {one.column for one in clear_leaders(results.drivers.importance)}
    by_leader = grouped(results.effects_fit.counted_with, key=results.effects_fit.counted_with.__getitem__)
    return EffectsSummary(
        groups=worth_listing,
        in_brief=worth_listing[:BRIEF_LINES],
        quoted=next((group for group in clear[:QUOTABLE] if group.can_be_quoted), None),
        has_percentages=all(effect.percent for effect in results.effects),
        unlisted=len(by_column) - len(listed),
        counted_with={name: others for name, others in by_leader.items() if name in listed or leaders & set(others)},
    )


def summarise_example(results: Results) -> ExampleSummary | None:
    example = results.example
    if example is None or not example.reasons or not results.selected.headline.is_useful:
        return None
    largest_part = abs(example.reasons[0].effect)
    precision = min(_precision_for(abs(example.estimate), DIGITS), _precision_for(largest_part, FEWER_DIGITS))
    typical, estimate = round(example.typical / precision), round(example.estimate / precision)
    parts = [round(reason.effect / precision) for reason in example.reasons]
    rest = estimate - typical - sum(parts)
    return ExampleSummary(
        precision=precision,
        typical=typical * precision,
        reasons=[(reason, part * precision) for reason, part in zip(example.reasons, parts, strict=True)],
        means={column.name: column.mean for column in results.columns if column.distinct > 2},
        rest=rest * precision,
        has_rest=bool(example.other_columns or rest),
        estimate=estimate * precision,
    )


def _listed_columns(results: Results, by_column: dict[str, list[Effect]]) -> list[str]:
    """The weightiest first. A column that is like a weightier one is listed only in a narrow table."""
    importance = results.drivers.importance
    ranking = dict.fromkeys([*(name for one in importance for name in one.columns), *by_column])
    if len(by_column) <= NARROW_TABLE and not results.series:
        return [name for name in ranking if name in by_column]
    telling = [
        one.column for one in importance if one.is_clear or any(own.is_clear for own in by_column.get(one.column, []))
    ]
    wanted = [*telling[:LEADERS], *results.reproduction.study.report.segments, *results.segments]
    return [name for name in ranking if name in wanted and name in by_column]


def _group(effects: list[Effect], results: Results, drivers: DriversSummary) -> EffectGroup:
    first = effects[0]
    column = next(column for column in results.columns if column.name == first.column)
    shown = _shown_levels(effects, column.order) if first.level is not None else effects
    moving_along = first.joint.columns if first.joint else []
    together_with = list(dict.fromkeys(name for effect in shown for name in effect.together_with))
    alike = [name for one in results.drivers.importance if column.name in one.columns for name in one.columns]
    overlaps = dict.fromkeys([*(name for effect in shown for name in effect.overlaps), *alike])
    # A size cannot grow while its square stays as it is.
    has_formulas = any(one.formula for one in results.columns if one.name in (column.name, *moving_along))
    shapes = [one for one in drivers.shapes if one.shape.column == column.name]
    return EffectGroup(
        column=column.name,
        lines=Shortlist([_line(effect, effect.joint or effect) for effect in shown], total=len(effects)),
        held_equal=_line(first, first) if _depends_on_what_is_held(first) and not has_formulas else None,
        moving_along=moving_along,
        is_a_date=column.role == "date",
        is_curved=first.level is None and any(one.is_curved for one in shapes),
        is_charted_in_another_order=any(_is_in_another_order(shown, one) for one in shapes if one.course == "levels"),
        together_with=together_with,
        overlaps=[name for name in overlaps if name not in (column.name, *together_with, *moving_along)],
    )


def _depends_on_what_is_held(effect: Effect) -> bool:
    joint = effect.joint
    return joint is not None and abs(effect.size - joint.size) > DIFFERING_SHARE * (joint.high - joint.size)


def _is_in_another_order(effects: list[Effect], charted: ShapeSummary) -> bool:
    """Whether a level that is plainly above another in the chart is below it here."""
    here = {effects[0].reference: 0.0} | {effect.level: effect.size for effect in effects}
    there = {bar.name: bar.value for bar in charted.bars if bar.name in here}
    plain_gap = PLAIN_SHARE * charted.size
    return any(there[one] - there[other] > plain_gap and here[one] < here[other] for one in there for other in there)


def _is_an_idle_part_of_the_calendar(group: EffectGroup) -> bool:
    return group.is_a_date and group.strongest.effect.level is not None and not group.strongest.is_clear


def _shown_levels(effects: list[Effect], grades: list[str]) -> list[Effect]:
    by_level = {str(effect.level): effect for effect in effects}
    order = natural_order(list(by_level), grades) if len(effects) <= LEVELS_IN_ORDER else None
    if order:
        return [by_level[level] for level in order]
    highest_first = sorted(effects, key=lambda effect: -effect.size)
    del highest_first[LEVELS_AT_EACH_END:-LEVELS_AT_EACH_END]
    return highest_first


def _line(effect: Effect, figures: Effect | JointEffect) -> EffectLine:
    percent = _quoted(figures.percent, factor=1) if figures.percent else None
    without_extremes = _quoted(figures.without_extremes, factor=effect.step) if figures.without_extremes else None
    per_step = _quoted(figures, factor=effect.step, limit=WHOLE_CHANCE if effect.of_class else math.inf)
    return EffectLine(effect, per_step, percent, without_extremes, figures.is_clear)


def _quoted(estimate: Estimate, factor: float, limit: float = math.inf) -> Quoted:
    size, low, high = np.clip(factor * np.array([estimate.size, estimate.low, estimate.high]), -limit, limit)
    precision = max(
        _precision_for(abs(size) or size - low, DIGITS), _precision_for(size - low or abs(size), FEWER_DIGITS)
    )
    size, low, high = (np.round(value / precision) * precision for value in (size, low, high))
    return Quoted(size=size, low=low, high=high, precision=precision)


def _precision_for(size: float, digits: int) -> float:
    return 10.0 ** (math.floor(math.log10(size)) + 1 - digits) if 0 < size < math.inf else 1.0
