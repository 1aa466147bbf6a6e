"""A score in words, for its page and for the terminal."""

from reporter.analysis.results.held_up import HeldUp
from reporter.render.labels import Labels
from reporter.render.pages import words_for
from reporter.render.templates import Variables, fill_page, macros_of, plain_text
from reporter.render.theme import house_style
from reporter.study.schema import ReportSettings

TERMINAL_LINES = ("answer", "luck", "counted", "adjustment", "in_use", "lean", "weakest_spot", "moved", "advice")


def score_html(score: HeldUp, settings: ReportSettings | None = None) -> str:
    return fill_page("score.html", _variables(score), house_style(settings or ReportSettings()))


def score_text(score: HeldUp) -> str:
    words = macros_of("words/held_up.html", _variables(score))
    return "\n".join(filter(None, (plain_text(getattr(words, name)(score)) for name in TERMINAL_LINES)))


def _variables(score: HeldUp) -> Variables:
    target = score.target
    return {
        "held": score,
        "target": target,
        "labels": Labels(
            labels=target.labels, units=target.units, level_labels=target.level_labels, years=target.years
        ),
        "identifier": target.identifier,
        "has_lines": True,
        **words_for(target.name, target.label, target.row, target.rows),
    }
