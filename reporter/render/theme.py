"""The colours, for the style sheets and the charts alike."""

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
