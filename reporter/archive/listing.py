"""All that a study's folder holds of its versions. A command adds to it what it is about to write."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from reporter.analysis.results.held_up import read_score
from reporter.analysis.results.root import Results
from reporter.archive.entries import ARCHIVE, ArchiveEntry, Manifest, read_entries
from reporter.archive.folder import SCORES
from reporter.archive.labels import labels_of

Stored = TypeVar("Stored", bound=BaseModel)

SCORE_JSON = "score.json"


class Listing:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.entries = read_entries(folder / ARCHIVE)
        whole = [entry for entry in self.entries if not entry.damage]
        self.results = {
            entry.folder.name: results
            for entry in whole
            if (results := _read(entry.folder / "results.json", Results.model_validate_json))
        }
        self.labels = {
            entry.folder.name: labels_of(folder / ARCHIVE, entry.manifest) for entry in self.entries if entry.manifest
        }
        files = sorted((folder / SCORES).glob(f"*/{SCORE_JSON}"))
        self.scores = {file.parent.name: score for file in files if (score := _read(file, read_score))}

    def add_entry(self, place: Path, manifest: Manifest, results: Results) -> ArchiveEntry:
        self.entries.append(ArchiveEntry(place, manifest, damage=None))
        self.results[place.name] = results
        self.labels[place.name] = [manifest.label] if manifest.label else []
        return self.entries[-1]


def _read(file: Path, parse: Callable[[bytes], Stored]) -> Stored | None:
    """One that was edited, or that a later release wrote, is left out."""
    try:
        return parse(file.read_bytes())
    except (OSError, ValidationError):
        return None
