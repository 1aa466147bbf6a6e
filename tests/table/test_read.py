"""Files as people save them give the same table as the clean file."""

import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from reporter import InputError
from reporter.table.read import read_table
from reporter.table.types import ReadOptions

ROWS = 30
CLEAN = pd.DataFrame(
    {
        "town": ["Zürich", "Besançon, Doubs", "Málaga"] * 10,
        "day": pd.date_range("2024-01-05", periods=ROWS),
        "rooms": np.arange(ROWS) % 5 + 1,
        "price": 1234.5 + 1000.25 * np.arange(ROWS),
    }
)
TEXT = CLEAN.to_csv(index=False)


def read(tmp_path, content, name="table.csv", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(tmp_path / name, ReadOptions(**options))


def assert_clean(table):
    assert table.frame.astype({"town": object}).to_dict("list") == CLEAN.to_dict("list")
    assert table.version == read_table(CLEAN).version


def notes(table):
    return " | ".join(note.text for note in table.notes)


def spelled(**columns):
    return CLEAN.assign(**{name: CLEAN[name].map(spell) for name, spell in columns.items()})


def european(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


SAVED = {
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "bars": CLEAN.to_csv(index=False, sep="|"),
    "semicolons and decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "sep line": "sep=;\n" + CLEAN.to_csv(index=False, sep=";"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "trailing separators": TEXT.replace("\n", ",,\n"),
    "trailing separators under the header only": TEXT.replace("\n", ",\n").replace("price,", "price"),
    "empty rows": TEXT.replace("\nMálaga", "\n\n,,,\nMálaga") + "\n,,,\n",
    "empty first column": "".join(f",{line}\n" for line in TEXT.splitlines()),
    "title": "Sales report\n\n" + TEXT,
    "padded title": "Sales report,,,\nExported:,2024-03-01,,\n,,,\n" + TEXT,
    "remark at the foot": TEXT + "\nSource: our own records\n",
    "row of units": TEXT.replace("price\n", "price\n,,count,EUR\n"),
    "full-width digits": TEXT.replace("1234.5", "１２３４．５"),
    "BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "Windows-1252": TEXT.encode("cp1252"),
    "spaces around names": TEXT.replace("town,day", " town , day"),
    "spaces after commas": spelled(town=lambda town: f" {town} ").to_csv(index=False),
    "one level in capitals": TEXT.replace("Málaga", "MÁLAGA", 2),
    "grouped": spelled(price="{:,.2f}".format).to_csv(index=False),
    "grouped the European way": spelled(price=european).to_csv(index=False, sep=";"),
    "grouped by spaces": spelled(price=lambda value: european(value).replace(".", "\u202f")).to_csv(
        index=False, sep=";"
    ),
    "dollars": spelled(price="${:,.2f}".format).to_csv(index=False),
    "miles": spelled(price="{:,.2f} mi.".format).to_csv(index=False),
    "day first": CLEAN.to_csv(index=False, date_format="%d/%m/%Y"),
    "month first": CLEAN.to_csv(index=False, date_format="%m/%d/%y"),
    "month names": CLEAN.to_csv(index=False, date_format="%b %d, %Y"),
    "dotted dates with times": CLEAN.to_csv(index=False, date_format="%d.%m.%Y %H:%M"),
    "labelled totals": TEXT + f"Total,,,{CLEAN.price.sum()}\n",
    "totals and averages": TEXT + f"Total,,,{CLEAN.price.sum()}\nAverage,,3,{CLEAN.price.mean()}\n",
    "totals with a longer label": TEXT + f"Total 2024,,3,{CLEAN.price.sum()}\n",
    "totals on top": TEXT.replace("price\n", f"price\nTotal,,3,{CLEAN.price.sum()}\n"),
    "subtotals": "town,day,rooms,price\n"
    + "".join(
        f"{part.to_csv(index=False, header=False)}Part {at} Total,,,{part.price.sum()}\n"
        for at, part in CLEAN.groupby(CLEAN.index // 10)
    ),
    "bare totals": TEXT + f",,{CLEAN.rooms.sum()},{CLEAN.price.sum()}\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_text_files(tmp_path, way):
    table = read(tmp_path, SAVED[way])
    assert_clean(table)
    assert ("holds totals" in notes(table)) == ("totals" in way)


@pytest.mark.parametrize("name", ["t.tsv", "t.txt", "t.data", "t.csv.gz"])
def test_other_suffixes(tmp_path, name):
    assert_clean(read(tmp_path, gzip.compress(TEXT.encode()) if name.endswith("gz") else TEXT, name))


WRITERS = {
    "t.parquet": CLEAN.to_parquet,
    "t.dta": lambda path: CLEAN.astype({"town": "category"}).to_stata(path, write_index=False, version=118),
    "t.jsonl": lambda path: CLEAN.to_json(path, orient="records", lines=True, date_format="iso"),
    "t.csv.bz2": lambda path: CLEAN.to_csv(path, index=False),
    "t.csv.xz": lambda path: CLEAN.to_csv(path, index=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_other_formats(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert_clean(read_table(tmp_path / name))


def test_a_zip_file_with_one_table_is_read_and_one_with_two_is_refused(tmp_path):
    CLEAN.to_excel(tmp_path / "sales.xlsx", index=False)
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as packed:
        packed.write(tmp_path / "sales.xlsx", "data/sales.xlsx")
        packed.writestr("__MACOSX/data/._sales.xlsx", "x")
        packed.writestr("readme.txt", "Our sales")
    assert_clean(read_table(tmp_path / "t.zip"))
    with zipfile.ZipFile(tmp_path / "t.zip", "a") as packed:
        packed.writestr("costs.csv", TEXT)
    with pytest.raises(InputError, match=r"“data/sales\.xlsx”, “costs\.csv”"):
        read_table(tmp_path / "t.zip")


@given(
    st.lists(st.sampled_from(["créé", "réglé", "Sí", "No", "NIÑO", "Größe", "£ sign", "à", "°C", "it’s"]), min_size=3),
    st.sampled_from(["cp1252", "utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([1, 40]),
)
def test_western_text_in_any_usual_encoding(tmp_path_factory, words, encoding, repeats):
    text = "état;n\n" + "".join(f"{word};1.5\n" for word in words * repeats)
    assert read(tmp_path_factory.mktemp("text"), text.encode(encoding)).frame["état"].tolist() == words * repeats


def test_text_without_accents_is_called_utf_8(tmp_path):
    assert read(tmp_path, "town,n\n" + "Bern,1.5\n" * 400).encoding == "UTF-8"


def test_an_accent_at_the_end_of_a_long_file_counts(tmp_path):
    assert read(tmp_path, "town,n\n" + "Bern,1.5\n" * 40_000 + "Zürich,2\n").frame.town.iloc[-1] == "Zürich"


@pytest.mark.parametrize("name", ["t.xlsx", "t.ods"])
def test_workbooks_use_the_first_sheet_with_a_table(tmp_path, name):
    with pd.ExcelWriter(tmp_path / name) as book:
        pd.DataFrame({"About": ["Figures for January"]}).to_excel(book, sheet_name="Cover", index=False)
        CLEAN.to_excel(book, sheet_name="Sales", index=False, startrow=2, startcol=1)
        CLEAN.head(20).to_excel(book, sheet_name="Extract", index=False)
    assert_clean(read_table(tmp_path / name))
    assert len(read_table(tmp_path / name, ReadOptions(sheet="Extract")).frame) == 20


def test_old_excel(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sales")
    for row, cells in enumerate([list(CLEAN), *CLEAN.astype({"day": str}).to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(tmp_path / "t.xls")
    assert_clean(read_table(tmp_path / "t.xls"))


def test_the_study_names_any_other_encoding(tmp_path):
    table = read(tmp_path, "город,цена\nОмск,1\nТверь,2\n".encode("cp1251"), encoding="cp1251")
    assert table.frame["город"].tolist() == ["Омск", "Тверь"]


def test_a_changed_cell_is_a_new_version(tmp_path):
    assert read(tmp_path, TEXT.replace("1234.5", "1234.6")).version != read(tmp_path, TEXT).version


def test_rows_keep_their_number_in_the_file(tmp_path):
    assert read(tmp_path, "A title\n\na,b\n1,2\n\n3,4\n").frame.index.tolist() == [4, 6]


def test_a_firm_called_total_stays(tmp_path):
    assert len(read(tmp_path, "firm,country,sales\nShell,UK,3\nEni,Italy,5\nTotal,France,4\n").frame) == 3


def test_a_level_that_starts_with_total_stays():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 3, (300, 8))).assign(
        damage=random.choice(["Total loss", "Partial", "None"], 300)
    )
    assert len(read_table(frame).frame) == 300


@pytest.mark.parametrize("header", ["Jan 2023,kind,Feb 2023", "2022,kind,2023"])
def test_periods_can_name_columns(tmp_path, header):
    assert list(read(tmp_path, header + "\n5,a,7\n6,b,9\n8,a,2\n").frame) == header.split(",")


def test_repeated_names_are_numbered(tmp_path):
    assert list(read(tmp_path, "a,a,a (2),b\n1,2,3,4\n5,6,7,8\n").frame) == ["a", "a (3)", "a (2)", "b"]


@pytest.mark.parametrize(("late", "width"), [("02134", 5), ("unknown", 0)])
def test_what_turns_up_far_down_a_column_counts(tmp_path, late, width):
    table = read(tmp_path, "zip,y\n" + "".join(f"{10000 + row},{row}\n" for row in range(400)) + f"{late},1\n")
    assert table.spellings["zip"].width == width
    assert table.frame["zip"].iloc[:400].tolist() == list(range(10000, 10400))
    assert ("1 cell is treated as missing" in notes(table)) == (not width)


@given(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=20), st.sampled_from([",", ";", "\t", "|"]))
def test_any_numbers_survive_any_separator(tmp_path_factory, values, separator):
    frame = pd.DataFrame({"name": "x", "value": values})
    table = read(tmp_path_factory.mktemp("any"), frame.to_csv(index=False, sep=separator))
    assert table.frame["value"].tolist() == values[: len(table.frame)]
    assert len(table.frame) == len(values) or "totals" in notes(table)
