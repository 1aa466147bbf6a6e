"""Which rows a model has learned from, told by hashes of their identifier, their inputs and their target.

No single one will do. Identifiers can start again in each file, a true value or an input can be corrected later, and
rows with few inputs are alike by nature. So a row counts as seen if two of the three agree, or if inputs that seldom
repeat do. Each such clue counts only where more rows have it than chance would give.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from reporter.features.matrix import Rows
from reporter.sampling import every_nth
from reporter.split.hashes import chance_of_agreeing, hash_column, made_distinct, scrambled

# Inputs tell a row by themselves if no more than this share of new rows would have a twin by chance.
RARE_TWINS = 0.05
# A clue counts if chance would give it to so many rows this seldom.
BY_CHANCE = 1e-3
# A table extends the model's own if it holds this share of its rows, each as often.
WHOLE_TABLE = 0.995
SAMPLE_ROWS = 5000


@dataclass(frozen=True)
class Fingerprints:
    """Each has one hash per row."""

    identifiers: np.ndarray | None
    inputs: np.ndarray
    targets: np.ndarray

    @property
    def contents(self) -> np.ndarray:
        return _paired(self.inputs, self.targets)


@dataclass(frozen=True, kw_only=True)
class SeenRows:
    rows: Fingerprints
    twin_inputs: float
    twin_rows: float
    """The chance that a new row has the inputs of some row here; and its target as well."""
    equal_inputs: float
    equal_targets: float
    """The chance that two given rows agree in these."""

    def among(self, new: Fingerprints) -> np.ndarray:
        """A mask of the new rows."""
        old = self.rows
        is_seen = self._by_identifier(new)
        clues = [(old.contents, new.contents, self.twin_rows)]
        if self.twin_inputs <= RARE_TWINS:
            clues.append((old.inputs, new.inputs, self.twin_inputs))
        for old_hashes, new_hashes, chance in clues:
            rest = np.flatnonzero(~is_seen)
            matches = _are_among(made_distinct(new_hashes[rest]), made_distinct(old_hashes))
            holds_the_table = new.identifiers is None and matches.sum() >= WHOLE_TABLE * len(old_hashes)
            if holds_the_table or _is_beyond_chance(matches.sum(), len(rest), chance):
                is_seen[rest[matches]] = True
        return is_seen

    def _by_identifier(self, new: Fingerprints) -> np.ndarray:
        old = self.rows
        is_seen = np.zeros(len(new.inputs), dtype=bool)
        if old.identifiers is None or new.identifiers is None:
            return is_seen
        is_familiar = _are_among(new.identifiers, old.identifiers)
        clues = [(old.inputs, new.inputs, self.equal_inputs), (old.targets, new.targets, self.equal_targets)]
        for old_hashes, new_hashes, chance in clues:
            matches = ~is_seen & _are_among(_paired(new.identifiers, new_hashes), _paired(old.identifiers, old_hashes))
            if _is_beyond_chance(matches.sum(), (is_familiar & ~is_seen).sum(), chance):
                is_seen |= matches
        return is_seen


def fingerprints_of(rows: Rows, identifiers: pd.Series | None) -> Fingerprints:
    """By the encoded inputs, which do not depend on how a file spells them."""
    inputs = np.zeros(len(rows.y), dtype=np.uint64)
    for values in rows.X[:, rows.input_places].T:
        inputs = _paired(inputs, hash_column(pd.Series(values, copy=False)))
    return Fingerprints(
        identifiers=None if identifiers is None else hash_column(identifiers),
        inputs=inputs,
        targets=hash_column(pd.Series(rows.y, copy=False)),
    )


def remember_rows(rows: Rows, identifiers: pd.Series | None) -> SeenRows:
    """Few rows show few twins, so each chance is at least what unrelated columns would give."""
    prints = fingerprints_of(rows, identifiers)
    sample = rows.X[every_nth(len(rows.y), SAMPLE_ROWS), rows.input_places]
    if_unrelated = float(np.prod([chance_of_agreeing(hash_column(pd.Series(values))) for values in sample.T]))
    equal_targets = chance_of_agreeing(prints.targets)
    # A copy of a whole row says nothing of how often different rows share their inputs.
    without_copies = prints.inputs[~pd.Series(prints.contents).duplicated()]
    return SeenRows(
        rows=prints,
        twin_inputs=max(_share_with_a_twin(without_copies), _in_any_of(len(rows.y), if_unrelated)),
        twin_rows=max(_share_with_a_twin(prints.contents), _in_any_of(len(rows.y), if_unrelated * equal_targets)),
        equal_inputs=max(chance_of_agreeing(prints.inputs), if_unrelated),
        equal_targets=equal_targets,
    )


def _paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return scrambled(first) + second


def _are_among(hashes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return pd.Series(hashes).isin(others).to_numpy()


def _share_with_a_twin(hashes: np.ndarray) -> float:
    return float(pd.Series(hashes).duplicated(keep=False).mean())


def _in_any_of(tries: int, chance: float) -> float:
    return 1 - (1 - chance) ** tries


def _is_beyond_chance(matches: int, rows: int, chance: float) -> bool:
    """The chance is itself an estimate, so each row gets two tries."""
    return bool(matches and bdtrc(matches - 1, rows, _in_any_of(2, chance)) < BY_CHANCE)
