"""New rows' cells, typed as the training table's were, or refused where that would misread them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.predict.new_rows import NewRows
from reporter.predict.two_ways import (
    Settled,
    settle_dates,
    settle_numbers,
    times_in_another_form,
    with_plain_numbers_typed,
)
from reporter.study.resolve import without_codes
from reporter.study.schema import Study
from reporter.table.cells import Cells
from reporter.table.convert import convert
from reporter.table.types import Spelling

# Percentages that were never larger than this could be mistaken for fractions themselves.
SMALL_PERCENTAGE = 2


@dataclass(frozen=True)
class TypedRows:
    frame: pd.DataFrame
    unreadable: dict[str, np.ndarray]
    """Per column, the rows whose cell was filled but could not be read."""
    doubtful: dict[str, np.ndarray]
    """And those whose cell could be read in two ways."""

    @staticmethod
    def joined(parts: Sequence["TypedRows"]) -> "TypedRows":
        """Of several files."""
        frame = pd.concat([part.frame for part in parts])
        frame = frame.astype(dict.fromkeys(parts[0].frame.select_dtypes("category"), "category"))

        def masks(by_part: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
            none = [np.zeros(len(part.frame), dtype=bool) for part in parts]
            return {
                name: np.concatenate([own.get(name, gap) for own, gap in zip(by_part, none, strict=True)])
                for name in frame
            }

        return TypedRows(frame, masks([part.unreadable for part in parts]), masks([part.doubtful for part in parts]))

    def take(self, positions: np.ndarray) -> "TypedRows":
        unreadable = {name: rows[positions] for name, rows in self.unreadable.items()}
        doubtful = {name: rows[positions] for name, rows in self.doubtful.items()}
        return TypedRows(self.frame.iloc[positions], unreadable, doubtful)


def type_rows(rows: NewRows, study: Study, spellings: Mapping[str, Spelling], needed: list[str]) -> TypedRows:
    cells = with_plain_numbers_typed(rows.cells[needed], spellings)
    texts = {name: Cells(cells[name]) for name in needed if cells[name].dtype.kind not in "iufM"}
    settled = _settle_doubts(texts, rows.delimiter, study, spellings)
    typed, unreadable = {}, {}
    for name in needed:
        values, unreadable[name] = convert(cells[name], spellings[name], texts.get(name))
        if name in settled:
            is_settled = pd.notna(settled[name].values)
            values = values.mask(is_settled, settled[name].values)
            unreadable[name] = unreadable[name] & ~is_settled
        settings = study.target if name == study.target.name else study.columns[name]
        typed[name] = without_codes(values, settings.missing_codes)
    doubtful = {name: one.is_doubtful for name, one in settled.items()}
    for name in needed:
        if spellings[name].kind == "clock" and name in texts:
            doubtful[name] = times_in_another_form(texts[name], spellings[name])
        elif spellings[name].unit == "%":
            fractions = _bare_fractions(name, cells[name], typed[name], spellings[name], rows.is_a_later_piece)
            doubtful[name] = doubtful.get(name, False) | fractions
    return TypedRows(pd.DataFrame(typed, index=cells.index, copy=False), unreadable, doubtful)


def _bare_fractions(
    name: str, cells: pd.Series, typed: pd.Series, spelling: Spelling, follows_others: bool
) -> np.ndarray:
    """A spreadsheet stores 37% as 0.37, which is not the 37 that the model knows. A column of those is refused."""
    if spelling.sizes is None or spelling.sizes.largest <= SMALL_PERCENTAGE:
        return np.zeros(len(cells), dtype=bool)
    could_be_shares = (typed.abs() <= 1) & ~cells.astype(str).str.contains("%", na=False)
    are_fractions = could_be_shares & (typed % 1 > 0)
    if are_fractions.any() and (could_be_shares | typed.isna()).all() and not follows_others:
        raise InputError(
            f"{quoted([name])} is in percent in the training table, but the rows to predict hold bare fractions "
            f"such as {typed.max():g}. Write them with their sign, as 37% or 0.37%."
        )
    return np.asarray(are_fractions)


def _settle_doubts(
    texts: Mapping[str, Cells], delimiter: str | None, study: Study, spellings: Mapping[str, Spelling]
) -> dict[str, Settled]:
    numbers = {name: cells for name, cells in texts.items() if spellings[name].kind == "number"}
    settled = settle_numbers(numbers, spellings, delimiter)
    order_is_stated = study.table.day_first is not None
    for name, cells in texts.items():
        if spellings[name].kind == "date":
            settled[name] = settle_dates(name, cells, spellings[name], delimiter, order_is_stated)
    return settled
