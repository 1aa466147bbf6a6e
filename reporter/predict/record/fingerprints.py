"""Which rows a model has learned from, told by hashes of their identifier, their inputs and their target.

No single one will do. Identifiers can start again in each file, a true value or an input can be corrected later, and
rows with few inputs are alike by nature. So there are several clues, each tried on the rows that those before it left,
and a clue counts only where more rows have it than chance would give.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from reporter.features.matrix import Rows
from reporter.sampling import every_nth
from reporter.split.hashes import NATURAL_TWINS, chance_of_agreeing, hash_column, made_distinct, scrambled

# A clue counts if chance would give it to so many rows this seldom.
BY_CHANCE = 1e-3
# So many rows in the same order are no coincidence, unless most of them only repeat the row before.
RUN_ROWS = 32
# A table extends the model's own if it holds this share of its rows, each as often.
WHOLE_TABLE = 0.995
SAMPLE_ROWS = 5000


@dataclass(frozen=True)
class Fingerprints:
    """Each has one hash per row, in the table's order."""

    identifiers: np.ndarray | None
    inputs: np.ndarray
    targets: np.ndarray

    @property
    def contents(self) -> np.ndarray:
        return _paired(self.inputs, self.targets)

    def take(self, rows: np.ndarray) -> "Fingerprints":
        identifiers = None if self.identifiers is None else self.identifiers[rows]
        return Fingerprints(identifiers, self.inputs[rows], self.targets[rows])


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
        if self._has_identifiers(new):
            clues = [self._same_identifier_and_inputs, self._same_identifier_and_target, self._same_contents]
        else:
            clues = [self._same_order, self._same_contents, self._same_rare_inputs]
        is_seen = np.zeros(len(new.inputs), dtype=bool)
        for clue in clues:
            is_seen[~is_seen] = clue(new.take(~is_seen))
        if not is_seen.any() and not self._has_identifiers(new):
            return self._same_table(new)
        return is_seen

    def look_alikes(self, new: Fingerprints) -> int:
        """Of rows that were not found to be seen, how many still might be."""
        cannot_tell = not self._has_identifiers(new) and self.twin_rows > NATURAL_TWINS
        return int(_matched(new.contents, self.rows.contents).sum()) if cannot_tell else 0

    def _has_identifiers(self, new: Fingerprints) -> bool:
        return self.rows.identifiers is not None and new.identifiers is not None

    def _same_identifier_and_inputs(self, new: Fingerprints) -> np.ndarray:
        return self._same_identifier(new, self.rows.inputs, new.inputs, self.equal_inputs)

    def _same_identifier_and_target(self, new: Fingerprints) -> np.ndarray:
        return self._same_identifier(new, self.rows.targets, new.targets, self.equal_targets)

    def _same_identifier(self, new: Fingerprints, before: np.ndarray, now: np.ndarray, chance: float) -> np.ndarray:
        assert self.rows.identifiers is not None and new.identifiers is not None
        matches = _are_among(_paired(new.identifiers, now), _paired(self.rows.identifiers, before))
        familiar = int(_are_among(new.identifiers, self.rows.identifiers).sum())
        return _if_beyond_chance(matches, familiar, chance)

    def _same_contents(self, new: Fingerprints) -> np.ndarray:
        return _if_beyond_chance(_matched(new.contents, self.rows.contents), len(new.inputs), self.twin_rows)

    def _same_rare_inputs(self, new: Fingerprints) -> np.ndarray:
        matches = _matched(new.inputs, self.rows.inputs) & (self.twin_inputs <= NATURAL_TWINS)
        return _if_beyond_chance(matches, len(new.inputs), self.twin_inputs)

    def _same_order(self, new: Fingerprints) -> np.ndarray:
        """For rows that are alike by nature."""
        in_a_run = np.zeros(len(new.inputs), dtype=bool)
        if self.twin_rows > NATURAL_TWINS:
            starts, runs = _runs(new.contents)
            found = starts[_are_among(runs, _runs(self.rows.contents)[1])]
            for step in range(RUN_ROWS):
                in_a_run[found + step] = True
        return in_a_run

    def _same_table(self, new: Fingerprints) -> np.ndarray:
        """In any order."""
        matches = _matched(new.contents, self.rows.contents)
        return matches & (matches.sum() >= WHOLE_TABLE * len(self.rows.inputs))


def fingerprints_of(rows: Rows, identifiers: pd.Series | None) -> Fingerprints:
    """By the encoded inputs, which do not depend on how a file spells them, or on columns that the model ignores."""
    inputs = np.zeros(len(rows.y), dtype=np.uint64)
    for values in rows.X[:, rows.input_places].T:
        inputs = _paired(inputs, hash_column(pd.Series(values, copy=False)))
    return Fingerprints(
        identifiers=None if identifiers is None else hash_column(identifiers),
        inputs=inputs,
        targets=hash_column(pd.Series(rows.y, copy=False)),
    )


def remember_rows(rows: Rows, prints: Fingerprints) -> SeenRows:
    """Few rows show few twins, so each chance is at least what unrelated columns would give."""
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


def _runs(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of varied rows starts, and its hash."""
    count = max(len(hashes) - RUN_ROWS + 1, 0)
    runs, changes = hashes[:count], np.zeros(count)
    for step in range(1, RUN_ROWS):
        runs = _paired(runs, hashes[step : step + count])
        changes += hashes[step : step + count] != hashes[step - 1 : step - 1 + count]
    starts = np.flatnonzero(changes >= RUN_ROWS / 2)
    return starts, runs[starts]


def _paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return scrambled(first) + second


def _are_among(hashes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return pd.Series(hashes).isin(others).to_numpy()


def _matched(hashes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each of the others stands for one row only."""
    return _are_among(made_distinct(hashes), made_distinct(others))


def _share_with_a_twin(hashes: np.ndarray) -> float:
    return float(pd.Series(hashes).duplicated(keep=False).mean())


def _in_any_of(tries: int, chance: float) -> float:
    return 1 - (1 - chance) ** tries


def _if_beyond_chance(matches: np.ndarray, rows: int, chance: float) -> np.ndarray:
    """The matches, or none. The chance is itself an estimate, so each of the rows gets two tries."""
    return matches & bool(matches.any() and bdtrc(matches.sum() - 1, rows, _in_any_of(2, chance)) < BY_CHANCE)
