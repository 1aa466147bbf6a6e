"""Finds the study and the saved model that a user means."""

from pathlib import Path

from reporter.archive.entries import (
    ARCHIVE,
    MANIFEST,
    MODEL_FILE,
    ArchiveEntry,
    damage_of,
    list_entries,
    read_entry,
    safe_name,
    short_hash,
    verified,
)
from reporter.archive.labels import labels_of
from reporter.errors import InputError, quoted, suggest

RESULTS = "results.json"
_WHY_NONE = "Releases before 0.5 saved none, and a model that uses an estimator passed from Python cannot be saved."


def study_folders(out: Path) -> dict[str, Path]:
    """By name. `out` may be one itself."""
    folders = [out, *sorted(out.glob("[!.]*"))]
    return {folder.absolute().name: folder for folder in folders if _holds_a_study(folder)}


def find_study(out: Path, name: str | None) -> Path:
    studies = study_folders(out)
    if not studies:
        raise InputError(f"{out} holds no build. Run `build` first, or name the folder that has it with --out.")
    if name:
        if folder := studies.get(name) or studies.get(safe_name(name)):
            return folder
        raise InputError(f"{out} has no study named {quoted([name])}. {suggest(name, studies)}")
    if len(studies) > 1:
        raise InputError(f"{out} holds several studies: {quoted(studies, most=12)}. Choose one with --name.")
    (folder,) = studies.values()
    return folder


def find_model(folder: Path, entry: str | None) -> Path:
    """By default that of the latest build, or of the newest entry if only the archive is there."""
    if entry:
        return _model_of(_find_entry(folder / ARCHIVE, entry))
    if (folder / MODEL_FILE).is_file():
        return folder / MODEL_FILE
    entries = list_entries(folder / ARCHIVE)
    if (folder / RESULTS).exists() or not entries:
        raise InputError(f"The latest build in {folder} has no saved model. {_WHY_NONE} Build again, or use --entry.")
    return _model_of(entries[-1])


def find_results(folder: Path, entry: str | None) -> Path:
    """By default those of the latest build, or of the newest entry if only the archive is there."""
    if not entry and (folder / RESULTS).is_file():
        return folder / RESULTS
    entries = [_find_entry(folder / ARCHIVE, entry)] if entry else list_entries(folder / ARCHIVE)
    if not entries:
        raise InputError(f"{folder} holds no results. Build again.")
    return _whole_file(entries[-1], RESULTS)


def find_model_at(path: Path, name: str | None, entry: str | None) -> Path:
    """`path` is a model's file, an entry, an archive, a study's folder, or the folder above that."""
    is_an_entry = (path / MANIFEST).exists()
    if (path.is_file() or is_an_entry) and (name or entry):
        raise InputError(f"{path} holds one model, so it takes no `name` and no `entry`.")
    if path.is_file():
        return path
    if is_an_entry:
        return _model_of(read_entry(path))
    if not path.is_dir():
        raise InputError(f"No such folder: {path}. Check the path.")
    if path.name == ARCHIVE and (entries := list_entries(path)):
        return _model_of(_find_entry(path, entry) if entry else entries[-1])
    return find_model(find_study(path, name), entry)


def _holds_a_study(folder: Path) -> bool:
    if (folder / MANIFEST).exists():  # an entry, in which nothing may be written
        return False
    return (folder / ARCHIVE).is_dir() or (folder / MODEL_FILE).is_file() or (folder / RESULTS).is_file()


def _find_entry(archive: Path, wanted: str) -> ArchiveEntry:
    """A label comes before the start of a name or a hash."""
    entries = list_entries(archive)
    if not entries:
        raise InputError(f"Nothing is archived in {archive}, so there is no entry {quoted([wanted])}.")
    labels = {entry.folder: labels_of(archive, entry.manifest) for entry in entries if entry.manifest}
    key = wanted.strip().casefold()
    labelled = [
        entry for entry in entries if key in (label.strip().casefold() for label in labels.get(entry.folder, []))
    ]
    named = [entry for entry in entries if entry.folder.name.casefold() == key]
    matches = named or labelled or [entry for entry in entries if _starts_with(entry, key)]
    if len(matches) > 1:  # a damaged entry may have been built again
        matches = [entry for entry in matches if not verified(entry).damage] or matches
    if not matches:
        choices = [*(label for own in labels.values() for label in own), *(entry.folder.name for entry in entries)]
        raise InputError(f"{archive} has no entry {quoted([wanted])}. {suggest(wanted, choices)}")
    if len(matches) > 1:
        names = [entry.folder.name for entry in matches]
        raise InputError(f"{quoted([wanted])} could be any of {quoted(names)}. Give one of those names.")
    return matches[0]


def _starts_with(entry: ArchiveEntry, start: str) -> bool:
    manifest = entry.manifest
    hashes = [short_hash(manifest), manifest.version, manifest.identity] if manifest else []
    return any(text.casefold().startswith(start) for text in [entry.folder.name, *hashes])


def _model_of(entry: ArchiveEntry) -> Path:
    name = entry.folder.name
    if not entry.damage and not entry.file(MODEL_FILE):
        raise InputError(
            f"The entry {name} has no saved model. {_WHY_NONE} Build again from its study.toml and its table."
        )
    return _whole_file(entry, MODEL_FILE)


def _whole_file(entry: ArchiveEntry, name: str) -> Path:
    if damage := entry.damage or damage_of(entry.folder, name):
        raise InputError(
            f"The entry {entry.folder.name} is damaged: {damage}. Restore it from a copy, or build it again."
        )
    return entry.folder / name
