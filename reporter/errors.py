"""The failures that a user can mend, and help with wording them."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

LONGEST_QUOTE = 100


class InputError(ValueError):
    """The user's input is at fault. The message names the cause and the mend."""


class SetupError(RuntimeError):
    """The machine lacks something. The message says how to supply it."""


def quoted(names: Iterable[object], most: int = 5) -> str:
    """The first few names in quotes, and a count of the rest."""
    texts = [str(name) for name in names]
    shown = ", ".join(f"“{_shortened(text)}”" for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def _shortened(text: str) -> str:
    """In the middle, since long names often differ only at their ends."""
    half = LONGEST_QUOTE // 2
    return text if len(text) <= LONGEST_QUOTE else f"{text[:half]}…{text[1 - half :]}"


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence with the nearest choices, or with the first few when none is near."""
    by_key = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(name.casefold(), by_key, n=3, cutoff=0.6)
    if nearest:
        return f"Did you mean {' or '.join(quoted([by_key[key]]) for key in nearest)}?"
    return f"Choose from {quoted(by_key.values(), most=12)}."


def existing_file(path: Path) -> Path:
    if path.is_dir():
        raise InputError(f"{quoted([path])} is a folder. Name a file in it.")
    if not path.is_file():
        neighbours = [other.name for other in path.parent.glob("*")]
        nearest = get_close_matches(path.name, neighbours, n=1)
        mend = f"Did you mean {quoted(nearest)}?" if nearest else "Check the path."
        raise InputError(f"No such file: {path}. {mend}")
    return path
