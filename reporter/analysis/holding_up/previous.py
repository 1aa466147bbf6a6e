"""How the previous version's model held up on a new build's table."""

from pathlib import Path

from reporter.analysis.holding_up.comparison import hold_up
from reporter.analysis.holding_up.skipping import NothingToScore
from reporter.analysis.results.held_up import HeldUp, WhyNotHeldUp
from reporter.errors import InputError
from reporter.predict.new_rows import LackingColumns
from reporter.predict.saving.file import ModelFile
from reporter.study.resolve import Resolved
from reporter.table.types import Table


def hold_up_previous(model_file: Path | None, table: Table, resolved: Resolved) -> HeldUp | WhyNotHeldUp:
    """An old model that cannot take the new rows stops no build. Its message may quote cells, and so is not kept."""
    if model_file is None:
        return "no_model"
    try:
        file = ModelFile(model_file)
        model, record = file.model(), file.record()
    except InputError:
        return "no_model"
    if record.origin.version == table.version:
        return "no_new_rows"
    try:
        return hold_up(model, record, table, resolved)
    except NothingToScore as error:
        return error.why
    except LackingColumns:
        return "lacks_columns"
    except InputError:
        return "unreadable"
