"""The target's distribution in the training rows, on its own scale and on a log scale."""

import numpy as np

from reporter.analysis.results.data import TargetResult
from reporter.analysis.sections.values import histogram
from reporter.study.schema import TargetSettings
from reporter.tasks.amounts.scales import log_scale_name, log_shift, why_no_log

BINS = 36


def describe_target(target: TargetSettings, all_y: np.ndarray, training_y: np.ndarray) -> TargetResult:
    shift = None if why_no_log(training_y, target) else log_shift(log_scale_name(target), training_y)
    logs = None if shift is None else np.log10(training_y + shift)
    return TargetResult(
        name=target.name,
        kind="amount",
        mean=all_y.mean(),
        span=(all_y.min(), all_y.max()),
        label=target.label or target.name,
        unit=target.unit,
        training_mean=training_y.mean(),
        median=np.median(training_y),
        minimum=training_y.min(),
        maximum=training_y.max(),
        skew=_skew(training_y),
        log_skew=None if logs is None else _skew(logs),
        histogram=histogram(training_y, BINS),
        log_histogram=None if logs is None else histogram(logs, BINS),
        log_shift=shift,
    )


def _skew(values: np.ndarray) -> float:
    standardised = (values - values.mean()) / (values.std() or 1)
    return float(np.mean(standardised**3))
