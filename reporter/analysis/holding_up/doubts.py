"""Signs that the new rows are at fault, and not the model. Nobody should be sent to build on those."""

from reporter.analysis.holding_up.trial import Trial
from reporter.analysis.results.held_up import Doubt, Drift, HeldVerdict

MOST_ROWS = 0.5
# A total that is off by this factor speaks of another unit.
ANOTHER_SCALE = 3
# One row among at least so many makes up this share of all the error.
FEWEST_ROWS, ONE_ROWS_SHARE = 20, 0.25


def find_doubt(trial: Trial, drift: list[Drift], verdict: HeldVerdict, total_ratio: float | None) -> Doubt | None:
    """The first, since each would also explain those after it."""
    misses = trial.misses
    is_unreadable = max(trial.unreadable_inputs.values(), default=0) > MOST_ROWS * len(misses)
    is_emptied = any(one.kind == "missing" and (one.after or 0) - (one.before or 0) >= MOST_ROWS for one in drift)
    is_off_the_scale = total_ratio is not None and not 1 / ANOTHER_SCALE < total_ratio < ANOTHER_SCALE
    if is_unreadable or is_emptied:
        return "lost_input"
    if any(one.strangers > MOST_ROWS for one in drift):
        return "strange_input"
    if verdict == "worse" and is_off_the_scale:
        return "scale"
    return "one_row" if len(misses) >= FEWEST_ROWS and misses.max() > ONE_ROWS_SHARE * misses.sum() > 0 else None
