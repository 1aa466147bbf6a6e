"""Writes a score's folder, once, and links it from the archive's index."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from reporter.analysis.results.held_up import HeldUp, read_score
from reporter.archive.disk import Arrival, free_path, write_folder
from reporter.archive.folder import INDEX, SCORES, foreign_files
from reporter.archive.index import stage_index
from reporter.archive.listing import SCORE_JSON, Listing
from reporter.archive.writing import writing_to
from reporter.progress import Progress

HASH_DIGITS = 12


class PublishedScore(NamedTuple):
    folder: Path
    is_new: bool


def publish_score(folder: Path, files: Mapping[str, bytes], progress: Progress) -> PublishedScore:
    score = read_score(files[SCORE_JSON])
    digest = _hash_of(score)
    with writing_to(folder, progress) as swap:
        listing = Listing(folder)
        alike = (folder / SCORES / name for name in listing.scores if digest in name)
        place = next((one for one in alike if all((one / name).is_file() for name in files)), None)
        is_new = place is None
        arrivals = []
        if place is None:
            place = free_path(folder / SCORES / f"{score.date[:10]}-{digest}")
            write_folder(swap.stage / "score", files)
            arrivals.append(Arrival(swap.stage / "score", place))
            listing.scores[place.name] = score
        if listing.entries and INDEX not in foreign_files(folder):
            arrivals += stage_index(swap, listing, latest={})
        for arrival in arrivals:
            arrival.arrive()
    return PublishedScore(place, is_new)


def _hash_of(score: HeldUp) -> str:
    """One model, one version of the data and one release give one score."""
    parts = f"{score.model.identity} {score.version} {score.release}"
    return hashlib.sha256(parts.encode()).hexdigest()[:HASH_DIGITS]
