"""Matches the names in a study with the table's columns."""

from reporter.errors import InputError, quoted
from reporter.study.schema import ColumnSettings, Study
from reporter.table.lookup import ColumnFinder
from reporter.table.text import NAME_THE_ENCODING, WESTERN
from reporter.table.types import Table


def match_names(study: Study, table: Table) -> Study:
    """The study with each name that it mentions spelled as in the table."""
    finder = ColumnFinder(table.frame.columns, {name: one.headings for name, one in table.spellings.items()})

    def find(name: str | None, purpose: str) -> str | None:
        return name and finder.find(name, purpose)

    target = _find_target(study.target.name, finder, table.encoding)
    columns: dict[str, ColumnSettings] = {}
    for stated_name, column in study.columns.items():
        name = finder.find(stated_name, "under [columns] in the study")
        if name in columns:
            raise InputError(f"The study describes {quoted([name])} twice under [columns]. Merge the two.")
        columns[name] = column.replacing(absent_when_zero=find(column.absent_when_zero, "`absent_when_zero`"))
    group = find(study.split.group, "the split's `group`")
    time = find(study.split.time, "the split's `time`")
    identifier = find(study.identifier, "`identifier`")
    entities = study.split.entities and tuple(
        finder.find(name, "the split's `entities`") for name in study.split.entities
    )
    amounts = [column.absent_when_zero for column in columns.values()]
    if target in (*columns, group, time, identifier, *(entities or ()), *amounts):
        raise InputError(f"{quoted([target])} is the target, so the study may describe it only under [target].")
    keep = tuple(find(name, "`keep`") for name in study.table.keep)
    return study.replacing(
        target=study.target.replacing(name=target),
        table=study.table.replacing(keep=keep),
        split=study.split.replacing(group=group, time=time, entities=entities),
        identifier=identifier,
        columns=columns,
    )


def _find_target(name: str, finder: ColumnFinder, encoding: str | None) -> str:
    try:
        return finder.find(name, "the target")
    except InputError as error:
        if encoding != WESTERN or name.isascii():
            raise
        advice = f"The file was read as {WESTERN}. If that garbles its names, {NAME_THE_ENCODING}."
        raise InputError(f"{error} {advice}") from error
