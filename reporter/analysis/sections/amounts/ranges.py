"""The ranges of the unseen rows, and how often they hold."""

import numpy as np

from reporter.analysis.evaluation import Evaluation, Scored
from reporter.analysis.results.selected import Interval
from reporter.features.matrix import Rows
from reporter.margins import mean_margin
from reporter.predict.calibration import Calibration
from reporter.predict.ranges import LEVEL
from reporter.split.partition import Split


class UnseenRanges:
    def __init__(self, calibration: Calibration, unseen: Scored, rows: Rows, split: Split) -> None:
        is_known = split.is_of_a_known_entity[unseen.positions]
        lower, upper = calibration.ends(rows.features, rows.X[unseen.positions], is_known, unseen.predictions)
        # By position in the table.
        self.lower, self.upper, self.holds = np.full((3, len(rows.y)), np.nan)
        self.lower[unseen.positions], self.upper[unseen.positions] = lower, upper
        self.holds[unseen.positions] = (lower <= unseen.y) & (unseen.y <= upper)
        self.widths = self.upper - self.lower

    def coverage(self, scored: Scored) -> float | None:
        """The ranges were fitted to the out-of-fold errors, so those alone cannot measure them."""
        return None if scored.source == "cv" else float(self.holds[scored.positions].mean())

    def mean_width(self, scored: Scored) -> float:
        return float(self.widths[scored.positions].mean())

    def describe(self, evaluation: Evaluation, split: Split) -> Interval:
        test = evaluation.test
        if not len(test):
            return Interval(level=LEVEL, coverage=None, mean_width=self.mean_width(evaluation.cv))
        return Interval(
            level=LEVEL,
            coverage=self.coverage(test),
            coverage_margin=mean_margin(self.holds[test.positions], split.clusters(test.positions)),
            mean_width=self.mean_width(evaluation.headline),
        )
