"""Matches the names in a study with the table's columns."""

from reporter.errors import InputError, quoted
from reporter.study.schema import ColumnSettings, Study
from reporter.table.types import Table, find_column


def match_names(study: Study, table: Table) -> Study:
    """The study with each name that it mentions spelled as in the table."""

    def find(name: str | None, purpose: str) -> str | None:
        return name and find_column(name, table.frame.columns, purpose)

    target = find_column(study.target.name, table.frame.columns, "the target")
    columns: dict[str, ColumnSettings] = {}
    for stated_name, column in study.columns.items():
        name = find_column(stated_name, table.frame.columns, "under [columns] in the study")
        if name in columns:
            raise InputError(f"The study describes {quoted([name])} twice under [columns]. Merge the two.")
        columns[name] = column.replacing(absent_when_zero=find(column.absent_when_zero, "`absent_when_zero`"))
    group = find(study.split.group, "the split's `group`")
    time = find(study.split.time, "the split's `time`")
    identifier = find(study.identifier, "`identifier`")
    amounts = [column.absent_when_zero for column in columns.values()]
    if target in (*columns, group, time, identifier, *amounts):
        raise InputError(f"{quoted([target])} is the target, so the study may describe it only under [target].")
    keep = tuple(find(name, "`keep`") for name in study.table.keep)
    return study.replacing(
        target=study.target.replacing(name=target),
        table=study.table.replacing(keep=keep),
        split=study.split.replacing(group=group, time=time),
        identifier=identifier,
        columns=columns,
    )
