"""How a saved model did on rows that it never saw. `score.json` is `HeldUp`, serialised."""

from typing import Literal, TypeAlias

from pydantic import TypeAdapter

from reporter.analysis.results.classes import Acting, ChanceSegment, ClassFigures, Reliability, WrongRow
from reporter.analysis.results.errors import Dots, RowError
from reporter.analysis.results.part import Cell, Part, Real, Scores
from reporter.study.schema import TargetKind
from reporter.tasks.choose import TASKS

HeldVerdict = Literal["held", "worse", "better"]
Skipped = Literal["seen", "no_target", "unreadable", "new_class", "repeated", "incomplete", "out_of_reach", "excluded"]
Adjustment = Literal["steps", "entities"]
"""Why the promise for these rows is not page one's figure: how far ahead they lie, or whose they are."""
DriftKind = Literal["higher", "lower", "spread", "missing", "level", "new_levels", "other"]
Reason = Literal["worse", "ranges", "bias", "chances"]
Doubt = Literal["lost_input", "strange_input", "scale", "one_row", "one_class"]
Ranges = Literal["held", "too_few", "excused", "short"]
"""`excused` is short, but by no more than luck explains."""
Lean = Literal["none", "excused", "as_before", "new"]
"""Whether the bias is too small to matter, could be luck, was there when the model was built, or is new."""
WhyNotHeldUp = Literal["no_model", "no_new_rows", "out_of_reach", "lacks_columns", "unreadable"]

FEWEST_ROWS_FOR_A_TENTH = 50


class ScoredModel(Part):
    date: str
    label: str | None
    identity: str
    name: str
    rows: int
    was_useful: bool
    """Whether its report found that it beat the simple rules, if only for known entities."""


class Subject(Part):
    """What the pages need to word the figures."""

    name: str
    kind: TargetKind = "amount"
    label: str | None
    unit: str | None
    minimum: Real
    maximum: Real
    row: str
    rows: str | None
    identifier: str | None
    labels: dict[str, str]
    units: dict[str, str] = {}
    level_labels: dict[str, dict[str, str]] = {}
    """These three are the study's, for the inputs that are watched."""
    years: list[str]
    """The columns whose numbers are years."""


class Ahead(Part):
    """In a series: how far after their cut-offs the rows lie."""

    nearest: int
    furthest: int
    horizon: int
    unit: str
    first: str
    last: str
    is_rolled: bool
    """Whether later rows were forecast from later cut-offs."""
    without_a_past: int
    """Rows whose entity had no recent value when the model was built."""


class Drift(Part):
    """`before` and `after` are means for an amount that rose or fell, and otherwise shares of the rows."""

    column: str
    importance: Real
    strangers: Real
    """By how much the share of new levels, or of values far outside the old range, has grown."""
    kind: DriftKind
    levels: list[str] = []
    before: float | None = None
    after: float | None = None


class WeakSpot(Part):
    """One level, period or band, in which the misses were clearly larger than in the other rows."""

    column: str | None
    """`None` for a series' period."""
    level: str | None
    low: Cell
    high: Cell
    rows: int
    mae: Real
    mae_elsewhere: Real
    bias: Real


class SkewedSpot(ChanceSegment):
    """One level or band, in which the chances were clearly off."""

    column: str


class HeldInCommon(Part):
    format: int = 2
    date: str
    release: str
    files: list[str]
    version: str
    model: ScoredModel
    target: Subject
    rows: int
    skipped: dict[Skipped, int]
    look_alikes: int
    """Counted rows that equal one of the model's own, where nothing tells a repeat from a coincidence."""
    rules_not_applied: list[str] = []
    """The reasons of the study's rules whose columns these rows lack."""
    ahead: Ahead | None
    promised: Scores
    adjusted_for: list[Adjustment]
    achieved: Scores
    within_luck: tuple[Real, Real]
    """The average misses, or log losses, that count as keeping the promise."""
    verdict: HeldVerdict
    flagged: int
    unreadable_inputs: dict[str, int]
    """By column, the counted rows whose cell the model had to take for empty."""
    drift: list[Drift]
    inputs_watched: int
    searched: list[str | None]
    """The columns that had enough rows in two levels or bands to look for weak spots."""

    @property
    def promised_error(self) -> float:
        return self.promised[TASKS[self.target.kind].plain_metric] or 0

    @property
    def achieved_error(self) -> float:
        return self.achieved[TASKS[self.target.kind].plain_metric] or 0

    @property
    def missed_by_more(self) -> bool:
        return self.achieved_error > self.promised_error

    @property
    def bars(self) -> tuple[float, float]:
        """The promised and the achieved error, as shares of the larger."""
        larger = max(self.promised_error, self.achieved_error) or 1
        return self.promised_error / larger, self.achieved_error / larger


class Judged(HeldInCommon):
    is_rough: bool
    """Whether the promise counts as kept only because a much larger error, or a large bias, could be luck."""
    build_again: list[Reason]
    """Empty if there is no need."""
    check_first: Doubt | None


class HeldAmounts(Judged):
    reported_mae: Real
    level: float
    coverage: Real
    ranges: Ranges
    bias: Real
    total_ratio: float | None
    lean: Lean
    bias_before: Real
    """On the rows that its report spoke of."""
    weak_spots: list[WeakSpot]
    largest_misses: list[RowError]
    dots: Dots

    @property
    def reported_error(self) -> float:
        return self.reported_mae

    @property
    def bias_size(self) -> float:
        return abs(self.bias)

    @property
    def bias_size_before(self) -> float:
        return abs(self.bias_before)

    @property
    def runs_high(self) -> bool:
        return self.bias > 0

    @property
    def total_off_by(self) -> float | None:
        return None if self.total_ratio is None else abs(self.total_ratio - 1)

    @property
    def is_charted_whole(self) -> bool:
        return len(self.dots.observed) == self.rows


class HeldChances(Judged):
    coverage: None = None
    reported_log_loss: Real
    positive: str | None
    promised_hits: float | None
    hits: Real
    acting: Acting | None
    by_class: list[ClassFigures]
    reliability: Reliability
    weak_spots: list[SkewedSpot]
    largest_misses: list[WrongRow]

    @property
    def reported_error(self) -> float:
        return self.reported_log_loss

    @property
    def has_a_telling_tenth(self) -> bool:
        return self.rows >= FEWEST_ROWS_FOR_A_TENTH and sum(one.rows > 0 for one in self.by_class) > 1


HeldUp: TypeAlias = HeldAmounts | HeldChances


def read_score(content: bytes) -> HeldUp:
    return TypeAdapter[HeldUp](HeldUp).validate_json(content)


def achieved_on_the_reports_scale(score: HeldUp) -> float:
    """As far from page one's figure as the achieved error is from the promise for these rows."""
    return score.achieved_error * (score.reported_error / score.promised_error if score.promised_error else 1)
