"""What the rules for roles know of a column, and the judgements that numbers and words share."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporter.study import names
from reporter.study.schema import Role

# An identifier may repeat a little, through copied rows, and still be one.
UNIQUE_SHARE = 0.95
# With fewer entities, holding some out says little, and each is better learned as a category.
FEWEST_ENTITIES = 10
LARGEST_ENTITY = 0.5
# Fewer values can all differ by chance.
FEWEST_ROWS_FOR_CHANCE = 20
MANY_LEVELS = 100


class RoleChoice(NamedTuple):
    role: Role
    reason: str


CONTACT_DETAILS = RoleChoice("dropped", "Addresses or contact details, different in most rows")


@dataclass(frozen=True, kw_only=True)
class Profile:
    name: str
    values: np.ndarray
    """Of the filled cells, in the file's order."""
    distinct: np.ndarray
    rows: int
    """The filled cells, less those of copied rows."""

    @property
    def words(self) -> frozenset[str]:
        return names.words(self.name)

    @property
    def is_unique(self) -> bool:
        return len(self.distinct) >= UNIQUE_SHARE * self.rows

    @property
    def is_mostly_distinct(self) -> bool:
        return len(self.distinct) > max(self.rows / 2, FEWEST_ROWS_FOR_CHANCE)

    @property
    def hints_at_an_identifier(self) -> bool:
        return names.suggests_identifier(self.name) or names.suggests_entity(self.name)

    @property
    def is_named_as_an_identifier(self) -> bool:
        return names.says_id(self.name) or names.suggests_entity(self.name)


def repeated_identifier(profile: Profile) -> RoleChoice:
    shares = pd.Series(profile.values).value_counts(normalize=True)
    if len(shares) < FEWEST_ENTITIES or shares.iloc[0] > LARGEST_ENTITY or profile.words & names.DESCRIPTIVE:
        return RoleChoice("categorical", "Named as a code, and its values repeat")
    return RoleChoice("group", "An identifier that repeats, so rows with the same value belong together")
