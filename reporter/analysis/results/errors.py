"""The chosen model's errors: their direction, where they gather, and the rows behind them."""

from reporter.analysis.results.part import Cell, Part, Real


class RowError(Part):
    row: int
    file: str | None = None
    """Of a table that has several."""
    identifier: str | None
    observed: Real
    predicted: Real
    error: Real
    share: Real
    """Of the squared error in question."""
    inputs: dict[str, Cell]


class Signs(Part):
    rows: int
    over: int
    under: int
    exact: int
    mean_over: float | None
    mean_under: float | None
    bias: Real
    total_ratio: float | None
    within: dict[str, Real] | None
    """By percentage, the share of the estimates that are off by no more."""

    def share_of(self, count: int) -> float:
        return count / self.rows


class SignedErrors(Part):
    train: Signs
    cv: Signs
    test: Signs | None
    pooled: Signs | None = None
    """Where page one speaks of the last two together."""


class Segment(Part):
    """The rows of one level, or of one band from `low` to `high`."""

    level: str | None
    low: Cell
    high: Cell
    rows: int
    mean_predicted: Real
    bias: Real
    median_error: Real
    bias_margin: float | None
    mae: Real
    coverage: float | None
    range_width: Real
    mae_margin: float | None = None
    units: int | None = None
    """How many of the rows are independent."""

    @property
    def lean(self) -> float:
        return abs(self.bias)

    @property
    def is_too_high(self) -> bool:
        return self.bias > 0


class Dots(Part):
    """A sample of rows, for the charts."""

    observed: list[Real]
    predicted: list[Real]


class Residuals(Dots):
    """Its dots are of the headline rows."""

    by_prediction: list[Segment]
    by_column: dict[str, list[Segment]]
    """Out of fold."""
    headline_by_prediction: list[Segment]
    worst_rows: list[RowError]
    """Of the headline rows."""
