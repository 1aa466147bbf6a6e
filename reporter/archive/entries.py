"""The format of an archive entry: naming one, making its files, and reading and verifying it."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Protocol

from reporter.study.file import settings_of, with_paths
from reporter.study.schema import Study, TargetKind

FORMAT = 2
MANIFEST, CHECKSUMS, TEST_ERRORS = "entry.json", "SHA256SUMS", "test-errors.json"
ARCHIVE = "archive"
MODEL_FILE, FORECAST = "model.zip", "forecast.csv"
# The manifest comes last, so that a list of checksums that was cut off shows.
FILES = ("report.pdf", "report.html", "results.json", "study.toml", TEST_ERRORS, MODEL_FILE, FORECAST, MANIFEST)
OPTIONAL_FILES = (MODEL_FILE, FORECAST)
_ENTRY_NAME = re.compile(r"\d{4}-\d\d-\d\d-")
_CHECKSUM_LINE = re.compile(r"([0-9a-f]{64})  (\w[\w.-]*)")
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
    log_loss: float | None = None
    """For classes, in place of `mae`."""

    @property
    def error(self) -> float | None:
        return self.mae if self.log_loss is None else self.log_loss

    @property
    def kind(self) -> TargetKind:
        return "amount" if self.log_loss is None else "classes"


@dataclass(frozen=True)
class ArchiveEntry:
    folder: Path
    manifest: Manifest | None
    damage: str | None

    def file(self, name: str) -> Path | None:
        """If its checksums list it."""
        return self.folder / name if name in _checksums(self.folder) else None


class Named(Protocol):
    """A manifest, or the origin of a saved model."""

    @property
    def date(self) -> str: ...
    @property
    def label(self) -> str | None: ...
    @property
    def version(self) -> str: ...
    @property
    def identity(self) -> str: ...


def safe_name(text: str, most: int = 50) -> str:
    """Letters, digits and a few signs, so that it can be one folder's name on any system."""
    name = re.sub(r"[^\w.]+|\.{2,}", "-", text)[:most].strip("-.")
    return f"_{name}" if _WINDOWS_DEVICES.match(name) else name


def identity_of(version: str, study: Study, release: str) -> str:
    """One version of the data, one set of settings, one release. Names of files and folders do not count."""
    settings = settings_of(with_paths(study, ()))
    parts = [version, dict(settings, name=None, table=settings.get("table", {})), release]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def short_hash(build: Named) -> str:
    return build.version[:8] + build.identity[:6]


def name_of(build: Named) -> str:
    """Of its entry, and the start of its predictions' names."""
    return "-".join(filter(None, (build.date[:10], safe_name(build.label or "", 40), short_hash(build))))


def checksum_line(name: str, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {name}".encode()


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def entry_files(files: Mapping[str, bytes], manifest: Manifest) -> dict[str, bytes]:
    fields = asdict(manifest)
    if manifest.log_loss is None:  # so that earlier releases can still read the entries of an amount
        del fields["log_loss"]
    everything = {**files, MANIFEST: json.dumps(fields, indent=1).encode()}
    kept = {name: everything[name] for name in FILES if name in everything}
    return kept | {CHECKSUMS: b"".join(checksum_line(name, content) + b"\n" for name, content in kept.items())}


def list_entries(archive: Path) -> list[ArchiveEntry]:
    """Every entry, oldest first, with only its manifest verified."""
    entries = [read_entry(path) for path in archive.glob("[!.]*") if is_entry(path)]
    return sorted(entries, key=lambda entry: (entry.manifest.sequence if entry.manifest else 0, entry.folder.name))


def read_entries(archive: Path) -> list[ArchiveEntry]:
    """Every entry, verified, oldest first."""
    return [verified(entry) for entry in list_entries(archive)]


def verified(entry: ArchiveEntry) -> ArchiveEntry:
    """By what its own checksums list, which must include the files that every format has."""
    if entry.damage:
        return entry
    names = [*_checksums(entry.folder), *(name for name in FILES if name not in OPTIONAL_FILES)]
    damages = (damage_of(entry.folder, name) for name in dict.fromkeys(names))
    return replace(entry, damage=next(filter(None, damages), None))


def missing_numbers(entries: list[ArchiveEntry]) -> list[int]:
    """Of the entries that were deleted from between others. Those whose manifest is damaged may hold any of them."""
    present = {entry.manifest.sequence for entry in entries if entry.manifest}
    missing = [number for number in range(min(present, default=0), max(present, default=0)) if number not in present]
    without_a_number = sum(entry.manifest is None for entry in entries)
    return missing[without_a_number:]


def next_number(entries: list[ArchiveEntry]) -> int:
    """A damaged entry may have lost its number, which must not be given again."""
    present = {entry.manifest.sequence for entry in entries if entry.manifest}
    without_a_number = sum(entry.manifest is None for entry in entries)
    return max(*present, len(present) + without_a_number, 0) + 1


def is_entry(path: Path) -> bool:
    """By its name, or by its manifest if it was renamed."""
    return path.is_dir() and bool(_ENTRY_NAME.match(path.name) or (path / MANIFEST).exists())


def read_entry(folder: Path) -> ArchiveEntry:
    if damage := damage_of(folder, MANIFEST):
        return ArchiveEntry(folder, None, damage)
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format"] > FORMAT:
            return ArchiveEntry(folder, None, "it was written by a later release; upgrade reporter to read it")
        return ArchiveEntry(folder, Manifest(**fields), damage=None)
    except (ValueError, TypeError, KeyError):
        return ArchiveEntry(folder, None, f"{MANIFEST} cannot be read")


def damage_of(folder: Path, name: str) -> str | None:
    try:
        is_whole = _checksums(folder).get(name) == checksum_of(folder / name)
    except OSError as error:
        fault = "is missing" if isinstance(error, FileNotFoundError) else "cannot be read"
        return f"{Path(error.filename or name).name} {fault}"
    return None if is_whole else f"{name} does not match its checksum"


def _checksums(folder: Path) -> dict[str, str]:
    """By bare name, so that no line leads out of the entry."""
    lines = (folder / CHECKSUMS).read_text(encoding="ascii", errors="replace").splitlines()
    return {match[2]: match[1] for line in lines if (match := _CHECKSUM_LINE.fullmatch(line))}
