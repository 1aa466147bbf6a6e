"""Each term that the report may show, in its own units and with its interval."""

import numpy as np
import pandas as pd

from reporter.analysis.results.effects import Effect, Estimate, JointEffect
from reporter.analysis.results.selected import Importance
from reporter.analysis.sections.effects.fit import TermsFit
from reporter.analysis.sections.effects.least_squares import LARGE_INFLATION, Solution
from reporter.analysis.sections.values import can_be_shown, shown_output
from reporter.grouping import grouped
from reporter.study.expressions.parsing import parse
from reporter.study.resolve import Resolved

# A level that fewer entities have says nothing of new ones.
FEWEST_ENTITIES = 3
MOST_OVERLAPS = 3
# At this variance inflation, holding all else equal makes an interval ten times as wide.
NEARLY_TIED = 100
# An amount whose standard deviation lies between these is quoted per unit, and any other per power of ten.
PER_UNIT = (0.5, 100)
# A date is quoted per year, month or day: the longest that its rows span twice.
DAYS = (365, 30, 1)


class Describer:
    def __init__(
        self,
        fit: TermsFit,
        resolved: Resolved,
        importance: list[Importance],
        outcomes: np.ndarray,
        logs: np.ndarray | None,
    ) -> None:
        self.alike = {one.column: one.together_with for one in importance}
        self.uses = {name: parse(formula).columns for name, formula in resolved.study.formulas.items()}
        self.fit = fit
        self.resolved = resolved
        self.in_units = fit.squares.solve(outcomes)
        self.in_logs = None if logs is None else fit.squares.solve(logs)

    def effects(self) -> list[Effect]:
        terms, coefficients = self.fit.terms, self.in_units.coefficients
        shown = [place for place in range(len(terms)) if self._may_be_shown(place)]
        effects = []
        for own in grouped(shown, key=lambda place: terms[place].column).values():
            output, of_class = shown_output(np.abs(coefficients[:, own]).max(axis=1), self.resolved)
            effects += [self._effect(place, output, of_class) for place in own]
        return effects

    def _may_be_shown(self, place: int) -> bool:
        fit, term = self.fit, self.fit.terms[place]
        if term.only_adjusts or not fit.squares.is_determined[place] or term.column in self.resolved.series_columns:
            return False
        if not can_be_shown(term.column, self.resolved.study):
            return False
        if term.level is None:
            return True
        if fit.has_new_entities and len(pd.unique(fit.cases.clusters[term.values_in(fit.X) > 0])) < FEWEST_ENTITIES:
            return False
        levels = (term.level, term.reference)
        return all(level is not None and self.resolved.disclosure.may_name(term.column, level) for level in levels)

    def _effect(self, place: int, output: int, of_class: str | None) -> Effect:
        term, squares = self.fit.terms[place], self.fit.squares
        values = term.values_in(self.fit.X)
        step = 1.0 if term.codes else _step(values, is_date=term.feature.axis == "time")
        weights = squares.weights_of(place) / self.fit.spreads[place]
        together_with = self.fit.stands_for.get(place, [])
        return Effect(
            **dict(self._estimate(weights, self.in_units, output)),
            column=term.column,
            level=term.level,
            reference=term.reference,
            step=step,
            percent=self._in_percent(step * weights),
            of_class=of_class,
            rows=int(values.sum()) if term.codes else None,
            together_with=together_with,
            overlaps=[name for name in self._overlaps(place) if name not in together_with],
            without_extremes=None if term.codes else self._without_extremes(weights, output),
            joint=None if term.codes else self._joint(place, output, step),
        )

    def _joint(self, place: int, output: int, step: float) -> JointEffect | None:
        terms, squares = self.fit.terms, self.fit.squares
        held = self._terms_of(self.alike.get(terms[place].column, [])) or self._least_of_its_near_tie(place)
        if not held:
            return None
        weights = squares.weights_of(place, without=held) / self.fit.spreads[place]
        return JointEffect(
            **dict(self._estimate(weights, self.in_units, output)),
            columns=list(dict.fromkeys(terms[at].column for at in held)),
            percent=self._in_percent(step * weights),
            without_extremes=self._without_extremes(weights, output),
        )

    def _terms_of(self, columns: list[str]) -> list[int]:
        return [
            place
            for place, term in enumerate(self.fit.terms)
            if term.column in columns and not term.only_adjusts and self.fit.squares.is_determined[place]
        ]

    def _least_of_its_near_tie(self, place: int) -> list[int]:
        """Schooling cannot grow while age and experience both stay. The least weighty gives way, if that is enough."""
        terms, squares = self.fit.terms, self.fit.squares
        if squares.inflation(place) < NEARLY_TIED:
            return []
        last = max(self._close_terms(place), default=place)
        if last < place or terms[last].column == terms[place].column:
            return []
        giving_way = self._terms_of([terms[last].column])
        return giving_way if squares.inflation(place, without=giving_way) < LARGE_INFLATION else []

    def _without_extremes(self, weights: np.ndarray, output: int) -> Estimate | None:
        squares, (targets, _, residuals) = self.fit.squares, self.in_units
        rows = squares.rows_it_hangs_on(weights, residuals[output])
        if not rows:
            return None
        other_weights = squares.without_rows(rows, weights)
        return self._with_margin(other_weights, targets[output], squares.without_rows(rows, residuals[output]))

    def _estimate(self, weights: np.ndarray, solution: Solution, output: int) -> Estimate:
        return self._with_margin(weights, solution.targets[output], solution.residuals[output])

    def _with_margin(self, weights: np.ndarray, targets: np.ndarray, residuals: np.ndarray) -> Estimate:
        size = weights @ targets
        margin = self.fit.squares.margin(weights, residuals, self.fit.cases.clusters)
        return Estimate(size=size, low=size - margin, high=size + margin)

    def _in_percent(self, weights: np.ndarray) -> Estimate | None:
        if self.in_logs is None:
            return None
        in_logs = self._estimate(weights, self.in_logs, output=0)
        with np.errstate(over="ignore"):
            return Estimate(**{end: 100 * np.expm1(value) for end, value in in_logs})

    def _close_terms(self, place: int) -> list[int]:
        """Those that nearly tell this one, without a series' seasons, which come after the terms."""
        return [other for other in self.fit.squares.overlapping(place) if other < len(self.fit.terms)]

    def _overlaps(self, place: int) -> list[str]:
        """The columns that are held equal, although they nearly tell this one or are tied to it by a formula."""
        terms = self.fit.terms
        column, in_the_fit = terms[place].column, {term.column for term in terms}
        close = [terms[other].column for other in self._close_terms(place)]
        tied = [*self.uses.get(column, []), *(name for name, used in self.uses.items() if column in used)]
        others = [name for name in dict.fromkeys([*tied, *close]) if name != column and name in in_the_fit]
        return others[:MOST_OVERLAPS]


def _step(values: np.ndarray, is_date: bool) -> float:
    if is_date:
        return next((days for days in DAYS if np.ptp(values) >= 2 * days), DAYS[-1])
    spread = values.std()
    is_small_count = spread < PER_UNIT[0] and not (values % 1).any()
    if PER_UNIT[0] <= spread < PER_UNIT[1] or is_small_count:
        return 1.0
    return float(10 ** np.floor(np.log10(spread)))
