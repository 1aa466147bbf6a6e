"""Opens the archived version that a new build is compared with."""

import json
from pathlib import Path

from pydantic import ValidationError

from reporter import __version__
from reporter.analysis.results.root import Previous, Results
from reporter.archive.entries import TEST_ERRORS, ArchiveEntry, identity_of, read_entries
from reporter.errors import SetupError
from reporter.study.file import settings_of
from reporter.study.schema import Study


def read_previous(archive: Path, data_version: str, study: Study) -> Previous | None:
    identity = identity_of(data_version, settings_of(study), __version__)
    entry = _previous_entry(read_entries(archive), identity)
    if entry is None:
        return None
    try:
        results = Results.model_validate_json((entry.folder / "results.json").read_bytes())
    except ValidationError as error:  # its checksums are right, so it is not damaged
        raise SetupError(
            f"The archive entry {entry.folder.name} holds results that this release does not know. Upgrade reporter."
        ) from error
    test_errors = json.loads((entry.folder / TEST_ERRORS).read_bytes())
    return Previous(entry=entry.folder.name, results=results, test_errors=test_errors)


def _previous_entry(entries: list[ArchiveEntry], identity: str) -> ArchiveEntry | None:
    """The newest whole entry, or, for a build that is archived already, the one before it."""
    previous = None
    for entry in entries:
        if entry.manifest and not entry.damage:
            if entry.manifest.identity == identity:
                break
            previous = entry
    return previous
