"""The chosen model: how good it is, and what drives it."""

from typing import Literal

from reporter.analysis.results.models import Member
from reporter.analysis.results.part import Part, Real, Scores

Verdict = Literal["none", "unproven", "weak", "moderate", "strong"]
Acceptable = Literal["met", "missed", "borderline"]


class Interval(Part):
    level: float
    coverage: float | None
    mean_width: Real


class Headline(Part):
    """The figures of page one: from the test rows, or out of fold where too few of those are independent."""

    source: Literal["test", "cv"]
    rows: int
    scores: Scores
    bounds: dict[str, tuple[Real, Real]]
    """95% bootstrap intervals, for test rows."""
    baseline: Scores
    """Each metric for the fair constant guess."""
    gain: Real
    cv_gain: Real
    mae_gain: Real
    """Shares of the guess's error that the model removes: by the primary metric, the same in the folds, by MAE."""
    verdict: Verdict
    relative_error: float | None
    within_tenth: float | None
    acceptable: Acceptable | None

    @property
    def is_useful(self) -> bool:
        return self.verdict != "none"


class Selected(Part):
    model: str
    test: Scores
    interval: Interval
    members: list[Member]
    headline: Headline


class Importance(Part):
    column: str
    increase: Real
    """In mean absolute error when the column is shuffled."""
    share: Real


class Effect(Part):
    column: str
    values: list[float] | list[str]
    predictions: list[Real]
    is_date: bool = False


class Drivers(Part):
    rows: int
    columns_measured: int
    importance: list[Importance]
    effects: list[Effect]
