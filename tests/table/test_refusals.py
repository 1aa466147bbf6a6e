import gzip

import openpyxl
import pytest

from reporter import InputError
from reporter.table import limits
from reporter.table.read import read_table
from reporter.table.types import ReadOptions


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "is empty"),
        ("t.csv", b"\n\n  \n", "is empty"),
        ("t.csv", b"a,b\n", "no rows"),
        ("t.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        ("t.json", b'[{"a": 1, "b": 2}]', "not a table"),
        ("t.txt", b"Dear all\nplease find the table attached\n", "not a table"),
        ("t.xlsx", b"a,b\n1,2\n", "not a workbook"),
        ("t.parquet", b"a,b\n1,2\n", "not valid Parquet"),
        ("t.csv.gz", gzip.compress(b"a,b\n1,2\n" * 50, mtime=0)[:-12], "damaged"),
        ("t.csv", b"a,b,c\n1,2,3\n4,5,6,7\n8,9,10\n", "line 3 has 4 cells"),
        ("t.csv", b"a,b,c\n1,2,3,4\n5,6,7\n8,9,10\n", "line 2 has 4 cells"),
        ("t.csv", b"a,b,c\n1,2,3\n4,5\n8,9,10\n", "line 3 has 2 cells"),
        ("t.csv", b"a,b,c\n1,2,3\n4,5,6\n7", "line 4 has 1 cells"),
        ("t.csv", b'a,b,c\n1,2,3\n4,"5\n8,9,10\n', "quote"),
        ("t.sav", b"$FL2@(#)", "an SPSS file"),
        ("t.dta", b"a,b\n1,2\n", "not a Stata file"),
        ("t.zip", b"a,b\n1,2\n", "damaged"),
        ("t.jsonl", b'{"a": 1}\n{"a": \n', "line 2"),
        ("t.csv", "天気,気温\n晴、曇,3\n".encode("cp932"), "cp932"),
        ("t.csv", b"3,?,gas,13495\n1,164,gas,16500\n2,158,diesel,13950\n", "no header row"),
    ],
)
def test_refused_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name)


def test_a_file_without_a_header_is_read_once_the_study_says_so(tmp_path):
    (tmp_path / "t.csv").write_text("3,gas,13495\n1,gas,16500\n")
    assert read_table(tmp_path / "t.csv", ReadOptions(header=False)).frame["column_3"].tolist() == [13495, 16500]


@pytest.mark.parametrize(("limit", "what"), [("MAX_ROWS", "rows"), ("MAX_COLUMNS", "columns")])
def test_limits_on_the_shape(tmp_path, monkeypatch, limit, what):
    monkeypatch.setattr(limits, limit, 2)
    (tmp_path / "t.csv").write_text("a,b,c\n" + "1,2,3\n" * 5)
    with pytest.raises(InputError, match=f"{what}; the limit is 2"):
        read_table(tmp_path / "t.csv")


def test_ten_million_rows_of_thirty_columns_are_within_the_limits():
    assert limits.check_shape(10_000_000, 31) is None
    assert limits.check_size(5 * 10**9, 5 * 10**9) is None


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match=r"more than 8\.0 GB"):
        read_table(tmp_path / "t.csv")


def test_a_packed_file_is_limited_by_its_unpacked_size(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 2_500_000) * 100)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_table(tmp_path / "t.csv.gz")


def test_a_cell_in_a_far_corner_of_a_sheet_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="cells; the limit"):
        read_table(tmp_path / "t.xlsx")
