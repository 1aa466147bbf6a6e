"""Where a page's figures go: into the page, and for `export` also into pictures that stand alone on a slide."""

import io
import textwrap
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from markupsafe import escape
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.text import Text

from reporter.render import formats
from reporter.render.charts.canvas import ACCENT, WIDE, as_uri, new_axes
from reporter.render.charts.marks import POINTS_PER_INCH, fitted_label
from reporter.render.theme import GREY

SLIDE_DPI = 400
TITLE_POINTS, HINT_POINTS, LINE_HEIGHT = 10.5, 8, 1.25
# The mean width of a letter, in points of the type's size.
LETTER_WIDTH = 0.55
INCHES_PER_BAR, LABEL_INCHES, LABEL_ROOM = 0.24, 1.9, 30


class BarLine(NamedTuple):
    name: str
    fill: float
    text: str


@dataclass
class Bars:
    """A chart that a page draws as a table. A template adds its lines."""

    lines: list[BarLine] = field(default_factory=list)

    def add(self, name: str, fill: float, text: str) -> str:
        self.lines.append(BarLine(name, fill, text))
        return ""


class Slide(NamedTuple):
    title: str
    png: bytes
    svg: bytes


class Gallery:
    """Keeps nothing."""

    new_bars = Bars

    def hang(self, ax: Axes, title: str, hint: str) -> str:
        """Gives the address for the page."""
        return as_uri(ax)

    def hang_bars(self, bars: Bars, title: str, hint: str) -> str:
        return ""


class SlideGallery(Gallery):
    """The page itself is not wanted."""

    def __init__(self) -> None:
        self.slides: list[Slide] = []

    def hang(self, ax: Axes, title: str, hint: str) -> str:
        figure = ax.figure
        assert isinstance(figure, Figure)
        title, hint = _plain(title), _plain(hint)
        above = _write_above(figure, hint, HINT_POINTS, GREY, bottom=1.02)
        _write_above(figure, title, TITLE_POINTS, None, bottom=above)
        svg = _saved(figure, "svg")
        _add_fonts_for_other_scripts(figure)
        self.slides.append(Slide(title, png=_saved(figure, "png"), svg=svg))
        figure.clear()
        return ""

    def hang_bars(self, bars: Bars, title: str, hint: str) -> str:
        count = len(bars.lines)
        ax = new_axes(WIDE, INCHES_PER_BAR * count + 0.1, left=LABEL_INCHES, right=0.8, top=0.05, bottom=0.05)
        drawn = ax.barh(range(count), [line.fill for line in bars.lines], height=0.6, color=ACCENT)
        ax.bar_label(drawn, [_plain(line.text) for line in bars.lines], padding=4)
        names = [fitted_label(_plain(line.name), LABEL_ROOM, instead=_plain(line.name)) for line in bars.lines]
        ax.set_yticks(range(count), names)
        ax.set(xticks=[], xlim=(0, 1), ylim=(count - 0.5, -0.5))
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
        return self.hang(ax, title, hint)


def _plain(words: str) -> str:
    return formats.printable(escape(words).striptags()) or " "


def _write_above(figure: Figure, text: str, points: float, colour: str | None, bottom: float) -> float:
    """Gives the text's top. Both are shares of the figure's height. The title is the one in the usual colour."""
    lines = textwrap.wrap(text, int(figure.get_figwidth() * POINTS_PER_INCH / (LETTER_WIDTH * points)))
    weight = "normal" if colour else "bold"
    figure.text(0, bottom, "\n".join(lines), size=points, color=colour, weight=weight, va="bottom")
    return bottom + len(lines) * LINE_HEIGHT * points / POINTS_PER_INCH / figure.get_figheight()


def _add_fonts_for_other_scripts(figure: Figure) -> None:
    """An SVG's viewer finds those itself. For a PNG, matplotlib tries only the families that a text names."""
    for text in figure.findobj(Text):
        families = {_family_with(letter) for letter in text.get_text() if not letter.isascii()}
        text.set_fontfamily([*text.get_fontfamily(), *sorted(filter(None, families))])


@cache
def _family_with(letter: str) -> str | None:
    """matplotlib's own last resort has a mere box for every letter."""
    upright = (font for font in fontManager.ttflist if font.style == "normal" and "Last Resort" not in font.name)
    plain_first = sorted(upright, key=lambda font: ("Sans" not in font.name, font.name))
    return next((font.name for font in plain_first if get_font(font.fname).get_char_index(ord(letter))), None)


def _saved(figure: Figure, kind: str) -> bytes:
    stream = io.BytesIO()
    metadata = {"Date": None} if kind == "svg" else None
    figure.savefig(stream, format=kind, dpi=SLIDE_DPI, bbox_inches="tight", metadata=metadata)
    return stream.getvalue()
