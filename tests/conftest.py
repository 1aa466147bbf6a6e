import pytest
from hypothesis import settings

from tests.support import analysed, orchard

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def default_report():
    """Every default model, on a table with gaps."""
    frame = orchard(500)
    frame.loc[::17, "water"] = None
    frame.loc[::23, "soil"] = None
    return analysed(frame, models={})
