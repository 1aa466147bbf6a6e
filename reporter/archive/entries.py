"""The format of an archive entry: naming one, making its files, and reading and verifying it."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = 1
MANIFEST, CHECKSUMS, TEST_ERRORS = "entry.json", "SHA256SUMS", "test-errors.json"
FILES = ("report.pdf", "report.html", "results.json", "study.toml", TEST_ERRORS, MANIFEST)
_ENTRY_NAME = re.compile(r"\d{4}-\d\d-\d\d-")
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Manifest:
    format: int
    sequence: int
    identity: str
    version: str
    date: str
    label: str | None
    target: str
    unit: str | None
    rows: int
    model: str
    mae: float | None
    scored_on: str


@dataclass(frozen=True)
class ArchiveEntry:
    folder: Path
    manifest: Manifest | None
    damage: str | None


def safe_name(text: str, most: int = 50) -> str:
    """Letters, digits and a few signs, so that it can be one folder's name on any system."""
    name = re.sub(r"[^\w.]+|\.{2,}", "-", text)[:most].strip("-.")
    return f"_{name}" if _WINDOWS_DEVICES.match(name) else name


def identity_of(version: str, settings: Mapping[str, Any], release: str) -> str:
    """One version of the data, one set of settings, one release. Names of files and folders do not count."""
    table = {key: value for key, value in settings.get("table", {}).items() if key != "path"}
    parts = [version, dict(settings, name=None, table=table), release]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def folder_name(manifest: Manifest) -> str:
    parts = (manifest.date[:10], safe_name(manifest.label or "", 40), manifest.version[:8] + manifest.identity[:6])
    return "-".join(filter(None, parts))


def checksum_line(name: str, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {name}".encode()


def entry_files(files: Mapping[str, bytes], manifest: Manifest) -> dict[str, bytes]:
    everything = {**files, MANIFEST: json.dumps(vars(manifest), indent=1).encode()}
    sums = b"".join(checksum_line(name, everything[name]) + b"\n" for name in FILES)
    return {name: everything[name] for name in FILES} | {CHECKSUMS: sums}


def _damage(folder: Path, name: str) -> str | None:
    try:
        sums = (folder / CHECKSUMS).read_bytes().splitlines()
        line = checksum_line(name, (folder / name).read_bytes())
    except OSError as error:
        fault = "is missing" if isinstance(error, FileNotFoundError) else "cannot be read"
        return f"{Path(error.filename or name).name} {fault}"
    return None if line in sums else f"{name} does not match its checksum"


def _read_entry(folder: Path) -> ArchiveEntry:
    if damage := _damage(folder, MANIFEST):
        return ArchiveEntry(folder, None, damage)
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format"] > FORMAT:
            return ArchiveEntry(folder, None, "it was written by a later release; upgrade reporter to read it")
        manifest = Manifest(**fields)
    except (ValueError, TypeError, KeyError):
        return ArchiveEntry(folder, None, f"{MANIFEST} cannot be read")
    damages = (_damage(folder, name) for name in FILES)
    return ArchiveEntry(folder, manifest, damage=next(filter(None, damages), None))


def read_entries(archive: Path) -> list[ArchiveEntry]:
    """Every entry, verified, oldest first."""
    entries = [_read_entry(path) for path in archive.glob("[!.]*") if _is_entry(path)]
    return sorted(entries, key=lambda entry: (entry.manifest.sequence if entry.manifest else 0, entry.folder.name))


def _is_entry(path: Path) -> bool:
    """By its name, or by its manifest if it was renamed."""
    return path.is_dir() and bool(_ENTRY_NAME.match(path.name) or (path / MANIFEST).exists())
