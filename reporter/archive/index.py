"""The archive's index page."""

from reporter.archive.entries import ArchiveEntry, Manifest
from reporter.render.templates import fill_page


def index_html(name: str, entries: list[ArchiveEntry]) -> str:
    manifests = [entry.manifest for entry in entries if entry.manifest]
    return fill_page("index.html", {"name": name, "entries": entries, "trend": _trend(manifests)})


def _trend(manifests: list[Manifest]) -> list[Manifest]:
    """The versions that predict what the latest one does, if there are several to draw a line through."""
    comparable = [one for one in manifests if one.target == manifests[-1].target and one.mae is not None]
    return comparable if len(comparable) > 1 else []
