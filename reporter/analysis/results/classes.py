"""Classes: who is reached by acting on the chances, which classes are confused, and whether the chances hold."""

from typing import Literal

from reporter.analysis.results.part import Cell, Part, Real

Standing = Literal["holds", "unsure", "rough", "doubtful", "off"]
"""Whether chances can be taken at face value.

`unsure` is for too few rows; `rough`, for a small gap beyond luck; `doubtful`, for a large one that may be luck.
"""


class Reach(Part):
    """Acting on this `share` of the rows, those with the highest chances."""

    share: float
    hits: Real
    """The share of them that have the class of interest."""
    reached: Real
    """The share of all the rows with that class that are among them."""


class AtThreshold(Part):
    """Acting on every row with at least this chance."""

    threshold: float
    caught: int
    false_alarms: int
    misses: int
    left_alone: int
    cost: float | None
    """Per row."""

    @property
    def flagged(self) -> int:
        return self.caught + self.false_alarms

    @property
    def rows(self) -> int:
        return self.flagged + self.misses + self.left_alone

    @property
    def flagged_share(self) -> float:
        return self.flagged / self.rows

    @property
    def precision(self) -> float | None:
        return self.caught / self.flagged if self.flagged else None

    @property
    def recall(self) -> float | None:
        return self.caught / (self.caught + self.misses) if self.caught + self.misses else None


class Costs(Part):
    """The study's two, and the mean per row of three ways to act."""

    false_alarm: float
    miss: float
    by_the_model: Real
    on_all: Real
    on_none: Real
    saving_bounds: tuple[Real, Real]
    """The 95% interval of the saving."""

    @property
    def all_is_cheaper(self) -> bool:
        return self.on_all < self.on_none

    @property
    def saving(self) -> float:
        """Against the cheaper of the two ways that need no model."""
        return min(self.on_all, self.on_none) - self.by_the_model

    @property
    def extra_cost(self) -> float:
        return -self.saving

    @property
    def saved_share(self) -> float:
        return self.saving / (min(self.on_all, self.on_none) or 1)

    @property
    def saves(self) -> bool:
        return self.saving > 0

    @property
    def saves_clearly(self) -> bool:
        return self.saving_bounds[0] > 0


class Acting(Part):
    """On the class of interest."""

    base_rate: Real
    top_tenth: Real
    bottom_tenth: Real
    reach: list[Reach]
    chosen: AtThreshold
    thresholds: list[AtThreshold]
    costs: Costs | None


class ClassFigures(Part):
    name: str
    rows: int
    predicted: int
    right: int
    mean_chance: Real
    auc: float | None

    @property
    def precision(self) -> float | None:
        return self.right / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.right / self.rows if self.rows else None


class ChanceSegment(Part):
    """Rows of one level or band, with the chance that they were given and how often it came true.

    It is the chance of the class of interest or, without one, of each row's predicted class.
    """

    level: str | None
    low: Cell
    high: Cell
    rows: int
    mean_chance: Real
    observed: Real
    margin: Real
    """How far the two may differ by luck, 95 times in 100."""
    standing: Standing
    log_loss: Real
    bias: float | None = None
    right: float | None = None
    """The share that is predicted rightly."""
    cases: int | None = None
    """Rows with the class of interest."""
    found: float | None = None
    """The share of those that is predicted to have it."""

    @property
    def gap(self) -> float:
        return abs(self.mean_chance - self.observed)

    @property
    def is_too_high(self) -> bool:
        return self.mean_chance > self.observed

    @property
    def is_off(self) -> bool:
        return self.standing == "off"


class Reliability(Part):
    overall: ChanceSegment
    bands: list[ChanceSegment]
    standing: Standing
    example: ChanceSegment
    """The band that is furthest off, if one is; otherwise the highest that holds, or else all the rows."""


class WrongRow(Part):
    row: int
    file: str | None = None
    identifier: str | None
    observed: str
    predicted: str
    chance: Real
    """That it was given for its true class."""
    share: Real
    """Of the log loss in question."""
    inputs: dict[str, Cell]


class ClassResults(Part):
    """On the rows that page one speaks of."""

    hits: Real
    """Page one's figure: the top tenth's share of the class of interest or, without one, the accuracy."""
    hits_bounds: tuple[Real, Real]
    commonest: str
    commonest_share: Real
    acting: Acting | None
    confusion: list[list[int]]
    """A list for each true class, with the rows of each predicted one."""
    by_class: list[ClassFigures]
    reliability: Reliability
    slope: float | None
    """By which the chosen model's log-odds were stretched."""
    by_column: dict[str, list[ChanceSegment]]
    worst_rows: list[WrongRow]
