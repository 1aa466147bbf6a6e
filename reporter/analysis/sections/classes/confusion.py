"""Which class was called for which, and each class's own figures."""

import numpy as np

from reporter.analysis.results.classes import ClassFigures
from reporter.analysis.sections.classes.calls import Calls
from reporter.tasks.classes.metrics import area_under_curve


def confusion_table(calls: Calls) -> np.ndarray:
    """A row for each true class, and a column for each that was called."""
    count = len(calls.chances)
    cells = calls.scored.y.astype(int) * count + calls.called
    return np.bincount(cells, minlength=count**2).reshape(count, count)


def figures_by_class(calls: Calls, names: list[str]) -> list[ClassFigures]:
    table = confusion_table(calls)
    figures = []
    for place, (name, chances) in enumerate(zip(names, calls.chances, strict=True)):
        is_case = calls.scored.y == place
        figures.append(
            ClassFigures(
                name=name,
                rows=table[place].sum(),
                predicted=table[:, place].sum(),
                right=table[place, place],
                mean_chance=chances.mean(),
                auc=float(area_under_curve(is_case, chances)) if 0 < is_case.sum() < len(calls) else None,
            )
        )
    return figures
