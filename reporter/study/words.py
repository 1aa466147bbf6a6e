"""Whether a column of words holds grades, identifiers, free text or plain categories."""

import re
from collections.abc import Sequence

import numpy as np

from reporter.sampling import every_nth
from reporter.study import names
from reporter.study.grades import MOST_LEVELS, grade_order
from reporter.study.profile import (
    CONTACT_DETAILS,
    FEWEST_ENTITIES,
    FEWEST_ROWS_FOR_CHANCE,
    MANY_LEVELS,
    Profile,
    RoleChoice,
    repeated_identifier,
)

PROBED_LEVELS = 500
# Words per cell: a phrase has the first number, a name has fewer than the second, a sentence has the third.
PHRASE_WORDS, LONG_NAME_WORDS, SENTENCE_WORDS = 2, 4, 6
# Sentences are free text, and serial codes are entities, with fewer rows per value than these.
ROWS_PER_SENTENCE, ROWS_PER_SERIAL_CODE = 5, 20
_SERIAL_CODE = re.compile(r"[A-Za-z]{1,6}[-_ ]?\d{3,}|[0-9a-fA-F-]{16,}")


def judge_words(profile: Profile, levels: Sequence[str]) -> RoleChoice:
    if grade_order(list(levels[: MOST_LEVELS + 1])):
        return RoleChoice("ordinal", "Grades with a well-known order")
    if _holds_contact_details(profile):
        return CONTACT_DETAILS
    if profile.words & names.POSTAL:
        return RoleChoice("categorical", "Postal codes name places")

    probed = levels[every_nth(len(levels), PROBED_LEVELS)]
    words_per_cell = float(np.mean([len(level.split()) for level in probed]))
    if _labels_each_row(profile, words_per_cell):
        return RoleChoice("identifier", "A different label in each row")
    has_many_levels = len(profile.distinct) > MANY_LEVELS
    hints_at_entities = profile.hints_at_an_identifier and has_many_levels and "code" not in profile.words
    if profile.is_named_as_an_identifier or hints_at_entities:
        return repeated_identifier(profile)
    if _holds_serial_codes(profile, probed):
        return RoleChoice("group", "Serial codes that repeat, so rows with the same value belong together")
    if _is_free_text(profile, words_per_cell):
        return RoleChoice("text", "Free text: phrases that seldom repeat")
    if has_many_levels:
        return RoleChoice("categorical", "Labels with many levels; rare ones are pooled")
    return RoleChoice("categorical", "Labels with no known order")


def _holds_contact_details(profile: Profile) -> bool:
    """An e-mail address that repeats stands for its owner, and is judged as an entity."""
    is_entity = names.suggests_entity(profile.name) and not _is_unique(profile)
    return bool(profile.words & names.CONTACT) and profile.is_mostly_distinct and not is_entity


def _is_unique(profile: Profile) -> bool:
    return profile.is_unique and len(profile.distinct) >= FEWEST_ENTITIES


def _labels_each_row(profile: Profile, words_per_cell: float) -> bool:
    too_many_words = LONG_NAME_WORDS if "name" in profile.words else PHRASE_WORDS
    return _is_unique(profile) and (profile.hints_at_an_identifier or words_per_cell < too_many_words)


def _holds_serial_codes(profile: Profile, probed: Sequence[str]) -> bool:
    are_many = len(profile.distinct) > max(profile.rows / ROWS_PER_SERIAL_CODE, 2 * FEWEST_ENTITIES)
    is_descriptive = profile.words & (names.DESCRIPTIVE | names.CODE)
    return are_many and not is_descriptive and all(map(_SERIAL_CODE.fullmatch, probed))


def _is_free_text(profile: Profile, words_per_cell: float) -> bool:
    if words_per_cell >= PHRASE_WORDS and profile.is_mostly_distinct:
        return True
    seldom_repeat = len(profile.distinct) > max(profile.rows / ROWS_PER_SENTENCE, FEWEST_ROWS_FOR_CHANCE)
    return words_per_cell >= SENTENCE_WORDS and seldom_repeat
