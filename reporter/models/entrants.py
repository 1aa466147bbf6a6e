"""Which models enter one study's comparison, and with which settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from reporter.errors import InputError, quoted, suggest
from reporter.models.catalogue import BLEND, CATALOGUE
from reporter.models.entry import ModelEntry, Problem
from reporter.models.own import check_own_suit
from reporter.models.setting import Setting
from reporter.study.schema import ModelSettings
from reporter.tasks.task import ScaleChoices, Task


@dataclass(frozen=True)
class Entrants:
    entries: dict[str, ModelEntry]
    grids: dict[str, list[Setting]]
    """For the models that run."""
    skipped: dict[str, str]
    """Why each of the others does not."""
    wants_blend: bool

    def fit_key(self, setting: Setting) -> Setting:
        return self.entries[setting.model].fit_key(setting)


def check_model_names(settings: ModelSettings, own: Sequence[ModelEntry]) -> None:
    """Needs no table, so a slip is refused before any is read."""
    known = [*(entry.name for entry in (*CATALOGUE, *own)), BLEND]
    for name in settings.names:
        if name not in known:
            raise InputError(f"There is no model {quoted([name])}. {suggest(name, known)}")
    rules = {entry.name for entry in CATALOGUE if entry.is_simple_rule}
    if set(settings.names) - rules == {BLEND} and not own:
        raise InputError("A blend needs models to blend. List them in `names` too, or leave `names` out.")


def enter_models(task: Task, problem: Problem, scales: ScaleChoices, own: Sequence[ModelEntry]) -> Entrants:
    """The simple rules always enter, since every verdict is measured against them. So do the user's own models."""
    check_own_suit(task, own)
    named = problem.settings.names
    for_task = [entry for entry in CATALOGUE if entry.task == task.kind]
    usable = [*(entry.name for entry in (*for_task, *own)), BLEND]
    if others := [name for name in named if name not in usable]:
        raise InputError(f"The model {quoted(others[:1])} is not for this kind of target. {suggest(others[0], usable)}")
    possible = [entry for entry in for_task if entry.suits(problem)]
    wanted = [entry for entry in possible if not named or entry.name in named or entry.is_simple_rule]
    entries = {entry.name: entry for entry in (*wanted, *own)}
    grids, skipped = {}, {}
    for name, entry in entries.items():
        scale_names = scales.by_policy[entry.scales]
        if not scale_names:
            skipped[name] = str(scales.why_none)
        elif problem.is_sampled and not entry.scales_up and not named:
            skipped[name] = "too_large"
        else:
            grids[name] = [
                entry.setting(scale, parameters) for scale in scale_names for parameters in entry.grid(problem)
            ]
    return Entrants(entries=entries, grids=grids, skipped=skipped, wants_blend=not named or BLEND in named)
