"""How one report's charts write the target and the primary metric."""

from reporter.analysis.results.models import MetricInfo
from reporter.render import formats
from reporter.render.charts.canvas import TickLabel, like_a_tick, room_for
from reporter.render.charts.marks import fitted_label

METRIC_LABEL_ROOM = 24
# A tick meant to be zero can be off by floating point.
TICK_DECIMALS = 12


class TargetUnits:
    estimate_title = "Mean estimate"

    def __init__(self, target_unit: str | None) -> None:
        # A symbol fits beside each tick. A longer unit is left to the caption.
        is_symbol = target_unit and len(target_unit) == 1 and not target_unit.isalnum()
        self.symbol = target_unit if is_symbol else None

    def amount(self, value: float, digits: int = formats.DIGITS) -> str:
        return formats.with_unit(formats.short(value, digits), self.symbol)

    def amounts_between(self, low: float, high: float) -> TickLabel:
        digits = formats.digits_to_tell(low, high)
        return lambda value: self.amount(value, digits)

    def room_for_amounts(self, widest: float) -> float:
        return room_for(self.amount(like_a_tick(widest)))


class ChanceUnits(TargetUnits):
    estimate_title = "Mean chance"

    def amount(self, value: float, digits: int = formats.DIGITS) -> str:
        return percent_tick(value)


class Units(TargetUnits):
    def __init__(self, target_unit: str | None, primary: MetricInfo) -> None:
        super().__init__(target_unit)
        self.primary = primary

    def score(self, value: float) -> str:
        if self.primary.unit == "share":
            return percent_tick(value)
        if self.primary.unit == "target":
            return self.amount(value)
        return formats.short(round(value, TICK_DECIMALS))

    def room_for_scores(self, widest: float) -> float:
        return room_for(self.score(like_a_tick(widest)))

    @property
    def score_title(self) -> str:
        label = fitted_label(self.primary.label, METRIC_LABEL_ROOM, instead="Score")
        return f"{label}, {'higher' if self.primary.higher_is_better else 'lower'} is better"


def percent_tick(share: float) -> str:
    return formats.short(round(100 * share, TICK_DECIMALS)) + "%"
