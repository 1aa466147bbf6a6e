"""Makes the record that is saved with a model."""

import numpy as np
import pandas as pd

from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Drivers
from reporter.analysis.sections.own import Analysed, OwnSections
from reporter.features.matrix import UNSEEN, Rows
from reporter.predict.model import ReportModel
from reporter.predict.record.fingerprints import fingerprints_of, remember_rows
from reporter.predict.record.luck import Ties, interval_of_a_mean, measure_luck, taken, ties_among, ties_in_a_series
from reporter.predict.record.profiles import InputProfile, profile_input
from reporter.predict.record.record import Origin, Promise, Record
from reporter.sampling import every_nth
from reporter.split.hashes import row_identifier
from reporter.split.partition import Split
from reporter.table.levels import rows_per_code

# An input matters from this share of the importance on.
SMALLEST_SHARE = 0.02
MOST_INPUTS = 30
PROFILED_ROWS = 100_000


def ties_of_the_table(frame: pd.DataFrame, split: Split) -> Ties:
    if split.plan.series and split.periods is not None:
        return ties_in_a_series(frame, split.plan.series, split.periods, cut_offs=split.units)
    return ties_among(frame, split.plan.settings)


def make_promise(found: Analysed, own: OwnSections, ties: Ties) -> Promise:
    evaluation, rows, widening = found.evaluation, found.rows, found.calibration.widening
    task, headline, unseen = found.selection.validation.task, own.headline, evaluation.unseen
    on_page_one = np.flatnonzero(evaluation.among_unseen(headline.source))
    ties = taken(ties, unseen.positions)
    ones = np.ones(len(unseen))
    sizes = widening.at(rows.features, rows.X[unseen.positions]) if widening else ones
    sizes = sizes / sizes.mean()
    misses = measure_luck(_over_their_mean_size(task.misses(unseen.y, unseen.predictions)), sizes, ties)
    bounds, reach = headline.bounds[task.plain_metric], 1.0
    if widening:
        reach = float(widening.by_steps(rows.aside("steps")[evaluation.headline.positions]).mean())
        # Page one's interval knows only its own rows, and takes their growth with the horizon for luck.
        highest, lowest = (headline.scores["mae"] or 0) / interval_of_a_mean(
            misses.variance_of_mean(sizes[on_page_one], taken(ties, on_page_one))
        )
        bounds = (lowest, highest)
    return Promise(
        scores=headline.scores,
        bounds=bounds,
        bias=float(own.leans[on_page_one].mean()),
        is_useful=headline.is_useful or headline.helps_known_entities,
        known=headline.entities.known if headline.entities else None,
        new=headline.entities.new if headline.entities else None,
        reach=reach,
        misses=misses,
        errors=measure_luck(_over_their_mean_size(own.leans), sizes, ties),
        holds=None if own.holds is None else measure_luck(own.holds, ones, ties),
        hits=own.classes.hits if own.classes else None,
    )


def _over_their_mean_size(values: np.ndarray) -> np.ndarray:
    return values / (np.abs(values).mean() or 1)


def make_record(
    model: ReportModel,
    *,
    results: Results,
    identity: str,
    promise: Promise,
    frame: pd.DataFrame,
    y: np.ndarray,
    ties: Ties,
) -> Record:
    """`model` has been fitted to these rows."""
    made = results.reproduction
    origin = Origin(
        date=made.date,
        label=made.label,
        version=results.data.version,
        identity=identity,
        release=made.release,
        model=results.chosen.label,
        rows=len(frame),
    )
    rows = Rows(model.encoder_.encode(frame), y, model.encoder_.features)
    identifier = row_identifier(model.study)
    return Record(
        origin=origin,
        promise=promise,
        seen=remember_rows(rows, fingerprints_of(rows, frame[identifier] if identifier else None)),
        inputs=_profiles(model, rows, results.drivers, ties),
        rows_per_level=_rows_per_level(rows),
    )


def _rows_per_level(rows: Rows) -> dict[str, np.ndarray]:
    counts = {}
    for feature, codes in zip(rows.features, rows.X.T, strict=True):
        if feature.levels and feature.name == feature.column:
            counts[feature.column] = rows_per_code(np.nan_to_num(codes, nan=UNSEEN).astype(int), len(feature.levels))
    return counts


def _profiles(model: ReportModel, rows: Rows, drivers: Drivers, ties: Ties) -> list[InputProfile]:
    """The weightiest first, and then the columns like them. Dates move on by nature, and are no drift."""
    study = model.study
    dates = {*study.with_role("date"), study.split.time}
    weighty = [one for one in drivers.importance if one.is_clear and one.share >= SMALLEST_SHARE]
    leaders = {one.column: one.share for one in weighty}
    like_them = {name: one.share for one in weighty for name in one.together_with}
    shares = {name: share for name, share in (leaders | like_them).items() if name not in dates}
    sample = np.arange(len(rows.y))[every_nth(len(rows.y), PROFILED_ROWS)]
    columns = [feature.column for feature in rows.features]
    profiles = []
    for name, share in list(shares.items())[:MOST_INPUTS]:
        place = columns.index(name)  # the column itself, or the length of a text
        values = rows.X[sample, place]
        if not np.isnan(values).all():
            profiles.append(profile_input(rows.features[place], place, values, share, taken(ties, sample)))
    return profiles
