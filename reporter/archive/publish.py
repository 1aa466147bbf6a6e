"""Writes one build: the latest files, a copy of its predictions and, if it has a PDF and is new, an archive entry."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from reporter.analysis.results.root import Results
from reporter.archive.disk import Arrival, free_path, write_folder
from reporter.archive.entries import (
    ARCHIVE,
    FORMAT,
    ArchiveEntry,
    Manifest,
    entry_files,
    identity_of,
    name_of,
    next_number,
)
from reporter.archive.folder import LATEST, LATEST_PREDICTIONS, check_folder
from reporter.archive.index import stage_index
from reporter.archive.labels import LABELS, label_bytes, label_file
from reporter.archive.listing import Listing
from reporter.archive.predictions import Kept, has_a_copy, predictions_name, stage_copy
from reporter.archive.swap import Swap
from reporter.archive.writing import writing_to
from reporter.progress import Progress, silent


@dataclass(frozen=True)
class Published:
    files: list[Path]
    entry: Path | None
    is_new: bool
    added_label: str | None
    damaged: list[ArchiveEntry]


def publish(
    folder: Path,
    files: Mapping[str, bytes],
    progress: Progress = silent,
    *,
    label: str | None = None,
    predicted: str = "forecast",
) -> Published:
    """`label` is recorded if the version is archived already. `predicted` names what predictions.csv was made from."""
    results = Results.model_validate_json(files["results.json"])
    latest = {name: files[name] for name in LATEST if name in files}
    with writing_to(folder, progress) as swap:
        check_folder(folder)  # again, since the models took their time
        listing = Listing(folder)
        manifest = _make_manifest(results, listing.entries)

        # Everything that needs space is written before anything visible changes.
        write_folder(swap.new, latest)
        kept = _stage_predictions(swap, latest, predictions_name(name_of(manifest), predicted))
        entry = _whole_entry_like(manifest, listing.entries)
        is_new, added_label = False, None
        arrivals = [one.arrival for one in kept if one.arrival]
        if entry is None and "report.pdf" in files:
            entry = listing.add_entry(free_path(folder / ARCHIVE / name_of(manifest)), manifest, results)
            write_folder(swap.stage / "entry", entry_files(files, manifest))
            arrivals.append(Arrival(swap.stage / "entry", entry.folder))
            is_new = True
        elif entry and label and label not in listing.labels[entry.folder.name]:
            listing.labels[entry.folder.name].append(label)
            arrivals.append(_stage_label(swap, manifest, label))
            added_label = label
        arrivals += stage_index(swap, listing, latest)

        swap.prepare()
        for arrival in arrivals:
            arrival.arrive()
        swap.commit()
    return Published(
        files=[*(folder / name for name in latest), *(one.path for one in kept)],
        entry=entry.folder if entry else None,
        is_new=is_new,
        added_label=added_label,
        damaged=[one for one in listing.entries if one.damage],
    )


def _make_manifest(results: Results, entries: list[ArchiveEntry]) -> Manifest:
    headline, reproduction = results.selected.headline, results.reproduction
    return Manifest(
        format=FORMAT,
        sequence=next_number(entries),
        identity=identity_of(results.data.version, reproduction.study, reproduction.release),
        version=results.data.version,
        date=reproduction.date,
        label=reproduction.label,
        target=results.target.name,
        unit=results.target.unit,
        rows=results.data.rows,
        model=results.chosen.label,
        mae=None if results.classes else headline.scores["mae"],
        scored_on=headline.source,
        log_loss=headline.scores["log_loss"] if results.classes else None,
    )


def _whole_entry_like(manifest: Manifest, entries: list[ArchiveEntry]) -> ArchiveEntry | None:
    whole = (entry for entry in entries if not entry.damage)
    return next((entry for entry in whole if entry.manifest and entry.manifest.identity == manifest.identity), None)


def _stage_predictions(swap: Swap, latest: Mapping[str, bytes], name: str) -> list[Kept]:
    """The new ones; and those that they replace, if an earlier release kept no copy or someone deleted it."""
    kept = []
    earlier = swap.folder / LATEST_PREDICTIONS
    if earlier.is_file() and not has_a_copy(swap.folder, earlier):
        with earlier.open("rb") as content:
            kept.append(stage_copy(swap.folder, swap.stage, predictions_name("earlier-build", earlier.stem), content))
    if LATEST_PREDICTIONS in latest:
        kept.append(stage_copy(swap.folder, swap.stage, name, io.BytesIO(latest[LATEST_PREDICTIONS])))
    return kept


def _stage_label(swap: Swap, manifest: Manifest, label: str) -> Arrival:
    name = label_file(manifest, label)
    write_folder(swap.stage / LABELS, {name: label_bytes(label)})
    return Arrival(swap.stage / LABELS / name, swap.folder / ARCHIVE / LABELS / name)
