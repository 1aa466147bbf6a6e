"""The archive's index page: what each version promised, and what it achieved."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from reporter.analysis.results.held_up import HeldUp
from reporter.analysis.sections.changes import why_unrelated
from reporter.archive.disk import Arrival, write_folder
from reporter.archive.entries import ArchiveEntry, missing_numbers
from reporter.archive.folder import INDEX, LEDGER, SCORES, ledger
from reporter.archive.listing import Listing
from reporter.archive.swap import Swap
from reporter.render.pages import change_text
from reporter.render.templates import fill_page


@dataclass(frozen=True)
class Outcome:
    score: HeldUp
    links: dict[str, str]
    """To its score, its report, or both."""


@dataclass(frozen=True, kw_only=True)
class Version:
    entry: ArchiveEntry
    labels: list[str]
    change: str
    """From the version before, in the words of its report."""
    outcomes: list[Outcome]

    @property
    def promised(self) -> float | None:
        return self.entry.manifest.error if self.entry.manifest else None

    @property
    def scores(self) -> list[HeldUp]:
        return [outcome.score for outcome in self.outcomes]


def stage_index(swap: Swap, listing: Listing, latest: Mapping[str, bytes]) -> list[Arrival]:
    """The list of the files that count as our own, with the new `latest` ones; and the index, if there is an entry."""
    index = {INDEX: index_html(listing).encode()} if listing.entries else {}
    staged = swap.stage / "index"
    write_folder(staged, {LEDGER: ledger(swap.folder, {**latest, **index}), "index.html": index.get(INDEX, b"")})
    arrivals = [Arrival(staged / LEDGER, swap.folder / LEDGER)]
    return [*arrivals, Arrival(staged / "index.html", swap.folder / INDEX)] if index else arrivals


def index_html(listing: Listing) -> str:
    outcomes = _outcomes(listing)
    versions = [_version(entry, listing, outcomes) for entry in listing.entries]
    archived = {entry.manifest.identity for entry in listing.entries if entry.manifest}
    trend = _trend(versions, listing)
    tried = [version for version in trend if version.outcomes]
    variables = {
        "name": listing.folder.name,
        "versions": versions,
        "missing": missing_numbers(listing.entries),
        "trend": trend,
        "tried": tried,
        "failed": [version for version in tried if any(score.build_again for score in version.scores)],
        "has_scaled": any(score.adjusted_for for version in tried for score in version.scores),
        "unarchived": [outcome for outcome in outcomes if outcome.score.model.identity not in archived],
    }
    return fill_page("index.html", variables)


def _outcomes(listing: Listing) -> list[Outcome]:
    """Oldest first. A score and a report that tried one model on the same rows are one outcome."""
    found = [(score, "score", f"../{SCORES}/{quote(name)}/score.html") for name, score in listing.scores.items()]
    for name, results in listing.results.items():
        if results.changes and results.changes.held_up:
            found.append((results.changes.held_up, "report", f"./{quote(name)}/report.html#changes"))
    outcomes: dict[tuple[str, int, str], Outcome] = {}
    for score, kind, link in sorted(found, key=lambda one: one[0].date):
        key = (score.model.identity, score.rows, f"{score.achieved_error:.9g}")
        outcomes.setdefault(key, Outcome(score, links={})).links[kind] = link
    return list(outcomes.values())


def _version(entry: ArchiveEntry, listing: Listing, outcomes: list[Outcome]) -> Version:
    results = listing.results.get(entry.folder.name)
    identity = entry.manifest.identity if entry.manifest else None
    return Version(
        entry=entry,
        labels=listing.labels.get(entry.folder.name, []),
        change=change_text(results) if results and results.changes else "",
        outcomes=[outcome for outcome in outcomes if outcome.score.model.identity == identity],
    )


def _trend(versions: list[Version], listing: Listing) -> list[Version]:
    """The versions that predict what the latest one does from much the same table, if there is something to draw."""
    readable = [one for one in versions if one.entry.folder.name in listing.results and one.promised is not None]
    results = [listing.results[one.entry.folder.name] for one in readable]
    related = [one for one, own in zip(readable, results, strict=True) if not why_unrelated(own, results[-1])]
    return related if len(related) > 1 else []
