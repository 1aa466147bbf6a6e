"""What the report may say of classes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reporter.analysis.results.classes import Acting, AtThreshold, ClassFigures, ClassResults, Reach
from reporter.analysis.results.data import ClassTarget
from reporter.analysis.results.root import Results
from reporter.analysis.summary.judgement import Reason, why_no_use
from reporter.analysis.summary.shared import Bar, make_bars
from reporter.models.choice import NEGLIGIBLE_GAIN

# Page one names the smallest of these shares that reaches so many of the cases, or else the last.
NAMED_SHARES, MOST_CASES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5), 0.7
LISTED_SHARES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)
# A threshold is listed if it flags between these shares of the rows.
FEWEST_FLAGGED, MOST_FLAGGED = 0.002, 0.9
# With more classes, the confusion table has room only for their numbers, and for shares in place of counts.
MOST_NAMED_CLASSES = 6
# Page one's chart has room for so many.
MOST_CHARTED_CLASSES = 8
# A slope this near to 1 changes the chances by next to nothing.
SAME_SLOPE = 0.05


@dataclass(frozen=True, kw_only=True)
class Mistake:
    observed: str
    predicted: str
    rows: int
    share: float
    """Of that true class's rows."""


@dataclass(frozen=True, kw_only=True)
class ConfusionCell:
    rows: int
    percent: int
    """Of its true class's rows."""
    is_right: bool


@dataclass(frozen=True, kw_only=True)
class ActingSummary:
    named_reach: Reach
    listed_reach: list[Reach]
    thresholds: list[AtThreshold]

    @property
    def has_choices(self) -> bool:
        return len({one.flagged for one in self.thresholds}) > 2


@dataclass(frozen=True, kw_only=True)
class ClassesSummary:
    reason: Reason | None
    fails_on_latest_rows: bool
    has_two: bool
    accuracy: float
    acting: ActingSummary | None
    training_bars: list[Bar]
    recall_bars: list[Bar]
    """The commonest classes."""
    charts_every_class: bool
    easiest: ClassFigures
    hardest: ClassFigures
    are_found_alike: bool
    commonest_mistake: Mistake | None
    confusion: list[tuple[ClassFigures, list[ConfusionCell]]]
    names_columns: bool
    recalibration: Literal["bolder", "more_cautious", "hardly"] | None


def summarise_classes(results: Results) -> ClassesSummary | None:
    classes, target, headline = results.classes, results.target, results.selected.headline
    if classes is None or not isinstance(target, ClassTarget):
        return None
    accuracy = headline.scores["accuracy"] or 0
    present = sorted((one for one in classes.by_class if one.rows), key=lambda one: one.right / one.rows)
    charted = sorted(present, key=lambda one: -one.rows)[:MOST_CHARTED_CLASSES]
    gains_on_test = headline.test_gain is None or headline.test_gain > NEGLIGIBLE_GAIN
    return ClassesSummary(
        reason=None if headline.is_useful else why_no_use(results),
        fails_on_latest_rows=results.split.method == "time" and not gains_on_test,
        has_two=len(classes.by_class) == 2,
        accuracy=accuracy,
        acting=_acting(classes.acting) if classes.acting else None,
        training_bars=make_bars(
            [(name, rows / results.split.train_rows) for name, rows in target.training_rows.items()]
        ),
        recall_bars=[Bar(one.name, one.right / one.rows, fill=one.right / one.rows) for one in charted],
        charts_every_class=len(charted) == len(classes.by_class),
        easiest=present[-1],
        hardest=present[0],
        are_found_alike=round(present[0].recall or 0, 2) == round(present[-1].recall or 0, 2),
        commonest_mistake=_commonest_mistake(classes),
        confusion=[(one, _cells(classes.confusion[place], place)) for place, one in enumerate(classes.by_class)],
        names_columns=len(classes.by_class) <= MOST_NAMED_CLASSES,
        recalibration=_recalibration(classes.slope),
    )


def _acting(acting: Acting) -> ActingSummary:
    named = [one for one in acting.reach if one.share in NAMED_SHARES]
    telling = [one for one in acting.thresholds if FEWEST_FLAGGED <= one.flagged_share <= MOST_FLAGGED]
    return ActingSummary(
        named_reach=next((one for one in named if one.reached >= MOST_CASES), named[-1]),
        listed_reach=[one for one in acting.reach if one.share in LISTED_SHARES],
        thresholds=[one for one in acting.thresholds if one in telling or one == acting.chosen],
    )


def _commonest_mistake(classes: ClassResults) -> Mistake | None:
    mistakes = np.array(classes.confusion)
    np.fill_diagonal(mistakes, 0)
    if not mistakes.any():
        return None
    observed, predicted = (classes.by_class[place] for place in np.unravel_index(mistakes.argmax(), mistakes.shape))
    rows = int(mistakes.max())
    return Mistake(observed=observed.name, predicted=predicted.name, rows=rows, share=rows / observed.rows)


def _cells(counts: list[int], true_place: int) -> list[ConfusionCell]:
    return [
        ConfusionCell(rows=rows, percent=round(100 * rows / (sum(counts) or 1)), is_right=place == true_place)
        for place, rows in enumerate(counts)
    ]


def _recalibration(slope: float | None) -> Literal["bolder", "more_cautious", "hardly"] | None:
    if slope is None:
        return None
    if abs(slope - 1) < SAME_SLOPE:
        return "hardly"
    return "bolder" if slope > 1 else "more_cautious"
