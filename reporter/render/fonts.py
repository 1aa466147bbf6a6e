"""Letters that no font on the machine has. PDF/A forbids the empty box that would stand for them."""

import base64
import logging
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager

STAND_IN = "?"
FIRST_EMOJI = 0x1F000
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH", "BOPOMOFO")
_CHART = re.compile(r"(?<=data:image/svg\+xml;base64,)[\w+/=]+")


@contextmanager
def noting_missing_letters() -> Iterator[set[str]]:
    """WeasyPrint logs each, with the letter as the message's first argument."""
    letters: set[str] = set()

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if str(record.msg).startswith(".notdef glyph") and isinstance(record.args, tuple):
                letters.add(str(record.args[0]))

    logger, listener = logging.getLogger("weasyprint"), Listener()
    level = logger.level
    logger.setLevel(min(logger.getEffectiveLevel(), logging.WARNING))
    logger.addHandler(listener)
    try:
        yield letters
    finally:
        logger.removeHandler(listener)
        logger.setLevel(level)


def without_letters(page: str, letters: Collection[str]) -> str:
    """Its charts too."""
    replacements = dict.fromkeys(map(ord, letters), STAND_IN)

    def in_chart(match: re.Match[str]) -> str:
        chart = base64.b64decode(match[0]).decode()
        return base64.b64encode(chart.translate(replacements).encode()).decode()

    return _CHART.sub(in_chart, page.translate(replacements))


def font_advice(letters: Collection[str]) -> str:
    fonts = ", ".join(sorted({_font_for(letter) for letter in letters}))
    return (
        f"The PDF shows “{STAND_IN}” for letters that no font on this machine has. Install {fonts} (on Debian, the "
        "package fonts-noto has all), and build again. The HTML and the PDF's attachments have the real letters."
    )


def _font_for(letter: str) -> str:
    """Noto has a font for each script, under the word with which Unicode's names of its letters start."""
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script.startswith(_EAST_ASIAN):
        return "Noto Sans CJK"
    if unicodedata.category(letter)[0] in "LM" and script != "VARIATION":
        return f"Noto Sans {script.title()}"
    return "Noto Color Emoji" if ord(letter) >= FIRST_EMOJI else "Noto Sans Symbols"
