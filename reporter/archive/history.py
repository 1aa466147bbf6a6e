"""The `history` command's listing."""

from pathlib import Path

from reporter.archive.entries import ArchiveEntry, read_entries, safe_name
from reporter.errors import InputError, quoted, suggest
from reporter.render import formats

HEADINGS = ("Date", "Label", "Rows", "Model", "Average error", "Entry", "Checksums")


def _line(entry: ArchiveEntry) -> tuple[str, ...]:
    state = f"DAMAGED: {entry.damage}" if entry.damage else "ok"
    if not (one := entry.manifest):
        return (*[formats.NO_VALUE] * 5, entry.folder.name, state)
    error = formats.difference(one.mae, one.unit)
    return (
        one.date[:10],
        formats.clip(one.label or formats.NO_VALUE),
        formats.count(one.rows),
        one.model,
        error,
        entry.folder.name,
        state,
    )


def history(out: Path, name: str | None) -> tuple[str, bool]:
    """The listing of each study under `out`, and whether all is whole."""
    archives = {
        path.parent.name: path for path in sorted([*out.glob("archive"), *out.glob("*/archive")]) if path.is_dir()
    }
    if name and archives:
        if safe_name(name) not in archives:
            raise InputError(f"{out} has no archive named {quoted([name])}. {suggest(name, archives)}")
        archives = {name: archives[safe_name(name)]}
    blocks, whole = [], True
    for study, archive in archives.items():
        entries = read_entries(archive)
        whole = whole and not any(entry.damage for entry in entries)
        lines = [HEADINGS, *map(_line, entries)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        blocks.append("\n  ".join([study, *table]))
    return "\n\n".join(blocks) or f"Nothing is archived in {out} yet. Each build with a PDF adds an entry.", whole
