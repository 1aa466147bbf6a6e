"""The one place that knows every task."""

from reporter.study.schema import TargetKind, TargetSettings
from reporter.tasks.amounts.task import Amounts
from reporter.tasks.task import Task

TASKS: dict[TargetKind, type[Task]] = {Amounts.kind: Amounts}


def task_for(target: TargetSettings) -> Task:
    # The study stage refuses any target that is not an amount.
    return Amounts(target)
