"""What the reader says it did. Notes go into a report that gets forwarded, so they quote next to nothing."""

import re
from collections import Counter
from dataclasses import dataclass

from reporter.errors import quoted

# A stray cell can be a private remark. Only a short word that repeats, such as "unknown", is a spelling to report.
_SHORT_WORD = re.compile(r"(?!(?:\D*\d){4}|.*\.\w{3})[^\s@]{1,12}")
FEWEST_REPEATS = 2
MOST_EXAMPLES = 4


@dataclass(frozen=True)
class Note:
    """One thing that the reader did. Without a column, it concerns the file or its rows."""

    text: str
    column: str | None = None
    examples: tuple[str, ...] = ()
    """From the cells. No other field holds any of their text."""
    doubtful: bool = False
    """Whether it records a guess."""
    is_loss: bool = False
    """Whether something in the file was left out, or read otherwise than a person may expect."""
    unreadable: int = 0
    """Cells that were filled, but are treated as missing."""
    override: str | None = None
    """How to overrule a guess."""

    @property
    def with_examples(self) -> str:
        return f"{self.text} ({quoted(self.examples)})" if self.examples else self.text

    @property
    def in_full(self) -> str:
        return f"{self.with_examples}; if that is wrong, {self.override}" if self.override else self.with_examples


def quotable(counts: Counter[str]) -> tuple[str, ...]:
    """Of some cells' texts, the commonest that a note may quote."""
    words = [text for text, count in counts.most_common() if count >= FEWEST_REPEATS and _SHORT_WORD.fullmatch(text)]
    return tuple(words[:MOST_EXAMPLES])


def counted(count: int, one: str, several: str) -> str:
    """Such as "1 row was" or "3 rows were"."""
    return f"{count:,} {one if count == 1 else several}"
