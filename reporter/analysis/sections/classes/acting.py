"""What comes of acting on the class of interest: on a share of the rows, or from a threshold on."""

import numpy as np

from reporter.analysis.results.classes import Acting, AtThreshold, Costs, Reach
from reporter.analysis.sections.classes.calls import TENTH, Calls
from reporter.analysis.uncertainty import bootstrap_mean
from reporter.study.schema import ModelSettings
from reporter.tasks.classes.deciding import row_costs

SHARES = np.arange(1, 101) / 100
THRESHOLDS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)


def describe_acting(calls: Calls, settings: ModelSettings, clusters: np.ndarray, seed: int) -> Acting | None:
    if calls.decider.positive is None:
        return None
    rows, cases = len(calls), calls.came_true.sum()
    found = calls.found_in_top(SHARES)
    in_bottom_tenth = cases - calls.found_in_top(np.array(1 - TENTH))
    return Acting(
        base_rate=cases / rows,
        top_tenth=calls.hits,
        bottom_tenth=round(in_bottom_tenth / (TENTH * rows), 12),
        reach=[
            Reach(share=share, hits=own / (share * rows), reached=own / (cases or 1))
            for share, own in zip(SHARES.tolist(), found.tolist(), strict=True)
        ],
        chosen=_at(calls.decider.threshold, calls, settings),
        thresholds=[_at(threshold, calls, settings) for threshold in sorted({*THRESHOLDS, calls.decider.threshold})],
        costs=_costs(calls, settings, clusters, seed),
    )


def _at(threshold: float, calls: Calls, settings: ModelSettings) -> AtThreshold:
    acts, is_case = calls.stated >= threshold, calls.came_true
    return AtThreshold(
        threshold=threshold,
        caught=(acts & is_case).sum(),
        false_alarms=(acts & ~is_case).sum(),
        misses=(~acts & is_case).sum(),
        left_alone=(~acts & ~is_case).sum(),
        cost=None if settings.cost_over is None else row_costs(acts, is_case, settings).mean(),
    )


def _costs(calls: Calls, settings: ModelSettings, clusters: np.ndarray, seed: int) -> Costs | None:
    if settings.cost_over is None or settings.cost_under is None:
        return None
    everyone = np.ones(len(calls), dtype=bool)
    ways = (calls.called == calls.decider.positive, everyone, ~everyone)
    by_the_model, on_all, on_none = (row_costs(acts, calls.came_true, settings) for acts in ways)
    return Costs(
        false_alarm=settings.cost_over,
        miss=settings.cost_under,
        by_the_model=by_the_model.mean(),
        on_all=on_all.mean(),
        on_none=on_none.mean(),
        saving_bounds=bootstrap_mean(min(on_all, on_none, key=np.mean) - by_the_model, clusters, seed),
    )
