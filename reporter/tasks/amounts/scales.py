"""The scales on which an amount is learned: as it is, or by its log."""

import numpy as np

from reporter.errors import InputError
from reporter.features.matrix import Footing
from reporter.study.schema import TargetSettings
from reporter.tasks.metric import WhyUndefined
from reporter.tasks.task import ScaleChoices, ScaleName

# A log-scale estimate is cut off here above the largest target: absurd already, but its square stays finite.
LOG_HEADROOM = 40.0
# In a series, this share of the changes at either end is cut back, so that no shock sets a pattern.
WILD_SHARE = 0.005


class AmountScale:
    """Standardising lets any unit or offset be learned alike."""

    def __init__(self, name: ScaleName, y: np.ndarray) -> None:
        self.is_log = name != "raw"
        self.shift = log_shift(name, y)
        transformed = self.transform(y)
        self.centre = float(transformed.mean())
        self.spread = float(transformed.std()) or 1.0
        self.top = float(transformed.max())

    def transform(self, y: np.ndarray, footing: Footing | None = None) -> np.ndarray:
        return np.log(y + self.shift) if self.is_log else y

    def standardise(self, transformed: np.ndarray) -> np.ndarray:
        return (transformed - self.centre) / self.spread

    def back(self, standardised: np.ndarray, footing: Footing | None = None) -> np.ndarray:
        transformed = np.asarray(standardised, dtype=np.float64) * self.spread + self.centre
        if not self.is_log:
            return transformed
        return np.exp(np.minimum(transformed, self.top + LOG_HEADROOM)) - self.shift


class ChangeScale:
    """In a series: how far the target lies from its base, in usual misses or as the log of their ratio.

    The mean change is not added back. The smoothing has already caught up with whatever it missed in the past.
    """

    def __init__(self, name: ScaleName, y: np.ndarray, footing: Footing) -> None:
        self.is_log = name != "raw"
        self.shift = log_shift(name, y)
        self.lowest = float(y.min())
        changes = self._changes(y, footing)
        self.ends = np.quantile(changes, [WILD_SHARE, 1 - WILD_SHARE])
        self.centre = float(changes.clip(*self.ends).mean())
        self.spread = float(changes.clip(*self.ends).std()) or 1.0

    def transform(self, y: np.ndarray, footing: Footing | None = None) -> np.ndarray:
        assert footing
        return self._changes(y, footing).clip(*self.ends)

    def standardise(self, transformed: np.ndarray) -> np.ndarray:
        return (transformed - self.centre) / self.spread

    def back(self, standardised: np.ndarray, footing: Footing | None = None) -> np.ndarray:
        assert footing
        changes = np.asarray(standardised, dtype=np.float64) * self.spread
        changes = changes.clip(*(self.ends - self.centre))
        if not self.is_log:
            return footing.base + changes * footing.unit
        return np.where(footing.base == 0, 0, self._shifted(footing.base) * np.exp(changes) - self.shift)

    def _changes(self, y: np.ndarray, footing: Footing) -> np.ndarray:
        if not self.is_log:
            return (y - footing.base) / footing.unit
        return np.log((y + self.shift) / self._shifted(footing.base))

    def _shifted(self, base: np.ndarray) -> np.ndarray:
        """A base can lie at or below zero where no target does."""
        return np.where(base > 0, base, self.lowest) + self.shift


def log_shift(name: ScaleName, y: np.ndarray) -> float:
    """What is added before the log. With zeros, the median keeps the log free of the unit, which 1 does not."""
    if name == "log1p":
        return 1.0
    if name == "raw" or y.min() > 0:
        return 0.0
    return float(np.median(y[y > 0])) if y.any() else 1.0


def log_scale_name(target: TargetSettings) -> ScaleName:
    return "log1p" if target.transform == "log1p" else "log"


def why_no_log(y: np.ndarray, target: TargetSettings) -> WhyUndefined | None:
    if not target.true_zero:
        return "no_true_zero"
    return "negative" if y.min() < 0 else None


def scale_choices(y: np.ndarray, target: TargetSettings) -> ScaleChoices:
    why_none = "not_wanted" if target.transform == "none" else why_no_log(y, target)
    if why_none and target.transform in ("log", "log1p"):
        cause = "has negative values" if why_none == "negative" else "has no true zero"
        raise InputError(f'The target {cause}, so it has no log. Set transform = "auto" or "none" under [target].')
    raw: list[ScaleName] = ["raw"]
    log = [] if why_none else [log_scale_name(target)]
    insists_on_log = target.transform == "log"
    return ScaleChoices(
        by_policy={
            "raw": raw,
            "log": log,
            "either": log if insists_on_log else raw + log,
            "stated": log if insists_on_log else raw,
        },
        why_none=why_none,
        required="log" if insists_on_log else None,
    )
