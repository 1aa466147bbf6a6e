"""Finds blocks of columns that are constant together, from how often pairs of rows agree in them."""

import numpy as np
import pandas as pd

from reporter.agreement import Pairs, agreement, any_pairs, equal_pairs
from reporter.correlation import correlations
from reporter.study.profile import FEWEST_ENTITIES

# Pairs of one entity's rows still show in a sample of this size.
SAMPLE_ROWS = 30_000
MOST_STARTS = 40
# A column in which more than this share of all pairs agree is too coarse to start from,
COARSE = 0.2
# and one in which more than this share agree proves nothing by being constant.
NEARLY_CONSTANT = 0.7
CONSTANT = 0.98
# Two entities can share a value of the starting column. A partner then agrees only in part, but far beyond chance.
PARTNER_LIFT, PARTNER_EXCESS, SHARE_OF_BEST_PARTNER = 4, 0.1, 0.8
# A column that changes little from one value of another to the next is a function of it, as an age's square is.
SMOOTH = 0.8
OFTEN_EQUAL, PROBED_ROWS = 0.2, 1000


class CodedTable:
    """A shuffled sample without copied rows, with each value replaced by its place in its column's order."""

    def __init__(self, frame: pd.DataFrame, measured: list[str]) -> None:
        sample = np.random.default_rng(0).choice(len(frame), min(len(frame), SAMPLE_ROWS), replace=False)
        frame = frame.iloc[sample]
        frame = frame[~pd.util.hash_pandas_object(frame, index=False).duplicated().to_numpy()]
        self.copied_share = 1 - len(frame) / len(sample)
        self.names: list[str] = list(frame.columns)
        self.is_measured = np.isin(self.names, measured)
        self.codes = np.column_stack([pd.factorize(frame[name], sort=True)[0] for name in self.names])
        self.numbers = frame.select_dtypes("float").iloc[:PROBED_ROWS]
        self.chance = agreement(self.codes, any_pairs(len(frame)))

    def starts(self) -> list[int]:
        distinct = self.codes.max(axis=0) + 1
        repeats = distinct < (self.codes >= 0).sum(axis=0)
        return np.flatnonzero((distinct >= FEWEST_ENTITIES) & repeats & (self.chance <= COARSE))[:MOST_STARTS].tolist()

    def block_around(self, start: int) -> tuple[str, ...]:
        """The columns that are constant wherever this one and its partners are. Nothing if it has no partner."""
        # The commonest value is often a zero that means "none", and other columns then agree on that alone.
        codes = self.codes[:, start]
        is_commonest = codes == np.bincount(codes[codes >= 0]).argmax()
        within = agreement(self.codes, equal_pairs(np.where(is_commonest, -1, codes)))
        between, is_smooth = self.between_values(start)
        is_constant = (within >= CONSTANT) & (between <= NEARLY_CONSTANT)
        is_linked = within >= PARTNER_LIFT * between + PARTNER_EXCESS
        is_partner = (is_constant | is_linked) & ~is_smooth & ~self._often_equals(start)
        is_partner[start] = False
        if not is_partner.any():
            return ()
        is_partner &= within >= SHARE_OF_BEST_PARTNER * within[is_partner].max()
        entity_of_row = joint_codes(pd.DataFrame(self.codes[:, [start, *np.flatnonzero(is_partner)]]))
        within = agreement(self.codes, equal_pairs(entity_of_row))
        belongs = (within >= CONSTANT) & (self.chance <= NEARLY_CONSTANT)
        return tuple(self.names[place] for place in np.flatnonzero(belongs))

    def _often_equals(self, start: int) -> np.ndarray:
        """As the year of the last renovation equals the year of building, wherever there was none."""
        if self.names[start] not in self.numbers:
            return np.zeros(len(self.names), dtype=bool)
        own = self.numbers[self.names[start]]
        equal_shares = self.numbers[own != 0].eq(own[own != 0], axis=0).mean()
        return np.isin(self.names, equal_shares.index[equal_shares > OFTEN_EQUAL])

    def between_values(self, start: int) -> tuple[np.ndarray, np.ndarray]:
        """Per column: its agreement between rows with neighbouring values of this one, and whether it is smooth."""
        if not self.is_measured[start]:
            return self.chance, np.zeros(len(self.names), dtype=bool)
        pairs = _neighbouring_pairs(self.codes[:, start])
        first, second = (np.where(self.codes[rows] < 0, np.nan, self.codes[rows]) for rows in pairs)
        return agreement(self.codes, pairs), np.diag(correlations(first, second)) >= SMOOTH


def _neighbouring_pairs(codes: np.ndarray) -> Pairs:
    """Rows that have a twin, each with a row that has the next larger value."""
    first = equal_pairs(codes).first
    first = first[codes[first] < codes.max()]
    order = np.argsort(codes, kind="stable")
    starts, ends = (np.searchsorted(codes[order], codes[first] + step) for step in (1, 2))
    return Pairs(first, order[starts + first % (ends - starts)])


def joint_codes(block: pd.DataFrame) -> np.ndarray:
    return pd.factorize(pd.util.hash_pandas_object(block, index=False))[0]
