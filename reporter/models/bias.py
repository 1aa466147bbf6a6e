"""A model of the log gives the middle of the possible values, which lies below their mean. Totals then come out low."""

import numpy as np

from reporter.models.setting import Setting
from reporter.tasks.metric import Metric


def log_bias_factor(
    setting: Setting, metric: Metric, y: np.ndarray, predictions: np.ndarray, in_a_series: bool
) -> float:
    """The observed total over the estimated one, on rows that were not fitted; 1 where nothing is to be undone.

    In a series that ratio would tell how the past years went, which the next will not repeat.
    """
    if setting.scale == "raw" or not metric.rewards_the_mean or in_a_series:
        return 1.0
    # One wild estimate must not pull all the others down.
    estimated_total = np.minimum(predictions, y.max()).sum()
    return float(y.sum() / estimated_total) if estimated_total > 0 else 1.0
