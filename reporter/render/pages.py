"""The report in words. The same sentences serve the page, results.json and the terminal."""

from collections.abc import Collection
from dataclasses import dataclass

from jinja2 import Template
from jinja2.utils import Namespace

from reporter.analysis.results.root import Results
from reporter.analysis.summary.checks import CheckLine, finding_lines
from reporter.analysis.summary.root import summarise
from reporter.render import formats
from reporter.render.labels import Labels
from reporter.render.markup import Glossary
from reporter.render.templates import Variables, fill_page, macros_of, plain_text
from reporter.render.theme import house_style

LONGEST_WORD_FOR_ROW = 30


@dataclass(frozen=True)
class CheckWords:
    title: str
    message: str
    remedy: str


class Writer:
    def __init__(self, results: Results) -> None:
        study = results.reproduction.study
        self.kind = results.target.kind
        self.summary = summarise(results)
        self.labels = _labels_of(results, self.summary.inventory.years)
        # What every template can use.
        self.variables: Variables = {
            "results": results,
            "summary": self.summary,
            "study": study,
            "headline": results.selected.headline,
            "primary": results.primary,
            "chosen": results.chosen,
            "target": results.target,
            "labels": self.labels,
            "identifier": study.identifier,
            "has_lines": bool(results.data.file),
            **words_for(results.target.name, study.target.label, study.row, study.rows),
            "words_of": self.words_of,
        }

    def words_of(self, line: CheckLine) -> CheckWords:
        """A check's macro writes its message, and sets its title and remedy on `out`. A task may have its own."""
        out = Namespace(remedy="")
        own_or_shared: list[str | Template] = [f"{self.kind}/checks/{line.code}.html", f"checks/{line.code}.html"]
        macro = macros_of(own_or_shared, self.variables).words
        message = macro(line.outcome, line.outcome.facts, out)
        return CheckWords(title=out.title, message=message.strip(), remedy=out.remedy.strip())


def words_for(target: str, label: str | None, row: str, rows: str | None) -> dict[str, str]:
    """What templates call the target, one row, and several."""
    row = formats.clip(row, LONGEST_WORD_FOR_ROW)
    return {
        "row": row,
        "rows": formats.clip(rows or formats.plural(row), LONGEST_WORD_FOR_ROW),
        "label": formats.clip(label) if label else formats.name(target),
    }


def with_messages(results: Results) -> Results:
    """The results with each finding put into words."""
    writer = Writer(results)
    findings = []
    for finding, line in zip(results.findings, finding_lines(results), strict=True):
        words = writer.words_of(line)
        worded = {"message": plain_text(words.message), "remedy": plain_text(words.remedy)}
        findings.append(finding.model_copy(update=worded))
    return results.model_copy(update={"findings": findings})


def verdict_text(results: Results) -> str:
    """Page one, for a terminal."""
    writer = Writer(results)
    verdict, shared = (macros_of(f"{folder}/verdict.html", writer.variables) for folder in (writer.kind, "words"))
    sentences = (verdict.answer(), verdict.judgement(), verdict.in_use(), verdict.other_cases(), shared.drivers())
    lines = [plain_text(sentence) for sentence in sentences]
    for caution in writer.summary.page_one.cautions.shown:
        lines.append(f"Take care: {plain_text(writer.words_of(caution).message)}")
    if results.changes:
        lines.append(plain_text(shared.change()))
    return "\n".join(filter(None, lines))


def change_text(results: Results) -> str:
    """What page one says has changed since the version before, without how that one held up."""
    words = macros_of("words/changes.html", Writer(results).variables)
    return formats.capitalised(plain_text(words.difference()))


def _labels_of(results: Results, years: Collection[str]) -> Labels:
    columns = results.columns
    return Labels(
        labels={column.name: column.label for column in columns if column.label},
        units={column.name: column.unit for column in columns if column.unit},
        level_labels={column.name: column.level_labels for column in columns},
        years=years,
    )


def report_html(results: Results, is_brief: bool = False, **variables: object) -> str:
    study = results.reproduction.study
    labels = filter(None, (study.target.label, *(column.label for column in results.columns)))
    glossary = Glossary(users_words=[study.row, *labels])
    return fill_page(
        "page.html",
        {**Writer(results).variables, "glossary": glossary, "is_brief": is_brief, **variables},
        house_style(study.report),
    )
