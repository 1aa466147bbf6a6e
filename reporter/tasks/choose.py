"""The one place that knows every task."""

from reporter.study.schema import TargetKind, TargetSettings
from reporter.tasks.amounts.scales import AmountScale, ChangeScale
from reporter.tasks.amounts.task import Amounts
from reporter.tasks.task import Task

TASKS: dict[TargetKind, type[Task]] = {Amounts.kind: Amounts}
# The tasks' part of a saved model's format: each class with its stored name and fields.
STORED_RECORDS = [("amounts", Amounts, "target ends")]
STORED_FITTED = [
    ("amount_scale", AmountScale, "is_log shift centre spread top"),
    ("change_scale", ChangeScale, "is_log shift lowest ends centre spread"),
]


def task_for(target: TargetSettings) -> Task:
    # The study stage refuses any target that is not an amount.
    return Amounts(target)
