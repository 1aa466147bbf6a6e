"""The study file that `init` writes: every decision, under a comment that gives its reason."""

from reporter.study.file import study_text, with_paths
from reporter.study.resolve import Resolved

_GUIDE = {
    (): [
        "Each decision below was inferred, for the reason given. Edit any of them: what is written here wins.",
        "Build with: python -m reporter build",
        "Optional here: name, title, author, note, setting, source, row (the word for one row), identifier.",
    ],
    ("table",): [
        "Optional: test, sheet, encoding, delimiter, header, names, missing, decimal, day_first, keep,",
        'drop_incomplete, dictionary (a file), exclude = [{where = "size > 4000", reason = "Not a home"}].',
    ],
    ("target",): [
        'Optional: label, kind ("amount" or "classes"). For classes: positive (the class of interest), personal.',
        'For an amount: unit, acceptable_error, minimum, maximum, transform ("auto", "none", "log" or "log1p").',
    ],
    ("models",): [
        "Metrics: rmse, mae, r2, mape and others; for classes log_loss, auc, accuracy and others.",
        'Optional: prefer ("best" or "simple"), names, alphas, cost_over, cost_under, [models.xgboost].',
        "",
        "Each column below has one role: numeric, ordinal, categorical, date, text, identifier, group or dropped.",
        'A column with the estimate that people use today takes role = "benchmark", and the model must beat it.',
        'A new section with formula = "a / b" adds a derived column. Under [report]: segments, logo, accent, paper.',
        'Optional: label, meaning, unit, level_labels, assumption, available, levels, missing ("unknown" or "absent"),',
        "absent_when_zero (a column's name), missing_codes (a list of numbers; [] for none),",
        "personal (true keeps its values out of the report; false lets them in).",
    ],
}


def starter_study(resolved: Resolved, split_reason: str, table_paths: list[str]) -> str:
    comments = {section: list(lines) for section, lines in _GUIDE.items()}
    comments["split",] = [f"{split_reason}.", "Methods: stable, group, time, random."]
    if resolved.series_columns:
        comments["split",].append("`horizon` is how many periods ahead the forecasts reach.")
    for name, reason in resolved.reasons.items():
        comments["columns", name] = [f"{reason}."]
    for note in resolved.table.notes:
        sentence = f"{note.in_full[0].upper()}{note.in_full[1:]}."
        comments[_section_of(note.column, resolved)].append(sentence)
    return study_text(with_paths(resolved.study, table_paths), comments)


def _section_of(column: str | None, resolved: Resolved) -> tuple[str, ...]:
    if column is None:
        return ("table",)
    return ("columns", column) if column in resolved.reasons else ("target",)
