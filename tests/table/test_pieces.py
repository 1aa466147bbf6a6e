"""A file that is read in pieces gives the cells of the whole."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from reporter import InputError
from reporter.table import pieces
from reporter.table.sources import read_grid
from reporter.table.types import ReadOptions
from tests.support import orchard

AS_TYPED = ReadOptions(keep_every_row=True, as_text=frozenset({"id", "note", "size"}))
NOTES = [
    "plain",
    "",
    '"with, a comma"',
    '"two\nlines"',
    '"three\n\nlines, too"',
    '12" wide',
    '"said ""so"""',
    "café crème",
]


def in_pieces(path, letters=400):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE_LETTERS", letters)
        patch.setattr(pieces, "PIECE_ROWS", 30)
        grids = list(pieces.read_in_pieces(path, AS_TYPED))
    assert len(grids) > 1
    return pd.concat(grid.cells for grid in grids)


@given(
    notes=st.lists(st.sampled_from([*NOTES, None]), min_size=20, max_size=60),
    letters=st.integers(150, 400),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_text_in_any_spelling(tmp_path_factory, notes, letters, encoding, line_end):
    path = tmp_path_factory.getbasetemp() / "pieces.csv"
    rows = [
        "" if note is None else f"{number:04},{note},{number / 4}" for number, note in enumerate(["plain"] * 40 + notes)
    ]
    path.write_text("\n".join(["Stock list", "id,note,size", *rows, ""]), encoding=encoding, newline=line_end)
    assert_frame_equal(in_pieces(path, letters), read_grid(path, AS_TYPED).cells, check_dtype=False)


def test_a_stray_quote_swallows_no_piece(tmp_path):
    rows = [f"{number},{chr(34) * (number == 50)}plain,1.5" for number in range(200)]
    (tmp_path / "t.csv").write_text("\n".join(["id,note,size", *rows]))
    assert in_pieces(tmp_path / "t.csv").id.tolist() == [str(number) for number in range(200)]


def test_a_fault_is_named_by_its_line_in_the_file(tmp_path):
    rows = [f"{number},plain,1.5" + ",extra" * (number == 150) for number in range(200)]
    (tmp_path / "t.csv").write_text("\n".join(["id,note,size", *rows]))
    with pytest.raises(InputError, match=r"t\.csv: The rows are ragged: line 152 "):
        in_pieces(tmp_path / "t.csv")


def test_parquet(tmp_path):
    orchard(100).to_parquet(tmp_path / "t.parquet")
    whole = read_grid(tmp_path / "t.parquet", AS_TYPED).cells
    assert_frame_equal(in_pieces(tmp_path / "t.parquet"), whole, check_index_type=False)


def test_parquet_keeps_an_index_that_it_stores_only_by_its_ends(tmp_path):
    orchard(100).set_axis(pd.RangeIndex(301, 401, name="id")).to_parquet(tmp_path / "t.parquet")
    assert in_pieces(tmp_path / "t.parquet").id.tolist() == list(range(301, 401))
