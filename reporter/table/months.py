"""The names of the months and of the weekdays."""

from functools import lru_cache

from reporter.table.types import without_accents

# In English first, then in German, French, Spanish, Italian, Portuguese and Dutch, without their accents.
_NAMES = (
    "January januar janvier enero gennaio janeiro januari",
    "February februar fevrier febrero febbraio fevereiro februari",
    "March marz mrz mars marzo marco maart mrt",
    "April avril abril aprile",
    "May mai mayo maggio maio mei",
    "June juni juin junio giugno junho",
    "July juli juillet julio luglio julho",
    "August aout agosto augustus",
    "September septembre septiembre settembre setembro",
    "October oktober octobre octubre ottobre outubro",
    "November novembre noviembre novembro",
    "December dezember decembre diciembre dicembre dezembro",
)
MONTH_NAMES = [names.split()[0] for names in _NAMES]
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SHORTEST_ABBREVIATION = 3


@lru_cache(maxsize=1024)
def month_number(word: str) -> int | None:
    """From 1, the one month whose name starts with this word."""
    start = without_accents(word)
    if len(start) < SHORTEST_ABBREVIATION:
        return None
    months = [number for number, names in enumerate(_NAMES, 1) if f" {start}" in f" {names.lower()}"]
    return months[0] if len(months) == 1 else None
