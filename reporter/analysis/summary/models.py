"""What to call each model and its setting, as its catalogue entry says."""

from dataclasses import dataclass

from reporter.analysis.results.models import Member
from reporter.analysis.results.root import Results
from reporter.models.catalogue import BLEND, BLEND_SUBJECT, BLEND_TERM, CATALOGUE
from reporter.models.entry import ModelEntry, Parameters, SettingWords, Term, TunedParameter


@dataclass(frozen=True)
class NamedSetting:
    words: SettingWords
    parameters: Parameters
    """The values for the names in braces."""
    adds_log: bool = False
    """Whether the target's log must be mentioned, since the model's label does not say it."""


class ModelNames:
    """A user's own estimator has no entry, and goes by its label and its class."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self.entries: dict[str, ModelEntry] = {
            entry.name: entry for entry in CATALOGUE if entry.task == results.target.kind
        }

    @property
    def entered(self) -> list[ModelEntry]:
        """The entries of the models in this report."""
        return [entry for name, entry in self.entries.items() if name in self._results.models]

    @property
    def simple_rule(self) -> str:
        repeats_the_past = self._results.selected.headline.series_rule
        return repeats_the_past or next(entry.name for entry in self.entered if entry.is_simple_rule)

    @property
    def chose_a_rule(self) -> bool:
        return any(entry.is_simple_rule and entry.name == self._results.selected.model for entry in self.entered)

    def subject(self, model: str) -> str:
        if model == BLEND:
            return BLEND_SUBJECT
        entry = self.entries.get(model)
        return (entry.subject or entry.label) if entry else model

    def tuned(self, model: str) -> TunedParameter | None:
        return self.entries[model].tuned

    def setting(self, member: Member) -> NamedSetting:
        entry = self.entries.get(member.model)
        is_log = member.scale != "raw"
        if entry is None:
            estimator = self._results.reproduction.estimators.get(member.model, "")
            return NamedSetting(SettingWords(brief=estimator), {}, adds_log=is_log)
        words = entry.words_for(member.parameters, self._results.split.tuning_rows)
        return NamedSetting(words, member.parameters, adds_log=is_log and entry.scales != "log")

    @property
    def terms(self) -> list[Term]:
        """For the glossary, of the models in this report."""
        terms = list(dict.fromkeys(entry.term for entry in self.entered if entry.term))
        return [*terms, BLEND_TERM] if BLEND in self._results.models else terms
