"""Everything that the program knows about one model: how to fit it, what to try, and what to call it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from reporter.features.matrix import Aside
from reporter.features.trees import OneHotInputs
from reporter.models.setting import Learner, Setting
from reporter.study.schema import ModelSettings, TargetKind
from reporter.tasks.task import ScaleName, ScalePolicy

Parameters = dict[str, float]
# A parameter that no learner sees: it swaps the model's inputs for plain one-hot ones.
ONE_HOT = "one_hot"


@dataclass(frozen=True, kw_only=True)
class Problem:
    """What a grid may depend on."""

    settings: ModelSettings
    rows: int
    features: int
    is_sampled: bool
    outputs: int = 1
    """The numbers in one row's prediction."""
    has_inputs: bool = True
    """Beside a series' time and entity."""
    asides: Sequence[Aside] = ()
    """The ready estimates that the rows come with."""


@dataclass(frozen=True, kw_only=True)
class TunedParameter:
    name: str
    label: str
    """As it stands in a sentence."""
    axis: str | None = None
    """For its chart, if not the label."""
    lowest: float | None = None
    """No grid can go lower, so this value is no edge."""
    set_by_study: bool = False
    """Whether a study can widen its grid."""


@dataclass(frozen=True, kw_only=True)
class SettingWords:
    """Two ways to say a setting. A parameter's name in braces stands for its value."""

    brief: str = ""
    """In a table: "alpha {alpha}"."""
    best: str = ""
    """After "does best": "at alpha {alpha}"."""


@dataclass(frozen=True)
class Term:
    """A line of the glossary."""

    name: str
    meaning: str


def single_setting(problem: Problem) -> list[Parameters]:
    return [{}]


@dataclass(frozen=True, kw_only=True)
class ModelEntry:
    name: str
    label: str
    learner: Learner
    task: TargetKind = "amount"

    # What is tried
    grid: Callable[[Problem], list[Parameters]] = single_setting
    scales: ScalePolicy = "either"
    tuned: TunedParameter | None = None
    """The parameter along which its curve is drawn, and its grid's edge is checked."""
    untuned: Parameters | None = None
    """A setting shown beside the tuned one."""

    # Traits
    is_simple_rule: bool = False
    """It always runs. If it wins, no model is of use."""
    is_own: bool = False
    """Whether a user passed it in from Python."""
    blends: bool = False
    scales_up: bool = True
    """Whether it is worth its time, by default, on a table large enough to be sampled."""
    needs_inputs: bool = False
    """Whether it is of no use for a series that has no column beside its time and its entity."""
    gains_from_rows: bool = False
    """Whether it is tried at full size even if the blend gave it no weight on the sample."""
    has_adjusted_score: bool = False
    """Whether it fits one coefficient per feature to the raw target, so that its R² can be adjusted for them."""

    # Words
    subject: str | None = None
    """What starts a sentence about it, if not the label."""
    parameter_labels: Mapping[str, str] = field(default_factory=dict)
    """For the parameters other than the tuned one."""
    words: Callable[[Parameters, int], SettingWords] | None = None
    """From a setting's parameters and the number of rows. By default, the tuned parameter's label and value."""
    chart: Literal["curve", "alpha", "grid"] | None = "curve"
    """How its tuning is shown: the curve of its best fit, that with a table of alphas, or all its fits."""
    topic: str | None = None
    """What a heading calls its tuning, if not the label."""
    untuned_subject: str | None = None
    """Under this name, its untuned setting is the example of a flattering training score."""
    term: Term | None = None

    def suits(self, problem: Problem) -> bool:
        needed = "place" if self.learner.ignores_the_past else self.learner.reads
        return needed in (None, *problem.asides) and (problem.has_inputs or not self.needs_inputs)

    def setting(self, scale: ScaleName, parameters: Parameters) -> Setting:
        learner = replace(self.learner, inputs=OneHotInputs) if parameters.get(ONE_HOT) else self.learner
        return Setting(self.name, scale, tuple(parameters.items()), learner=learner, task=self.task)

    def fit_key(self, setting: Setting) -> Setting:
        """What the settings along one curve have in common."""
        return setting.without(self.tuned.name) if self.tuned else setting

    def label_of(self, parameter: str) -> str:
        if self.tuned and parameter == self.tuned.name:
            return self.tuned.label
        return self.parameter_labels.get(parameter, parameter.replace("_", " "))

    def words_for(self, parameters: Parameters, rows: int) -> SettingWords:
        if self.words:
            return self.words(parameters, rows)
        if not self.tuned:
            return SettingWords()
        brief = f"{self.tuned.label} {{{self.tuned.name}}}"
        return SettingWords(brief=brief, best=f"at {brief}")
