"""What a comparison says of classes: who the highest chances found, and whether the chances came true."""

import numpy as np

from reporter.analysis.checks.few_cases import FEWEST_ROWS
from reporter.analysis.holding_up import judging
from reporter.analysis.holding_up.doubts import find_doubt
from reporter.analysis.holding_up.shared import LISTED_MISSES, Compared
from reporter.analysis.holding_up.weak_spots import MOST_SPOTS
from reporter.analysis.results.classes import ChanceSegment
from reporter.analysis.results.held_up import HeldChances, Reason, SkewedSpot
from reporter.analysis.sections.classes.acting import describe_acting
from reporter.analysis.sections.classes.calls import Calls, surest_mistakes
from reporter.analysis.sections.classes.confusion import figures_by_class
from reporter.analysis.sections.classes.reliability import describe_reliability, describe_segments
from reporter.analysis.sections.segments import Cut
from reporter.tasks.classes.task import Classes


def hold_up_classes(compared: Compared) -> HeldChances:
    model, promise, trial, common = compared.model, compared.promise, compared.trial, compared.common
    assert isinstance(model.task, Classes)
    decider, names = model.task.decider, compared.shown.shown_classes
    calls = Calls(trial.scored, decider)
    rows = np.arange(len(calls))
    # The build's rows tell how far these may stray together, and had luck of their own in setting the chances.
    independent_rows = promise.errors.independent_rows(np.ones(len(calls)), trial.ties)
    straying = np.sqrt(len(calls) / independent_rows + len(calls) / promise.errors.rows)
    reliability = describe_reliability(calls, rows, straying)

    def segments(cuts: list[Cut]) -> list[ChanceSegment]:
        return describe_segments(calls, cuts, rows, straying)

    spots = [_worst_spot(str(column), segments(cuts)) for column, cuts in compared.cuts.items()]
    reasons: dict[Reason, bool] = {"worse": common.verdict == "worse", "chances": reliability.standing == "off"}
    has_few_cases = model.task.cases(trial.scored.y) < FEWEST_ROWS
    lacks_outcomes = reliability.standing == "off" and not np.ptp(trial.scored.y)
    is_wide = judging.is_wide(trial, common.promised_error, common.within_luck)
    return HeldChances(
        **dict(common),
        is_rough=common.verdict == "held" and (has_few_cases or is_wide),
        build_again=[reason for reason, applies in reasons.items() if applies],
        check_first="one_class"
        if lacks_outcomes
        else find_doubt(trial, common.drift, common.verdict, total_ratio=None),
        reported_log_loss=promise.scores["log_loss"] or 0,
        positive=None if decider.positive is None else names[decider.positive],
        promised_hits=promise.hits,
        hits=calls.hits,
        acting=describe_acting(calls, model.study.models, rows, model.study.split.seed),
        by_class=figures_by_class(calls, names),
        reliability=reliability,
        weak_spots=sorted(filter(None, spots), key=lambda spot: -spot.gap)[:MOST_SPOTS],
        largest_misses=surest_mistakes(calls, LISTED_MISSES, compared.lister, names),
    )


def _worst_spot(column: str, segments: list[ChanceSegment]) -> SkewedSpot | None:
    worst = max((one for one in segments if one.is_off), key=lambda one: one.gap, default=None)
    return SkewedSpot(column=column, **dict(worst)) if worst else None
