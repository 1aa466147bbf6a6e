"""What a page calls columns and their values: by the study's labels, units and level labels, where it has them."""

from collections import Counter
from collections.abc import Collection, Mapping

from reporter.analysis.results.part import Cell
from reporter.analysis.results.tuning import Coefficient
from reporter.render import formats
from reporter.table.levels import level_key
from reporter.table.numbers import number_text

LONGEST_UNIT = 20


class Labels:
    """Each mapping is by column."""

    def __init__(
        self,
        *,
        labels: Mapping[str, str],
        units: Mapping[str, str],
        level_labels: Mapping[str, Mapping[str, str]],
        years: Collection[str],
    ) -> None:
        self.labels = _told_apart(labels)
        self.units = {name: formats.clip(unit, LONGEST_UNIT) for name, unit in units.items() if name not in years}
        self.levels = {name: _told_apart(own) for name, own in level_labels.items()}
        self.years = years

    def column(self, name: str) -> str:
        return self.labels.get(name, name)

    def title(self, name: str) -> str:
        """To start a line. A raw name stays as it is."""
        return formats.capitalised(self.labels[name]) if name in self.labels else name

    def in_a_sentence(self, name: str) -> str:
        return formats.clip(self.labels[name]) if name in self.labels else formats.name(name)

    def level(self, name: str, level: str) -> str:
        own = self.levels.get(name, {})
        if level in own:
            return own[level]
        return next((label for raw, label in own.items() if level_key(raw) == level_key(level)), level)

    def cell(self, name: str, value: Cell) -> str:
        if value is None or isinstance(value, str):
            return formats.cell(value and self.level(name, value))
        shown = formats.with_unit(self._number(name, value), self.units.get(name))
        label = self.levels.get(name, {}).get(number_text(float(value)))
        return f"{shown} ({formats.cell(label)})" if label else shown

    def span(self, name: str, low: Cell, high: Cell) -> str:
        """A unit that follows the number is written once."""
        if low == high:
            return self.cell(name, low)
        is_bare = isinstance(low, float) and not formats.leads(self.units.get(name)) and not self.levels.get(name)
        start = self._number(name, low) if is_bare and isinstance(low, float) else self.cell(name, low)
        return f"{start} to {self.cell(name, high)}"

    def step(self, name: str, size: float) -> str:
        """So many units more. The gap between two percentages is in points."""
        unit = self.units.get(name) or ("years" if name in self.years else None)
        unit = {"%": "points"}.get(unit or "", unit)
        return formats.with_unit(formats.trimmed(size), formats.for_one(unit) if unit and size == 1 else unit)

    def feature(self, coefficient: Coefficient) -> str:
        column, level = coefficient.column, coefficient.level
        name = coefficient.feature if level is None else coefficient.feature.removesuffix(f": {level}")
        name = self.title(column) + name.removeprefix(column) if name.startswith(column) else name
        return name if level is None else f"{name}: {self.level(column, level)}"

    def _number(self, name: str, value: float) -> str:
        return formats.cell(value, is_year=name in self.years)


def _told_apart(labels: Mapping[str, str]) -> dict[str, str]:
    """Two that share a label keep their raw names beside it."""
    uses = Counter(labels.values())
    return {raw: label if uses[label] == 1 else f"{label} ({raw})" for raw, label in labels.items() if label.strip()}
