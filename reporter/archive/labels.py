"""Further labels of a version. An entry is written once, so each is a small file of its own beside the entries."""

import hashlib
from pathlib import Path

from reporter.archive.entries import Manifest, short_hash

LABELS = "labels"


def label_file(manifest: Manifest, label: str) -> str:
    return f"{short_hash(manifest)}-{hashlib.sha256(label_bytes(label)).hexdigest()[:8]}.txt"


def label_bytes(label: str) -> bytes:
    return label.encode(errors="replace")


def labels_of(archive: Path, manifest: Manifest) -> list[str]:
    """Its own comes first."""
    files = sorted((archive / LABELS).glob(f"{short_hash(manifest)}-*.txt"))
    later = [file.read_text(encoding="utf-8", errors="replace") for file in files]
    return list(filter(None, [manifest.label, *later]))
