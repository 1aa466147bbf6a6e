"""The stages before any model is fitted."""

from dataclasses import dataclass

from reporter.features.encoder import to_suspects
from reporter.screen.leaks import Screening, screen
from reporter.split.partition import Split, split_rows
from reporter.study.file import with_bare_path
from reporter.study.resolve import Resolved, read_options, resolve
from reporter.study.schema import Study
from reporter.table.read import Source, read_table


@dataclass(frozen=True)
class Decisions:
    resolved: Resolved
    split: Split
    screening: Screening


def decide(study: Study, source: Source) -> Decisions:
    table = read_table(source, read_options(study))
    resolved = resolve(with_bare_path(study), table)
    resolved, split = split_rows(resolved)
    resolved, screening = screen(resolved, split, to_suspects)
    return Decisions(resolved, split, screening)
