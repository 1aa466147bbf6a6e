"""A sheet is read as a person reads it."""

from datetime import datetime

import openpyxl
import pandas as pd
import pytest
import xlwt

from reporter.table.read import read_table

SITES = ["North"] * 10 + ["South"] * 10


def read(tmp_path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(tmp_path / "t.xlsx")
    return read_table(tmp_path / "t.xlsx")


def numbers():
    return [["a", "b"], *([row * 7 % 11, row + 0.5] for row in range(20))]


@pytest.mark.parametrize("name", ["t.xlsx", "t.ods"])
def test_merged_cells_count_in_each_row(tmp_path, name):
    index = pd.MultiIndex.from_arrays([SITES, list("abcdefghijklmnopqrst")], names=["site", "plot"])
    pd.DataFrame({"crop": range(20)}, index).to_excel(tmp_path / name)
    assert read_table(tmp_path / name).frame.site.tolist() == SITES


def test_cells_merged_in_old_excel(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Crops")
    sheet.write_merge(0, 0, 0, 2, "Crops by site")
    sheet.write_merge(1, 2, 0, 0, "site")
    sheet.write_merge(1, 1, 1, 2, "Crop")
    sheet.write_merge(3, 12, 0, 0, "North")
    sheet.write_merge(13, 22, 0, 0, "South")
    for row, cells in enumerate([[2020, 2021], *numbers()[1:]], 2):
        for column, cell in enumerate(cells, 1):
            sheet.write(row, column, cell)
    book.save(tmp_path / "t.xls")
    frame = read_table(tmp_path / "t.xls").frame
    assert (list(frame), frame.site.tolist()) == (["site", "Crop 2020", "Crop 2021"], SITES)


def test_a_far_cell_that_is_only_formatted_counts_for_nothing(tmp_path):
    def format_far_cell(sheet):
        sheet["XFD1048576"].number_format = "0.00"

    assert read(tmp_path, numbers(), format_far_cell).frame.shape == (20, 2)


@pytest.mark.parametrize("number_format", ["h:mm", "[h]:mm:ss"])
def test_durations_past_a_day(tmp_path, number_format):
    def show_as_time(sheet):
        for cell in sheet["A"][1:]:
            cell.number_format = number_format

    days = [0.5, 1.25, 2, 70.5]
    table = read(tmp_path, [["took", "n"], *([day, 1] for day in days)], show_as_time)
    assert table.frame.took.tolist() == [24 * day for day in days]


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "%m/%d/%Y"])
def test_dates_that_were_half_converted(tmp_path, pattern):
    days = pd.date_range("2021-01-01", periods=70)
    cells = [datetime(2021, day.day, day.month) if day.day <= 12 else day.strftime(pattern) for day in days]
    table = read(tmp_path, [["day", "n"], *([cell, 1] for cell in cells)])
    assert table.frame.day.tolist() == days.tolist()


@pytest.mark.parametrize("step", ["D", "MS"])
def test_a_few_typed_dates_among_real_ones_swap_nothing(tmp_path, step):
    days = pd.date_range("2021-01-01", periods=30, freq=step).append(pd.DatetimeIndex(["2024-08-20"]))
    cells = [f"{day:%d/%m/%Y}" if day.day == 20 else day for day in days]
    assert read(tmp_path, [["day", "n"], *([cell, 1] for cell in cells)]).frame.day.tolist() == days.tolist()


def test_what_is_hidden_or_was_never_computed_is_reported(tmp_path):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[4].hidden = sheet.row_dimensions[90].hidden = True
        sheet.column_dimensions["B"].hidden = True
        sheet["A7"] = "=B7*2"

    table = read(tmp_path, numbers(), hide)
    assert len(table.frame) == 20
    assert [note.text.split(",")[0] for note in table.notes[1:]] == [
        "The table includes 2 rows that are hidden in the sheet",
        "The table includes columns that are hidden in the sheet: “b”",
        "1 formula has no stored value",
    ]
