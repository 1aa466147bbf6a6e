"""What a comparison says of an amount: whether its ranges held, and whether it has come to lean."""

import numpy as np

from reporter.analysis.holding_up import judging
from reporter.analysis.holding_up.doubts import find_doubt
from reporter.analysis.holding_up.shared import LISTED_MISSES, Compared
from reporter.analysis.holding_up.weak_spots import find_weak_spots
from reporter.analysis.results.errors import Dots
from reporter.analysis.results.held_up import HeldAmounts, Reason
from reporter.analysis.sections.amounts.signs import total_ratio
from reporter.predict.ranges import LEVEL
from reporter.sampling import spread_over

CHARTED_ROWS = 500


def hold_up_amounts(compared: Compared) -> HeldAmounts:
    model, promise, trial, common = compared.model, compared.promise, compared.trial, compared.common
    scored, handed_over = trial.scored, model.task.rounded(trial.columns)
    holds = ((handed_over["lower"] <= scored.y) & (scored.y <= handed_over["upper"])).to_numpy()
    ranges = judging.judge_ranges(promise, holds, trial.ties)
    ratio = total_ratio(scored, model.study.target)
    lean = judging.judge_lean(promise, compared.expected, trial, ratio)
    reasons: dict[Reason, bool] = {
        "worse": common.verdict == "worse",
        "ranges": ranges == "short",
        "bias": lean == "new",
    }
    is_wide = judging.is_wide(trial, common.promised_error, common.within_luck)
    charted = spread_over(len(scored), CHARTED_ROWS)
    return HeldAmounts(
        **dict(common),
        is_rough=common.verdict == "held" and (is_wide or judging.excuses_a_gross_lean(lean, ratio)),
        build_again=[reason for reason, applies in reasons.items() if applies],
        check_first=find_doubt(trial, common.drift, common.verdict, ratio),
        reported_mae=promise.scores["mae"] or 0,
        level=LEVEL,
        coverage=holds.mean(),
        ranges=ranges,
        bias=scored.errors.mean(),
        total_ratio=ratio,
        lean=lean,
        bias_before=promise.bias,
        weak_spots=find_weak_spots(scored, compared.cuts),
        largest_misses=compared.lister.heaviest(scored, np.abs(scored.errors), LISTED_MISSES),
        dots=Dots(observed=scored.y[charted].tolist(), predicted=scored.predictions[charted].tolist()),
    )
