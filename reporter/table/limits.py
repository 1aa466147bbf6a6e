"""The largest input that is accepted. Anything larger is refused before it fills the memory."""

from reporter.errors import InputError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 1_000_000_000  # 8 GB as float64
MAX_BYTES = 8 * 10**9
# A workbook's cells pass through Python objects, which cost several times more.
MAX_WORKBOOK_BYTES = 2 * 10**9
MAX_WORKBOOK_CELLS = 100_000_000
# Real tables pack about tenfold. Past this size, a file that packs far better is refused without unpacking the rest.
MAX_PACKING_RATIO = 200
PACKING_RATIO_FROM_BYTES = 500 * 10**6


def check_shape(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    for what, count, limit in (
        ("rows", rows, MAX_ROWS),
        ("columns", columns, MAX_COLUMNS),
        ("cells", rows * columns, max_cells),
    ):
        if count > limit:
            raise InputError(f"The table spans {count:,} {what}; the limit is {limit:,}. Save a smaller part of it.")


def check_size(unpacked: int, on_disk: int, max_bytes: int = MAX_BYTES) -> None:
    limit = min(max_bytes, max(PACKING_RATIO_FROM_BYTES, on_disk * MAX_PACKING_RATIO))
    if unpacked > limit:
        verb = "holds" if unpacked == on_disk else "unpacks to"
        raise InputError(
            f"The file {verb} more than {limit / 1e9:.1f} GB, the limit for such a file. Save a smaller part of it."
        )
