"""Which effects the report lists, each for a step that can be quoted; and a worked example that adds up as shown."""

import math
from dataclasses import dataclass

import numpy as np

from reporter.analysis.results.effects import Effect, Estimate, Reason
from reporter.analysis.results.root import Results
from reporter.analysis.summary.drivers import DriversSummary, clear_leaders
from reporter.analysis.summary.shared import Shortlist
from reporter.grouping import grouped
from reporter.study.orders import natural_order

# So many of the leading inputs are listed, with those that the study breaks the error down by. Of a narrow table, all.
LEADERS, NARROW_TABLE = 8, 12
# So many levels are listed if they have an order. Otherwise so many of the highest, and as many of the lowest.
LEVELS_IN_ORDER, LEVELS_AT_EACH_END = 12, 3
BRIEF_LINES = 7
# An effect, or the example's largest part, is shown with so many digits, and the figures beside it to the same place.
DIGITS, PERCENT_DIGITS = 3, 2


class Quoted(Estimate):
    """All three figures are whole multiples of `precision`, a power of ten."""

    precision: float


@dataclass(frozen=True)
class EffectLine:
    effect: Effect
    per_step: Quoted
    percent: Quoted | None


@dataclass(frozen=True, kw_only=True)
class EffectGroup:
    """An amount, or the levels that are set against one reference."""

    column: str
    lines: Shortlist[EffectLine]
    is_a_date: bool
    is_curved: bool
    """Whether its shape shows that one figure per step fits it badly."""
    together_with: list[str]
    overlaps: list[str]

    @property
    def strongest(self) -> EffectLine:
        return max(self.lines.shown, key=lambda line: (line.effect.is_clear, abs(line.per_step.size)))

    @property
    def is_one_line(self) -> bool:
        return self.lines.total == 1


@dataclass(frozen=True, kw_only=True)
class EffectsSummary:
    groups: list[EffectGroup]
    in_brief: list[EffectGroup]
    quoted: EffectGroup | None
    """The first whose effect is clear, and whose shape is no curve."""
    has_percentages: bool
    unlisted: int
    """Columns."""
    counted_with: dict[str, list[str]]
    """By listed column, those that have no effect of their own."""


@dataclass(frozen=True, kw_only=True)
class ExampleSummary:
    """All its figures are whole multiples of `precision`."""

    precision: float
    typical: float
    reasons: list[tuple[Reason, float]]
    rest: float
    has_rest: bool
    estimate: float


def summarise_effects(results: Results, drivers: DriversSummary) -> EffectsSummary | None:
    """Among many inputs of no use, some would pass for clear by luck."""
    if not results.effects or not results.effects_fit or not results.selected.headline.is_useful:
        return None
    by_column = grouped(results.effects, key=lambda effect: effect.column)
    listed = _listed_columns(results, list(by_column))
    groups = [
        _group(own, results, drivers)
        for name in listed
        for own in grouped(by_column[name], key=lambda effect: effect.reference).values()
    ]
    worth_listing = [group for group in groups if not _is_an_idle_part_of_the_calendar(group)]
    clear = [group for group in worth_listing if group.strongest.effect.is_clear]
    by_leader = grouped(results.effects_fit.counted_with, key=results.effects_fit.counted_with.__getitem__)
    return EffectsSummary(
        groups=worth_listing,
        in_brief=worth_listing[:BRIEF_LINES],
        quoted=next(
            (group for group in clear if not (group.is_curved or group.strongest.effect.hangs_on_few_rows)), None
        ),
        has_percentages=all(effect.percent for effect in results.effects),
        unlisted=len(by_column) - len(listed),
        counted_with={name: others for name, others in by_leader.items() if name in listed},
    )


def summarise_example(results: Results) -> ExampleSummary | None:
    example = results.example
    if example is None or not example.reasons or not results.selected.headline.is_useful:
        return None
    precision = _precision_for(abs(example.reasons[0].effect), DIGITS)
    typical, estimate = round(example.typical / precision), round(example.estimate / precision)
    parts = [round(reason.effect / precision) for reason in example.reasons]
    rest = estimate - typical - sum(parts)
    if not example.other_columns:  # the largest part takes what rounding leaves
        parts[0], rest = parts[0] + rest, 0
    return ExampleSummary(
        precision=precision,
        typical=typical * precision,
        reasons=[(reason, part * precision) for reason, part in zip(example.reasons, parts, strict=True)],
        rest=rest * precision,
        has_rest=bool(example.other_columns),
        estimate=estimate * precision,
    )


def _listed_columns(results: Results, measured: list[str]) -> list[str]:
    """The weightiest first."""
    ranking = dict.fromkeys([*(name for one in results.drivers.importance for name in one.columns), *measured])
    leaders = [one.column for one in clear_leaders(results.drivers.importance)[:LEADERS]]
    wanted = measured if len(measured) <= NARROW_TABLE else [*leaders, *results.reproduction.study.report.segments]
    return [name for name in ranking if name in wanted and name in measured]


def _group(effects: list[Effect], results: Results, drivers: DriversSummary) -> EffectGroup:
    first = effects[0]
    column = next(column for column in results.columns if column.name == first.column)
    shown = _shown_levels(effects, column.order) if first.level is not None else effects
    together_with = list(dict.fromkeys(name for effect in shown for name in effect.together_with))
    alike = [name for one in results.drivers.importance if column.name in one.columns for name in one.columns]
    held_equal = dict.fromkeys([*(name for effect in shown for name in effect.overlaps), *alike])
    return EffectGroup(
        column=first.column,
        lines=Shortlist([_line(effect) for effect in shown], total=len(effects)),
        is_a_date=column.role == "date",
        is_curved=first.level is None
        and any(one.is_curved for one in drivers.shapes if one.shape.column == column.name),
        together_with=together_with,
        overlaps=[name for name in held_equal if name not in (column.name, *together_with)],
    )


def _is_an_idle_part_of_the_calendar(group: EffectGroup) -> bool:
    return group.is_a_date and group.strongest.effect.level is not None and not group.strongest.effect.is_clear


def _shown_levels(effects: list[Effect], grades: list[str]) -> list[Effect]:
    by_level = {str(effect.level): effect for effect in effects}
    order = natural_order(list(by_level), grades) if len(effects) <= LEVELS_IN_ORDER else None
    if order:
        return [by_level[level] for level in order]
    highest_first = sorted(effects, key=lambda effect: -effect.size)
    del highest_first[LEVELS_AT_EACH_END:-LEVELS_AT_EACH_END]
    return highest_first


def _line(effect: Effect) -> EffectLine:
    percent = _quoted(effect.percent, factor=1, digits=PERCENT_DIGITS) if effect.percent else None
    return EffectLine(effect, _quoted(effect, factor=effect.step, digits=DIGITS), percent)


def _quoted(estimate: Estimate, factor: float, digits: int) -> Quoted:
    size, low, high = (factor * value for value in (estimate.size, estimate.low, estimate.high))
    precision = _precision_for(max(abs(size), size - low), digits)
    size, low, high = (np.round(value / precision) * precision for value in (size, low, high))
    return Quoted(size=size, low=low, high=high, precision=precision)


def _precision_for(size: float, digits: int) -> float:
    return 10.0 ** (math.floor(math.log10(size)) + 1 - digits) if 0 < size < math.inf else 1.0
