"""The direction of the errors, and where they gather. Segments go by prediction or by input, never by the target."""

import numpy as np
import pandas as pd

from reporter.analysis import results
from reporter.analysis.run import Run, Scored
from reporter.analysis.uncertainty import mean_margin

TOLERANCES = (5, 10, 20)
CHART_POINTS = 1500
WORST_ROWS = 5
FEWEST_SEGMENT_ROWS = 10
PREDICTION_BANDS, COLUMN_BANDS, COLUMN_LEVELS = 10, 5, 6


def signs(run: Run, scored: Scored) -> results.Signs:
    errors, tolerance = scored.errors, run.rounding
    over, under = errors > tolerance, errors < -tolerance
    true_zero = run.study.target.true_zero and scored.y.min() >= 0
    relative = true_zero and "mape" in run.scoring.defined
    return results.Signs(
        rows=len(errors),
        over=over.sum(),
        under=under.sum(),
        exact=(~over & ~under).sum(),
        mean_over=errors[over].mean() if over.any() else None,
        mean_under=-errors[under].mean() if under.any() else None,
        bias=errors.mean(),
        total_ratio=scored.predictions.sum() / scored.y.sum() if true_zero and scored.y.any() else None,
        within={str(percent): np.mean(np.abs(errors) <= percent / 100 * scored.y) for percent in TOLERANCES}
        if relative
        else None,
    )


def signed_errors(run: Run) -> results.SignedErrors:
    train = run.in_sample(run.selection.candidates[run.selection.chosen].recipe)
    return results.SignedErrors(
        train=signs(run, train), cv=signs(run, run.cv), test=signs(run, run.test) if len(run.test.y) else None
    )


class _Segments:
    def __init__(self, run: Run, scored: Scored) -> None:
        self.run, self.scored, self.errors = run, scored, scored.errors
        self.clusters = run.clusters(scored.positions)
        self.lower, self.upper = run.selection.ranges(scored.predictions)

    def _segment(
        self,
        rows: np.ndarray,
        level: str | None = None,
        low: float | str | None = None,
        high: float | str | None = None,
    ) -> results.Segment:
        y, errors = self.scored.y[rows], self.errors[rows]
        return results.Segment(
            level=level,
            low=low,
            high=high,
            rows=len(y),
            mean_predicted=self.scored.predictions[rows].mean(),
            bias=errors.mean(),
            median_error=np.median(errors),
            bias_margin=mean_margin(errors, self.clusters[rows]),
            mae=np.abs(errors).mean(),
            # The ranges were fitted to the out-of-fold errors, so only test rows can measure them.
            coverage=np.mean((self.lower[rows] <= y) & (y <= self.upper[rows]))
            if self.scored is self.run.test
            else None,
            range_width=np.mean(self.upper[rows] - self.lower[rows]),
        )

    def by_prediction(self) -> list[results.Segment]:
        predictions = self.scored.predictions
        count = (
            PREDICTION_BANDS
            if len(predictions) >= 5 * PREDICTION_BANDS
            else max(len(predictions) // FEWEST_SEGMENT_ROWS, 1)
        )
        bands = np.array_split(np.argsort(predictions, kind="stable"), count)
        return [self._segment(rows, low=predictions[rows[0]], high=predictions[rows[-1]]) for rows in bands]

    def by_column(self, name: str) -> list[results.Segment]:
        column = self.run.frame[name].iloc[self.scored.positions].reset_index(drop=True)
        if self.run.study.columns[name].role in ("categorical", "ordinal"):
            counts = column.value_counts().iloc[:COLUMN_LEVELS]
            levels = counts.index[counts >= FEWEST_SEGMENT_ROWS].tolist()
            return [
                self._segment((column == level).to_numpy(), level=str(self.run.cell(name, level))) for level in levels
            ]
        bands = np.floor((column.rank() - 0.5) / max(column.count(), 1) * COLUMN_BANDS)
        parts: list[pd.Series] = [part for _, part in column.groupby(bands) if len(part) >= FEWEST_SEGMENT_ROWS]
        return [
            self._segment(
                part.index.to_numpy(), low=self.run.cell(name, part.min()), high=self.run.cell(name, part.max())
            )
            for part in parts
        ]


def describe_residuals(run: Run, inputs: list[str]) -> results.Residuals:
    cv, headline = _Segments(run, run.cv), run.headline
    shown = np.linspace(0, len(headline.y) - 1, min(len(headline.y), CHART_POINTS)).round().astype(int)
    return results.Residuals(
        observed=headline.y[shown].tolist(),
        predicted=headline.predictions[shown].tolist(),
        by_prediction=cv.by_prediction(),
        by_column={name: segments for name in inputs if len(segments := cv.by_column(name)) > 1},
        headline_by_prediction=_Segments(run, headline).by_prediction(),
        worst_rows=run.row_errors(run.cv, run.cv.errors**2, WORST_ROWS, inputs),
    )
