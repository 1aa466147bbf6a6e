"""Whether a column names or reaches a person. In doubt it does: the model uses it all the same."""

import re
from collections.abc import Callable, Sequence

import pandas as pd

from reporter.sampling import every_nth
from reporter.study import names
from reporter.study.person_names import PERSON_NAMES
from reporter.study.schema import Role
from reporter.study.whole_numbers import SMALLEST_PHONE_NUMBER
from reporter.table.dates import looks_like_date
from reporter.table.types import without_accents

PROBED_LEVELS = 300
# The share of the levels from which a column holds contact details, and people's names.
CONTACT_SHARE, NAME_SHARE = 0.1, 0.2
# "4 wheel drive" is no address, and a column of addresses has more levels than this.
FEWEST_ADDRESSES = 8
MOST_WORDS_IN_A_NAME = 6
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "t", "f", "none", "unknown", "ja", "nein", "oui", "non", "si"}

_EMAIL_OR_LINK = re.compile(r"[\w.]@[\w-]+\.\w|https?://|\bwww\.|^@\w+$|^(?:\d{1,3}\.){3}\d{1,3}$", re.IGNORECASE)
# With a country code or a leading zero, or in three groups or more.
_PHONE = re.compile(r"(?=(?:\D{0,3}\d){7})(?:[+0][\d ()./-]+|\(?\d+(?:[ ()./-]{1,2}\d+){2,})(?: ?x\d+)?")
_ADDRESS = re.compile(
    r"\d\w?,? (?:\S+ ){1,4}(?:street|st|road|rd|avenue|ave?|lane|ln|drive|dr|boulevard|blvd|way|court|ct|close|place)\b"
    r"|(?:straße|strasse|str\.|weg|gasse|straat|laan|vägen|gatan) \d"
    r"|\b(?:rue|calle|avenida|rua|via)\b.{1,40}\d|\d,? (?:rue|avenue|boulevard) ",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"[^\W\d_]+")


def is_personal(name: str, column: pd.Series, role: Role) -> bool:
    if column.dtype.kind == "M":
        return names.suggests_birth(name)
    if column.dtype != "category":
        # An amount may be called "customers" or "mobile".
        is_label = role in ("identifier", "group", "categorical") or column.median() >= SMALLEST_PHONE_NUMBER
        return names.suggests_person(name) and bool(is_label)
    every_level = column.cat.categories
    levels = every_level[every_nth(len(every_level), PROBED_LEVELS)].tolist()
    if _holds_contact_details(levels) or (_holds_names(levels) and not names.suggests_thing(name)):
        return True
    if names.suggests_birth(name) and _share(looks_like_date, levels) > 0:
        return True
    return names.suggests_person(name) and role != "ordinal" and not _are_kinds_of(names.head_word(name), levels)


def reaches_a_person(text: str) -> bool:
    """An e-mail address, a link or a phone number."""
    return bool(_EMAIL_OR_LINK.search(text) or (_PHONE.fullmatch(text) and not looks_like_date(text)))


def _share(is_such: Callable[[str], object], levels: Sequence[str]) -> float:
    return sum(bool(is_such(level)) for level in levels) / max(len(levels), 1)


def _holds_contact_details(levels: Sequence[str]) -> bool:
    are_addresses = len(levels) > FEWEST_ADDRESSES and _share(_ADDRESS.search, levels) >= NAME_SHARE
    return are_addresses or _share(reaches_a_person, levels) >= CONTACT_SHARE


def _holds_names(levels: Sequence[str]) -> bool:
    """One match is no evidence, since a single level may be called Morgan or Clark."""
    share = _share(_is_a_name, levels)
    return share >= NAME_SHARE and round(share * len(levels)) > 1


def _is_a_name(text: str) -> bool:
    words = _LETTERS.findall(without_accents(text.replace("'", "")))
    return len(words) <= MOST_WORDS_IN_A_NAME and not PERSON_NAMES.isdisjoint(words)


def _are_kinds_of(word: str, levels: Sequence[str]) -> bool:
    """As "First owner" and "Second owner" under `owner`, or yes and no under `phone`."""
    keys = [level.casefold() for level in levels]
    are_yes_or_no = all(key in _YES_OR_NO for key in keys)
    repeat_the_word = _share(lambda key: word in key.split() and not any(map(str.isdigit, key)), keys) > 1 / 2
    return are_yes_or_no or (repeat_the_word and len(keys) <= FEWEST_ADDRESSES)
