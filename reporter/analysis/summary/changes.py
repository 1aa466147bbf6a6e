"""Changes since the last version."""

from dataclasses import dataclass

from pydantic import JsonValue

from reporter.analysis.results.changes import Changes, Shift
from reporter.analysis.summary.shared import Shortlist, shortlist

MOST_LINES = 20


@dataclass(frozen=True, kw_only=True)
class ChangesSummary:
    is_related: bool
    """Whether both versions predict the same target from much the same table."""
    shifts: Shortlist[Shift]
    settings: Shortlist[tuple[str, tuple[JsonValue, JsonValue]]]


def summarise_changes(changes: Changes) -> ChangesSummary:
    figures_first = sorted(changes.shifts, key=lambda shift: shift.kind in ("new_levels", "lost_levels"))
    return ChangesSummary(
        is_related=changes.incomparable in (None, "no_shared_rows"),
        shifts=shortlist(figures_first, MOST_LINES),
        settings=shortlist(list(changes.settings.items()), MOST_LINES),
    )
