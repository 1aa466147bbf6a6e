"""The one place that knows every task."""

from reporter.study.resolve import Resolved
from reporter.study.schema import TargetKind
from reporter.tasks.amounts.scales import AmountScale, ChangeScale
from reporter.tasks.amounts.task import Amounts
from reporter.tasks.classes.chances import OddsScale
from reporter.tasks.classes.deciding import Decider, threshold_from
from reporter.tasks.classes.task import Classes, labels_of
from reporter.tasks.task import Task

TASKS: dict[TargetKind, type[Task]] = {Amounts.kind: Amounts, Classes.kind: Classes}

# The tasks' part of a saved model's format: each class with its stored name and fields.
STORED_RECORDS = [
    ("amounts", Amounts, "target ends"),
    ("classes", Classes, "names labels decider"),
    ("decider", Decider, "positive threshold"),
]
STORED_FITTED = [
    ("amount_scale", AmountScale, "is_log shift centre spread top"),
    ("change_scale", ChangeScale, "is_log shift lowest ends centre spread"),
    ("odds_scale", OddsScale, "count"),
]


def task_for(resolved: Resolved) -> Task:
    study, classes = resolved.study, resolved.classes
    if classes is None:
        return Amounts(study.target)
    labels = labels_of(classes.names, are_numbers=resolved.table.spellings[study.target.name].kind == "number")
    return Classes(classes.names, labels, Decider(classes.positive, threshold_from(study.models)))
