"""The chosen model: how good it is, and what drives it."""

from typing import Literal

from reporter.analysis.results.models import Member, ModelResult
from reporter.analysis.results.part import Part, Real, Scores

Verdict = Literal["none", "unproven", "weak", "moderate", "strong"]
Acceptable = Literal["met", "missed", "borderline"]
Source = Literal["test", "cv", "pooled"]
"""The test rows, the out-of-fold rows, or both."""
CONSTANT = "constant"


class Interval(Part):
    level: float
    coverage: float | None
    coverage_margin: float | None = None
    """Of the test rows."""
    mean_width: Real


class Benchmark(Part):
    """A simple rule on those of page one's rows for which it has an estimate."""

    name: str
    """The study's column, CONSTANT, or a series' "last_value" or "last_season"."""
    is_a_column: bool
    mae: float | None
    rmse: float | None
    scores: Scores
    rows: int
    model_scores: Scores


class Tenths(Part):
    """The mean target of the rows with the highest and with the lowest estimates."""

    top: Real
    bottom: Real
    differ: bool
    """Clearly, and by enough to act on."""


class EntityErrors(Part):
    """Mean absolute errors. For classes, log losses; and page one's figure for each."""

    columns: list[str]
    known: Real
    new: Real
    known_hits: float | None = None
    new_hits: float | None = None


class Without(Part):
    columns: list[str]
    mae: float | None = None
    log_loss: float | None = None
    hits: float | None = None
    is_a_guess: bool
    """Whether the remaining inputs did no better than the constant guess, whose error this then is."""


class Headline(Part):
    """The figures of page one."""

    source: Source
    rows: int
    units: int | None = None
    """How many of the rows are independent."""
    scores: Scores
    bounds: dict[str, tuple[Real, Real]]
    """95% intervals."""
    baseline: Scores
    """Each metric for the fair constant guess."""
    benchmark: Benchmark | None = None
    """The strongest simple rule."""
    weaker_benchmark: Benchmark | None = None
    """The study's column, if another rule beat it."""
    upset: Benchmark | None = None
    """Another rule of a series, if it missed least of all on these rows."""
    gain: Real
    cv_gain: Real
    test_gain: float | None = None
    mae_gain: float | None = None
    """Shares of the benchmark's error that the model removes: by the primary metric, and last by MAE.

    For classes they are by log loss."""
    mae_gain_is_clear: bool = True
    verdict: Verdict
    tenths: Tenths | None = None
    entities: EntityErrors | None = None
    without: Without | None = None
    relative_error: float | None = None
    within_tenth: float | None = None
    acceptable: Acceptable | None = None

    @property
    def is_useful(self) -> bool:
        return self.verdict != "none"

    @property
    def is_praised(self) -> bool:
        return self.verdict in ("moderate", "strong")

    @property
    def plain_gain(self) -> float:
        """By the error in which page one speaks."""
        return self.gain if self.mae_gain is None else self.mae_gain

    @property
    def rule_mae(self) -> float:
        return (self.benchmark.mae if self.benchmark else self.baseline["mae"]) or 0

    @property
    def helps_known_entities(self) -> bool:
        return self.entities is not None and self.entities.known < self.rule_mae

    @property
    def rule_is_a_guess(self) -> bool:
        return self.benchmark is None or (self.benchmark.name == CONSTANT and not self.benchmark.is_a_column)

    @property
    def series_rule(self) -> str | None:
        """If the strongest rule repeats the past."""
        return self.benchmark.name if self.benchmark and not (self.rule_is_a_guess or self.benchmark_column) else None

    @property
    def benchmark_column(self) -> str | None:
        """If the strongest rule is the study's."""
        return self.benchmark.name if self.benchmark and self.benchmark.is_a_column else None


class Selected(Part):
    model: str
    test: Scores
    interval: Interval | None
    members: list[Member]
    in_use: ModelResult | None = None
    """A textbook model's scores within the target's limits and without a log's bias, where those differ."""
    lowest: float | None = None
    highest: float | None = None
    """The limits of its estimates and ranges."""
    headline: Headline


class Importance(Part):
    column: str
    together_with: list[str] = []
    """The columns that measure much the same thing."""
    increase: Real
    """In mean absolute error, or in log loss, when they are shuffled."""
    margin: float | None = None
    share: Real

    @property
    def columns(self) -> list[str]:
        return [self.column, *self.together_with]

    @property
    def is_clear(self) -> bool:
        return self.increase > (self.margin or 0)


class Shape(Part):
    """The mean estimate at some values of a column."""

    column: str
    together_with: list[str] = []
    values: list[float] | list[str]
    predictions: list[Real]
    is_date: bool = False
    of_class: str | None = None
    """Whose chance the predictions are."""
    is_in_order: bool = False
    """Whether its levels come in an order of their own, and not by their estimates."""
    other_levels: int = 0


class Drivers(Part):
    rows: int
    columns_measured: int
    importance: list[Importance]
    effects: list[Shape]
