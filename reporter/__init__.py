"""The analysis of any table with something to predict, as one HTML report and an archived PDF."""

from typing import TYPE_CHECKING, Any

from reporter.errors import InputError

if TYPE_CHECKING:
    from reporter.api import Report, analyze, load

__version__ = "0.7.0"
__all__ = ["InputError", "Report", "analyze", "load"]


def __getattr__(name: str) -> Any:
    # The scientific stack takes seconds to import, which `--help` must not pay.
    if name in __all__:
        from reporter import api

        return getattr(api, name)
    raise AttributeError(f"module 'reporter' has no attribute {name!r}")
