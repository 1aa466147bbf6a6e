"""The stages before any model is fitted, and the study file that `init` writes from them."""

from dataclasses import dataclass

from reporter.screen.leaks import Screen, screen
from reporter.split import Split, make_split
from reporter.study.file import study_text, with_bare_path, with_path
from reporter.study.resolve import Resolved, read_options, resolve
from reporter.study.schema import Study
from reporter.table.read import Source, read_table

_GUIDE = {
    (): [
        "Each decision below was inferred, for the reason given. Edit any of them: what is written here wins.",
        "Build with: python -m reporter build",
        "Optional here: name, title, author, note, setting, source, row (the word for one row), identifier.",
    ],
    ("table",): [
        "Optional: sheet, encoding, delimiter, header, names, missing, decimal, day_first, keep, drop_incomplete."
    ],
    ("target",): ['Optional: label, unit, acceptable_error, transform ("auto", "none", "log" or "log1p").'],
    ("models",): [
        "Metrics: rmse, mae, r2, mape and others. Optional: names, alphas, cost_over, cost_under, [models.xgboost].",
        "",
        "Each column below has one role: numeric, ordinal, categorical, date, text, identifier, group or dropped.",
        'Optional: label, meaning, assumption, available, levels, missing ("unknown" or "absent"),',
        "absent_when_zero (a column's name), missing_codes (a list of numbers; [] for none).",
    ],
}


@dataclass(frozen=True)
class Decisions:
    resolved: Resolved
    split: Split
    screen: Screen


def decide(study: Study, source: Source) -> Decisions:
    resolved = resolve(with_bare_path(study), read_table(source, read_options(study)))
    split = make_split(resolved)
    resolved, found = screen(resolved, split)
    return Decisions(resolved, split, found)


def starter_study(decisions: Decisions, path: str) -> str:
    resolved = decisions.resolved
    comments = {section: list(lines) for section, lines in _GUIDE.items()}
    comments["split",] = [f"{resolved.split_reason}.", "Methods: stable, group, time, random."]
    comments |= {("columns", name): [f"{reason}."] for name, reason in resolved.reasons.items()}
    for note in resolved.table.notes:
        section = ("table",) if note.column is None else ("columns", note.column)
        comments.get(section, comments["target",]).append(f"{note.text[0].upper()}{note.text[1:]}.")
    return study_text(with_path(resolved.study, path), comments)
