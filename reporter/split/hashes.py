"""Hashes that identify rows by their content, so that a row keeps its side when the table is sorted or grows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.study import names
from reporter.study.schema import Study
from reporter.table.types import name_key

# Equal inputs are natural when chance alone would give this share of the rows a twin.
NATURAL_TWINS = 0.05
# Once twins are this unlikely, further columns cannot change that judgement, and their values are not counted.
NEGLIGIBLE_TWINS = NATURAL_TWINS / 10


@dataclass(frozen=True)
class RowHashes:
    """Each array has one hash per row of the table."""

    inputs: np.ndarray
    """Of everything but the identifiers and the target."""
    identifiers: np.ndarray | None
    """Of the column that names a row, if one does so whatever the rows' order."""
    entities: np.ndarray | None
    keys: np.ndarray
    """Different for every row, and the same in a later version of the table."""
    twins_are_natural: bool


def hash_rows(frame: pd.DataFrame, study: Study) -> RowHashes:
    inputs, twin_chance = _hash_inputs(frame, study)

    def hash_or_inputs(name: str) -> np.ndarray:
        return np.where(frame[name].isna(), inputs, hash_column(frame[name]))

    identifier = row_identifier(study)
    if identifier and (study.identifier or not names.suggests_position(identifier)):
        identifiers = hash_or_inputs(identifier)
    else:
        identifiers = None
    return RowHashes(
        inputs=inputs,
        identifiers=identifiers,
        entities=_entities_or_inputs(frame, study.split.entity_columns, inputs),
        keys=made_distinct(inputs if identifiers is None else identifiers),
        twins_are_natural=bool(twin_chance * len(frame) > NATURAL_TWINS),
    )


def hash_entities(frame: pd.DataFrame, columns: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's entity, and a mask of the rows that name one."""
    hashes = hash_column(frame[columns[0]])
    for name in columns[1:]:
        hashes = scrambled(hashes) + hash_column(frame[name])
    return hashes, frame[list(columns)].notna().any(axis=1).to_numpy()


def row_identifier(study: Study) -> str | None:
    """The identifier that best names a row: the study's, else one that survives sorting, else a row number."""
    return study.identifier or min(study.with_role("identifier"), key=names.suggests_position, default=None)


def scrambled(values: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(values)


def shuffled(hashes: np.ndarray, seed: int) -> np.ndarray:
    """Other hashes, whose order depends on the seed. Equal ones stay equal."""
    return scrambled(hashes ^ scrambled(np.array([seed], dtype=np.uint64)))


def _entities_or_inputs(frame: pd.DataFrame, columns: Sequence[str], inputs: np.ndarray) -> np.ndarray | None:
    if not columns:
        return None
    entities, is_named = hash_entities(frame, columns)
    return np.where(is_named, entities, inputs)


def hash_column(column: pd.Series) -> np.ndarray:
    if column.dtype == "category":
        # The code of a gap is -1, which picks the empty name at the end.
        levels = np.array([*map(name_key, column.cat.categories), ""], dtype=object)
        return pd.util.hash_array(levels, categorize=False)[column.cat.codes.to_numpy()]
    if column.dtype.kind == "M":
        return scrambled(column.to_numpy().astype("int64"))
    values = column.fillna(-np.inf).to_numpy() + 0.0  # -0.0 becomes 0.0
    # Spreadsheets keep 15 digits, so the last bits of a fraction must not move a row. Whole numbers stay exact.
    is_whole = values == np.rint(values)
    return scrambled(np.where(is_whole, values, values.astype(np.float32)))


def _hash_inputs(frame: pd.DataFrame, study: Study) -> tuple[np.ndarray, float]:
    """A hash of each row's inputs, and the chance that two unrelated rows agree in all of them.

    Dropped columns count and derived ones do not, so that trying a model with other inputs keeps the test rows.
    """
    total = np.zeros(len(frame), dtype=np.uint64)
    twin_chance = 1.0
    for name, column in study.columns.items():
        if column.role == "identifier" or column.formula is not None:
            continue
        hashes = hash_column(frame[name])
        name_hash = scrambled(np.array([name_key(name)], dtype=object))
        total += scrambled(hashes ^ name_hash)  # a sum, so that the order of the columns does not matter
        if twin_chance * len(frame) > NEGLIGIBLE_TWINS:
            twin_chance *= chance_of_agreeing(hashes)
    return total, twin_chance


def chance_of_agreeing(hashes: np.ndarray) -> float:
    """Σ c(c − 1) / n(n − 1), over the count c of each value among the n rows."""
    counts = np.bincount(pd.factorize(hashes)[0]).astype(float)
    pairs = len(hashes) * (len(hashes) - 1)
    return float(counts @ (counts - 1) / max(pairs, 1))


def made_distinct(hashes: np.ndarray) -> np.ndarray:
    """Each repeat of a hash is told apart by how many came before it."""
    earlier_repeats = pd.Series(hashes).groupby(hashes, sort=False).cumcount()
    return scrambled(hashes + earlier_repeats.to_numpy().astype(np.uint64))
