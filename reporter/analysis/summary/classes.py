"""What the report may say of classes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reporter.analysis.results.classes import Acting, AtThreshold, ClassFigures, ClassResults, Reach
from reporter.analysis.results.data import ClassTarget
from reporter.analysis.results.root import Results
from reporter.analysis.summary.judgement import LARGEST_GAIN_TO_DENY, Reason, why_no_use
from reporter.analysis.summary.models import ModelNames
from reporter.analysis.summary.shared import Bar, make_bars
from reporter.models.choice import NEGLIGIBLE_GAIN

# Page one names the smallest of these shares that reaches so many of the cases, or else the last.
NAMED_SHARES, MOST_CASES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5), 0.7
# With a higher base rate, there is little to gain at the top.
MOST_ROWS = 2 / 3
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
    is_tied: bool


@dataclass(frozen=True)
class PassedOver:
    """A model with better chances than the base rate, which the study's own metric preferred."""

    label: str
    gain: float


@dataclass(frozen=True, kw_only=True)
class ConfusionCell:
    rows: int
    percent: int
    """Of its true class's rows."""
    is_right: bool


@dataclass(frozen=True, kw_only=True)
class ActingSummary:
    named_reach: Reach
    from_the_bottom: Reach | None
    """Where most rows have the class of interest: how many of the others the lowest chances reach."""
    listed_reach: list[Reach]
    thresholds: list[AtThreshold]

    @property
    def has_choices(self) -> bool:
        return len({one.flagged for one in self.thresholds}) > 2


@dataclass(frozen=True, kw_only=True)
class ClassesSummary:
    reason: Reason | None
    passed_over: PassedOver | None
    fails_on_latest_rows: bool
    only_sorts: bool
    """Whether the model is of use for its order alone, since its chances are no better than the base rate."""
    has_two: bool
    accuracy: float
    acting: ActingSummary | None
    training_bars: list[Bar]
    recall_bars: list[Bar]
    """Those that are found most and least, if there is no room for all."""
    charts_every_class: bool
    easiest: ClassFigures
    hardest: ClassFigures
    are_found_alike: bool
    commonest_mistake: Mistake | None
    confusion: list[tuple[ClassFigures, list[ConfusionCell]]]
    names_columns: bool
    recalibration: Literal["bolder", "more_cautious", "hardly"] | None


def summarise_classes(results: Results, names: ModelNames) -> ClassesSummary | None:
    classes, target, headline = results.classes, results.target, results.selected.headline
    if classes is None or not isinstance(target, ClassTarget):
        return None
    accuracy = headline.scores["accuracy"] or 0
    present = sorted((one for one in classes.by_class if one.rows), key=lambda one: one.right / one.rows)
    at_each_end = MOST_CHARTED_CLASSES // 2
    charted = present if len(present) <= MOST_CHARTED_CLASSES else [*present[:at_each_end], *present[-at_each_end:]]
    gains_on_test = headline.test_gain is None or headline.test_gain > NEGLIGIBLE_GAIN
    return ClassesSummary(
        reason=None if headline.is_useful else why_no_use(results),
        passed_over=_passed_over(results, names),
        fails_on_latest_rows=results.split.method == "time" and not gains_on_test,
        only_sorts=headline.verdict == "weak" and headline.gain <= NEGLIGIBLE_GAIN,
        has_two=len(classes.by_class) == 2,
        accuracy=accuracy,
        acting=_acting(classes.acting) if classes.acting else None,
        training_bars=make_bars(
            [(name, rows / results.split.train_rows) for name, rows in target.training_rows.items()]
        ),
        recall_bars=[Bar(one.name, one.right / one.rows, fill=one.right / one.rows) for one in reversed(charted)],
        charts_every_class=len(charted) == len(present),
        easiest=present[-1],
        hardest=present[0],
        are_found_alike=round(present[0].recall or 0, 2) == round(present[-1].recall or 0, 2),
        commonest_mistake=_commonest_mistake(classes),
        confusion=[(one, _cells(classes.confusion[place], place)) for place, one in enumerate(classes.by_class)],
        names_columns=len(classes.by_class) <= MOST_NAMED_CLASSES,
        recalibration=_recalibration(classes.slope),
    )


def _acting(acting: Acting) -> ActingSummary:
    telling = [one for one in acting.thresholds if FEWEST_FLAGGED <= one.flagged_share <= MOST_FLAGGED]
    return ActingSummary(
        named_reach=_named(acting.reach),
        from_the_bottom=_named(_from_the_bottom(acting)) if MOST_ROWS < acting.base_rate < 1 else None,
        listed_reach=[one for one in acting.reach if one.share in LISTED_SHARES],
        thresholds=[one for one in acting.thresholds if one in telling or one == acting.chosen],
    )


def _named(reach: list[Reach]) -> Reach:
    named = [one for one in reach if one.share in NAMED_SHARES]
    return next((one for one in named if one.reached >= MOST_CASES), named[-1])


def _from_the_bottom(acting: Acting) -> list[Reach]:
    """What is left below each share from the top."""
    reach = []
    for top in reversed(acting.reach[:-1]):
        share = round(1 - top.share, 2)
        others = share - acting.base_rate * (1 - top.reached)
        reach.append(Reach(share=share, hits=others / share, reached=others / (1 - acting.base_rate)))
    return reach


def _passed_over(results: Results, names: ModelNames) -> PassedOver | None:
    if not names.chose_a_rule or not results.metrics.stated:
        return None
    losses = {name: model.cv["log_loss"].mean or 0 for name, model in results.models.items() if model.cv}
    best = min(losses, key=losses.__getitem__)
    gain = 1 - losses[best] / losses[results.selected.model]
    return PassedOver(results.models[best].label, gain) if gain > LARGEST_GAIN_TO_DENY else None


def _commonest_mistake(classes: ClassResults) -> Mistake | None:
    mistakes = np.array(classes.confusion)
    np.fill_diagonal(mistakes, 0)
    if not mistakes.any():
        return None
    observed, predicted = (classes.by_class[place] for place in np.unravel_index(mistakes.argmax(), mistakes.shape))
    rows = int(mistakes.max())
    return Mistake(observed=observed.name, predicted=predicted.name, rows=rows, is_tied=(mistakes == rows).sum() > 1)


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
