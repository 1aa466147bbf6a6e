"""Two finishing touches to markup that the templates made, and in which all of the users' text is escaped."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup

# A table with more columns does not fit a phone, where each of its rows becomes a card.
MOST_COLUMNS_ON_A_PHONE = 4
_TAG = re.compile(r"(<[^>]*>)")
_HEADING = re.compile(r'<th scope="col"[^>]*>(.*?)</th>', re.DOTALL)
_ROW_OR_CELL = re.compile(r'<tr|<td(?: colspan="(\d+)")?')
_WITHOUT_LINKS = re.compile(r"<(/?)(?:a|code|h2|h3|td|summary)[ >]")
_QUOTED = "“[^”]*”"


def with_headings_in_cells(table: Markup) -> Markup:
    """A wide table's cells each carry their column's heading, which a card shows above them."""
    headings = [Markup(heading).striptags() for heading in _HEADING.findall(table)]
    if len(headings) <= MOST_COLUMNS_ON_A_PHONE:
        return Markup("<table>{}</table>").format(table)
    place = 0

    def labelled(match: re.Match[str]) -> str:
        nonlocal place
        if match[0] == "<tr":
            place = 0
            return match[0]
        own, place = place, place + int(match[1] or 1)
        return match[0] if match[1] else match[0] + str(Markup(' data-h="{}"').format(headings[own]))

    return Markup('<table class="cards">{}</table>').format(Markup(_ROW_OR_CELL.sub(labelled, str(table))))


@dataclass(frozen=True)
class GlossaryEntry:
    name: str
    meaning: str
    spellings: tuple[str, ...]

    @property
    def anchor(self) -> str:
        return "term-" + re.sub(r"[^a-z0-9]+", "-", self.name.lower()).strip("-")


class Glossary:
    def __init__(self, users_words: Iterable[str]) -> None:
        """A term among `users_words`, as in a label "profit margin", is never linked."""
        self._entries: dict[str, GlossaryEntry] = {}
        self._users_words = " ".join(users_words).casefold()

    @property
    def entries(self) -> list[GlossaryEntry]:
        return sorted(self._entries.values(), key=lambda entry: entry.name.casefold())

    def define(self, name: str, *also: str, caller: Callable[[], str]) -> str:
        """For a template's `call` block. A name may list several terms, with commas."""
        spellings = (spelling.casefold() for spelling in (*name.split(", "), *also))
        entry = GlossaryEntry(name, caller(), tuple(one for one in spellings if one not in self._users_words))
        self._entries[entry.anchor] = entry
        return ""

    def linked(self, section: Markup) -> Markup:
        """The first use of each term, outside headings, cells and quotes."""
        if not self._entries:
            return section
        anchors = {spelling: entry.anchor for entry in self.entries for spelling in entry.spellings}
        terms = "|".join(r"\s+".join(map(re.escape, one.split())) for one in sorted(anchors, key=len, reverse=True))
        pattern = re.compile(rf"{_QUOTED}|(?<![\w&#-])(?P<term>{terms})s?(?![\w-])", re.IGNORECASE)
        used: set[str | None] = {None}

        def link(match: re.Match[str]) -> str:
            anchor = anchors.get(" ".join((match["term"] or "").casefold().split()))
            if anchor in used:
                return match[0]
            used.add(anchor)
            return f'<a class="term" href="#{anchor}">{match[0]}</a>'

        pieces, depth = _TAG.split(str(section)), 0
        for place, piece in enumerate(pieces):
            if tag := _WITHOUT_LINKS.match(piece):
                depth += -1 if tag[1] else 1
            elif not depth and not piece.startswith("<") and not piece.isspace():
                pieces[place] = pattern.sub(link, piece)
        return Markup("".join(pieces))
