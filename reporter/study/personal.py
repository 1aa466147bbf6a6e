"""Whether a column names or reaches a person. In doubt it does: the model uses it all the same."""

import re
from collections.abc import Callable, Sequence

import pandas as pd

from reporter.sampling import every_nth
from reporter.study import names
from reporter.study.grades import grade_order
from reporter.study.person_names import PERSON_NAMES, STARTS_OF_PLACES, TITLES
from reporter.study.schema import Role
from reporter.study.whole_numbers import are_as_long_as_phone_numbers
from reporter.table.dates import looks_like_date
from reporter.table.types import without_accents

PROBED_LEVELS = 300
# The share of the levels from which a column holds contact details, and people's names.
CONTACT_SHARE, NAME_SHARE = 0.1, 0.2
# A column of kinds, such as "First owner" or "4 wheel drive", has no more levels than this.
MOST_KINDS = 5
MOST_WORDS_IN_A_NAME = 6
_KINDS = names.word_set(
    "yes no y n true false t f ja nein oui non si none unknown other male female new returning existing "
    "private individual dealer business corporate consumer retail wholesale guest member"
)

_EMAIL_OR_LINK = re.compile(
    r"[\w.]@[\w-]+\.\w|https?://|\bwww\.|\w\.(?:com|org|net)/\w|^@\w+$|^(?:\d{1,3}\.){3}\d{1,3}$", re.IGNORECASE
)
_PHONE = re.compile(
    r"(?:(?=(?:\D{0,3}\d){8})[+0][\d ()./-]+"  # with a country code or a leading zero
    r"|(?=(?:\D{0,3}\d){10})\(?\d+(?:[ ().-]{1,2}\d+){2,}"  # ten digits in groups
    r"|\d{3}-\d\d-\d{4})(?: ?x\d+)?"  # or a social security number
)
_ADDRESS = re.compile(
    r"\d\w?,? (?:\S+ ){1,4}(?:street|st|road|rd|avenue|ave?|lane|ln|drive|dr|boulevard|blvd|way|court|ct|close|place)\b"
    r"|(?:straße|strasse|str\.|weg|gasse|straat|laan|vägen|gatan) \d"
    r"|\b(?:rue|calle|avenida|rua|via)\b.{1,40}\d|\d,? (?:rue|avenue|boulevard) ",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"[^\W\d_]+")


def is_personal(name: str, column: pd.Series, role: Role) -> bool:
    if names.says_birth_date(name):
        return True
    if column.dtype.kind == "M":
        return bool(names.words(name) & names.BIRTH)
    if column.dtype != "category":
        return _are_personal_numbers(name, column, role)
    every_level = column.cat.categories
    levels = every_level[every_nth(len(every_level), PROBED_LEVELS)].tolist()
    if _share(reaches_a_person, levels) >= CONTACT_SHARE:
        return True
    if not names.suggests_thing(name) and (_holds_names(levels) or _holds_addresses(levels)):
        return True
    return names.suggests_person(name) and not grade_order(levels) and not _are_kinds_of(names.head_word(name), levels)


def reaches_a_person(text: str) -> bool:
    """An e-mail address, a link or a phone number."""
    return bool(_EMAIL_OR_LINK.search(text) or (_PHONE.fullmatch(text) and not looks_like_date(text)))


def _share(is_such: Callable[[str], object], levels: Sequence[str]) -> float:
    return sum(bool(is_such(level)) for level in levels) / max(len(levels), 1)


def _are_personal_numbers(name: str, column: pd.Series, role: Role) -> bool:
    """An amount may be called "customers" or "mobile", but not "card number"."""
    if role == "numeric":
        could_be_personal = names.suggests_identifier(name) or names.suggests_contact(name)
    elif names.suggests_person(name):
        return True
    else:
        could_be_personal = names.suggests_phone(name)
    return could_be_personal and are_as_long_as_phone_numbers(column)


def _holds_addresses(levels: Sequence[str]) -> bool:
    return len(levels) > MOST_KINDS and _share(_ADDRESS.search, levels) >= NAME_SHARE


def _holds_names(levels: Sequence[str]) -> bool:
    """One match is no evidence, since a single level may be called Morgan or Clark."""
    share = _share(_is_a_name, levels)
    return share >= NAME_SHARE and round(share * len(levels)) > 1


def _is_a_name(text: str) -> bool:
    words = _LETTERS.findall(without_accents(text.replace("'", "")))
    if not 0 < len(words) <= MOST_WORDS_IN_A_NAME or words[0] in STARTS_OF_PLACES:
        return False
    has_a_title = words[0] in TITLES and len(words) > 1
    return has_a_title or not PERSON_NAMES.isdisjoint(words)


def _are_kinds_of(word: str, levels: Sequence[str]) -> bool:
    """As "First owner" and "Second owner" under `owner`, or yes and no under `phone`."""
    keys = [level.casefold() for level in levels]
    are_plain_kinds = all(key in _KINDS for key in keys)
    repeat_the_word = _share(lambda key: word in key.split() and not any(map(str.isdigit, key)), keys) > 1 / 2
    return are_plain_kinds or (repeat_the_word and len(keys) <= MOST_KINDS)
