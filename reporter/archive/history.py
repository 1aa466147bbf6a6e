"""The `history` command's listing."""

from pathlib import Path

from reporter.archive.entries import ARCHIVE, ArchiveEntry, missing_numbers, read_entries
from reporter.archive.finding import find_study, study_folders
from reporter.archive.labels import labels_of
from reporter.render import formats

HEADINGS = ("Date", "Label", "Rows", "Model", "Average error", "Entry", "Checksums")


def history(out: Path, name: str | None) -> tuple[str, bool]:
    """The listing of each study under `out`, and whether all is whole."""
    studies = study_folders(out)
    if name and studies:
        studies = {name: find_study(out, name)}
    blocks, whole = [], True
    for study, folder in studies.items():
        if entries := read_entries(folder / ARCHIVE):
            gaps = [_gap(number, entries) for number in missing_numbers(entries)]
            whole = whole and not gaps and not any(entry.damage for entry in entries)
            blocks.append("\n  ".join([study, *_table(entries), *_before_the_first(entries), *gaps]))
    return "\n\n".join(blocks) or f"Nothing is archived in {out} yet. Each build with a PDF adds an entry.", whole


def _table(entries: list[ArchiveEntry]) -> list[str]:
    lines = [HEADINGS, *map(_line, entries)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]


def _line(entry: ArchiveEntry) -> tuple[str, ...]:
    state = f"DAMAGED: {entry.damage}" if entry.damage else "ok"
    if not (one := entry.manifest):
        return (*[formats.NO_VALUE] * 5, entry.folder.name, state)
    labels = ", ".join(map(formats.clip, labels_of(entry.folder.parent, one)))
    error = formats.stated_error(one.error, one.kind, one.unit)
    return (
        one.date[:10],
        labels or formats.NO_VALUE,
        formats.count(one.rows),
        one.model,
        error,
        entry.folder.name,
        state,
    )


def _before_the_first(entries: list[ArchiveEntry]) -> list[str]:
    """Old entries may be removed on purpose, so that is told and is no fault."""
    first = entries[0].manifest
    return [f"The entries before number {first.sequence} are not here."] if first and first.sequence > 1 else []


def _gap(number: int, entries: list[ArchiveEntry]) -> str:
    *_, before = (entry for entry in entries if entry.manifest and entry.manifest.sequence < number)
    return f"MISSING: entry number {number}, which came after {before.folder.name}, was deleted or moved."
