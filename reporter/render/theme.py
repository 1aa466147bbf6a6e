"""The colours, for the style sheets and the charts alike, and a study's own house style."""

import colorsys
from dataclasses import dataclass

from reporter.study.schema import EMBEDDED, ReportSettings

ACCENT = "#0b5d8f"
INK = "#1d2329"
PAPER = "#fff"

# Pages
QUIET = "#55606a"
LINE = "#e4e8eb"
NOTE_LINE = "#c9d0d6"
WARNING = "#8f3f06"
WARNING_PAPER = "#faf3ec"

# Charts
CONTRAST = "#b4500a"
GREY = "#5b6670"
RULE = "#dfe3e7"

# WCAG AA asks for 4.5 to 1 between text and its ground. This against white leaves that against the warnings' paper.
LEAST_CONTRAST = 5.0
DARKENING = 0.97
# To a colour-blind reader, hues from red to green are all like the orange of CONTRAST. As shares of the colour wheel.
COOL_HUES = (0.45, 0.9)

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class HouseStyle:
    accent: str = ACCENT
    """For rules and bars."""
    dark_accent: str = ACCENT
    """For text and for thin marks."""
    contrast: str = CONTRAST
    paper: str = "A4"
    logo: str | None = None


def house_style(settings: ReportSettings) -> HouseStyle:
    accent = settings.accent or ACCENT
    red, green, blue = (channel / 255 for channel in bytes.fromhex(accent.removeprefix("#")))
    hue, _, saturation = colorsys.rgb_to_hls(red, green, blue)
    return HouseStyle(
        accent=accent,
        dark_accent=_dark_enough((red, green, blue)),
        contrast=CONTRAST if COOL_HUES[0] <= hue <= COOL_HUES[1] or not saturation else ACCENT,
        paper=settings.paper,
        logo=settings.logo if settings.logo and settings.logo.startswith(EMBEDDED) else None,
    )


def _dark_enough(colour: Colour) -> str:
    while _contrast_with_white(colour) < LEAST_CONTRAST:
        red, green, blue = (DARKENING * channel for channel in colour)
        colour = (red, green, blue)
    return "#" + bytes(round(255 * channel) for channel in colour).hex()


def _contrast_with_white(colour: Colour) -> float:
    """By WCAG's relative luminance."""
    red, green, blue = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in colour)
    return 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)
