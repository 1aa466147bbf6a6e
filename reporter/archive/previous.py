"""Opens archived versions for a new build: its own, if it has one already, or else the one to compare with."""

import json
from pathlib import Path

from pydantic import ValidationError

from reporter.analysis.results.root import Previous, Results
from reporter.archive.entries import FILES, MODEL_FILE, TEST_ERRORS, ArchiveEntry, list_entries, verified
from reporter.errors import SetupError


def newest_whole_entry(archive: Path, identity: str | None = None) -> ArchiveEntry | None:
    """With an `identity`, of those that have it."""
    newest_first = reversed(list_entries(archive))
    fitting = (entry for entry in newest_first if entry.manifest and identity in (None, entry.manifest.identity))
    return next((entry for entry in map(verified, fitting) if not entry.damage), None)


def stored_files(entry: ArchiveEntry) -> dict[str, bytes]:
    return {name: path.read_bytes() for name in FILES if (path := entry.file(name))}


def stored_results(entry: ArchiveEntry) -> Results:
    try:
        return Results.model_validate_json((entry.folder / "results.json").read_bytes())
    except ValidationError as error:  # its checksums are right, so it is not damaged
        raise SetupError(
            f"The archive entry {entry.folder.name} holds results that this release does not know. Upgrade reporter."
        ) from error


def read_previous(archive: Path) -> Previous | None:
    entry = newest_whole_entry(archive)
    if entry is None:
        return None
    return Previous(
        entry=entry.folder.name,
        results=stored_results(entry),
        test_errors=json.loads((entry.folder / TEST_ERRORS).read_bytes()),
        model_file=entry.file(MODEL_FILE),
    )
