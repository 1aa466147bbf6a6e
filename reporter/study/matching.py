"""Matches the names in a study with the table's columns."""

from reporter.errors import InputError, quoted
from reporter.study.expressions.parsing import naming_the_expression, parse
from reporter.study.schema import ColumnSettings, Study
from reporter.table.lookup import ColumnFinder
from reporter.table.text import NAME_THE_ENCODING, WESTERN
from reporter.table.types import Table, name_key


def match_names(study: Study, table: Table) -> Study:
    """The study with each name that it mentions spelled as in the table."""
    headings = {name: one.headings for name, one in table.spellings.items()}
    _require_new_names(study, table)
    finder = ColumnFinder([*table.frame.columns, *map(str.strip, study.formulas)], headings)

    def respelled(expression: str, purpose: str) -> str:
        with naming_the_expression(purpose):
            return parse(expression).with_names(lambda name: finder.find(name, "which it uses"))

    def find(name: str | None, purpose: str) -> str | None:
        return name and finder.find(name, purpose)

    target = _find_target(study.target.name, finder, table.encoding)
    columns: dict[str, ColumnSettings] = {}
    for stated_name, column in study.columns.items():
        name = finder.find(stated_name, "under [columns] in the study")
        if name in columns:
            raise InputError(f"The study describes {quoted([name])} twice under [columns]. Merge the two.")
        if column.formula is not None:
            column = column.replacing(formula=respelled(column.formula, f"The formula of {quoted([name])}"))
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
    segments = tuple(dict.fromkeys(finder.find(name, "`segments`") for name in study.report.segments))
    if target in segments:
        raise InputError("The target cannot be among the `segments`: high values are always estimated too low.")
    exclude = tuple(
        rule.replacing(where=respelled(rule.where, f"The `where` of {quoted([rule.reason])}"))
        for rule in study.table.exclude
    )
    return study.replacing(
        target=study.target.replacing(name=target),
        table=study.table.replacing(keep=keep, exclude=exclude),
        report=study.report.replacing(segments=segments),
        split=study.split.replacing(group=group, time=time, entities=entities),
        identifier=identifier,
        columns=columns,
    )


def _require_new_names(study: Study, table: Table) -> None:
    taken = set(map(name_key, table.frame.columns))
    for name in study.formulas:
        if name_key(name) in taken:
            raise InputError(f"The table has a column {quoted([name])} already. Give the `formula` another name.")
        if name_key(name) == name_key(study.target.name):
            raise InputError(f"The target {quoted([name])} cannot be a `formula`. Add it to the table.")


def _find_target(name: str, finder: ColumnFinder, encoding: str | None) -> str:
    try:
        return finder.find(name, "the target")
    except InputError as error:
        if encoding != WESTERN or name.isascii():
            raise
        advice = f"The file was read as {WESTERN}. If that garbles its names, {NAME_THE_ENCODING}."
        raise InputError(f"{error} {advice}") from error
