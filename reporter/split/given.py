"""Test rows that come in a file of their own, and what kind of test they can be."""

import numpy as np

from reporter.errors import quoted
from reporter.split.dating import moments
from reporter.split.hashes import hash_entities
from reporter.study.resolve import Resolved
from reporter.study.schema import SplitSettings


def why_no_test_of(settings: SplitSettings, resolved: Resolved) -> str | None:
    """Why the given test rows cannot answer this method's question. `None` if they can, or if none were given."""
    is_test, frame = resolved.table.are_test_rows, resolved.frame
    if is_test is None:
        return None
    if settings.method == "time":
        when = moments(frame, str(settings.time))
        if not (when[is_test] > when[~is_test].max()).all():
            return f"The test rows do not all come after the training rows by {quoted([settings.time])}"
    if settings.method == "group":
        entities, is_named = hash_entities(frame, settings.entity_columns)
        if np.isin(entities[is_test & is_named], entities[~is_test]).any():
            return f"Some test rows share their {quoted(settings.entity_columns)} with training rows"
    return None
