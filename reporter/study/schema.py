"""The study. `None` means "infer it"; a resolved study is the same object with the blanks filled."""

import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

Role = Literal["numeric", "ordinal", "categorical", "date", "text", "identifier", "group", "benchmark", "dropped"]
TargetKind = Literal["amount", "classes"]
SplitMethod = Literal["stable", "random", "group", "time"]
FEATURE_ROLES: tuple[Role, ...] = ("numeric", "ordinal", "categorical", "date", "text")
DEFAULT_METRICS: dict[TargetKind, str] = {"amount": "rmse", "classes": "log_loss"}
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(gt=0, le=1)]
NotNegative = Annotated[float, Field(ge=0)]
ClassName = Annotated[str, BeforeValidator(lambda value: str(value) if isinstance(value, bool) else value)]
Paper = Annotated[Literal["A4", "Letter"], BeforeValidator(lambda value: str(value).title())]
# A logo that starts like this is the picture itself, and no path.
EMBEDDED = "data:image/"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    def replacing(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Exclusion(Section):
    where: str
    reason: Annotated[str, Field(min_length=1)]


class TableSettings(Section):
    path: str | tuple[str, ...] | None = None
    test: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: Annotated[str, Field(pattern=r"^[\t !#-~]$")] | None = None
    header: bool | None = None
    names: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    keep: tuple[str, ...] = ()
    drop_incomplete: Literal["any column"] | bool = False
    exclude: tuple[Exclusion, ...] = ()
    dictionary: str | None = None

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path,) if isinstance(self.path, str) else self.path or ()


class TargetSettings(Section):
    name: str
    kind: TargetKind | None = None
    """Inference fills it in only for classes, so that the studies of amounts stay as they were stored."""
    positive: ClassName | None = None
    personal: bool | None = None
    """Whether the classes are people."""
    label: str | None = None
    unit: str | None = None
    true_zero: bool | None = None
    transform: Literal["auto", "none", "log", "log1p"] = "auto"
    acceptable_error: Positive | None = None
    missing_codes: tuple[float, ...] | None = None
    minimum: float | None = None
    maximum: float | None = None


class ColumnSettings(Section):
    role: Role | None = None
    label: str | None = None
    meaning: str | None = None
    unit: str | None = None
    level_labels: dict[ClassName, str] = {}
    formula: str | None = None
    available: bool | None = None
    levels: tuple[str, ...] = ()
    missing: Literal["unknown", "absent"] | None = None
    absent_when_zero: str | None = None
    missing_codes: tuple[float, ...] | None = None
    assumption: str | None = None
    allow_leak: bool = False
    personal: bool | None = None

    @property
    def can_be_absent(self) -> bool:
        """Whether a gap can mean that there is none, and not that it is unknown."""
        return bool(self.absent_when_zero) or self.missing == "absent"

    @model_validator(mode="after")
    def _one_missing_rule(self) -> Self:
        if self.missing and self.absent_when_zero:
            raise ValueError("give either `missing` or `absent_when_zero`, not both")
        if len({level.strip().casefold() for level in self.levels}) < len(self.levels):
            raise ValueError("`levels` names a level twice")
        if self.formula is not None and self.missing_codes:
            raise ValueError("give `missing_codes` for the columns that the `formula` uses")
        return self


class SplitSettings(Section):
    method: SplitMethod | None = None
    test_share: Annotated[float, Field(ge=0, le=0.9)] = 0.2
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    folds: Annotated[int, Field(ge=2, le=100)] | None = None
    shuffle: bool = True
    group: str | None = None
    time: str | None = None
    entities: tuple[str, ...] | None = None
    """Columns whose values together tell an entity that has no `group` column, or that a panel follows."""
    horizon: Annotated[int, Field(ge=1)] | None = None

    @property
    def entity_columns(self) -> tuple[str, ...]:
        """Under a split by time the same entities come back, and part no rows."""
        if self.method == "time":
            return ()
        return (self.group,) if self.group else self.entities or ()

    @property
    def parting_column(self) -> str | None:
        """The column whose values keep to one side, under a method that has one."""
        return {"time": self.time, "group": self.group}.get(self.method or "")


class BoostingGrid(Section):
    """Lists of values under XGBoost's own names. What is left out takes XGBoost's default."""

    n_estimators: tuple[Annotated[int, Field(ge=1, le=20_000)], ...] = ()
    max_depth: tuple[Annotated[int, Field(ge=1, le=30)], ...] = ()
    learning_rate: tuple[Share, ...] = ()
    gamma: tuple[NotNegative, ...] = ()
    reg_lambda: tuple[NotNegative, ...] = ()
    reg_alpha: tuple[NotNegative, ...] = ()
    min_child_weight: tuple[NotNegative, ...] = ()
    subsample: tuple[Share, ...] = ()
    colsample_bytree: tuple[Share, ...] = ()
    colsample_bylevel: tuple[Share, ...] = ()
    colsample_bynode: tuple[Share, ...] = ()
    max_leaves: tuple[Annotated[int, Field(ge=0)], ...] = ()
    max_bin: tuple[Annotated[int, Field(ge=2)], ...] = ()
    one_hot: bool = False


class ModelSettings(Section):
    metric: str | None = None
    prefer: Literal["best", "simple"] = "best"
    names: tuple[str, ...] = ()
    alphas: tuple[Positive, ...] = ()
    tree_sizes: tuple[Annotated[int, Field(ge=2)], ...] = ()
    cost_over: NotNegative | None = None
    cost_under: NotNegative | None = None
    xgboost: BoostingGrid | None = None

    @model_validator(mode="after")
    def _both_costs(self) -> Self:
        if (self.cost_over is None) != (self.cost_under is None) or self.cost_over == self.cost_under == 0:
            raise ValueError("give both `cost_over` and `cost_under`, at least one of them above zero")
        return self


class ReportSettings(Section):
    name_rare_levels: bool = False
    segments: tuple[str, ...] = ()
    logo: str | None = None
    accent: str | None = None
    paper: Paper = "A4"

    @field_validator("accent")
    @classmethod
    def _six_digits(cls, colour: str | None) -> str | None:
        if colour is None:
            return None
        digits = colour.strip().lower().removeprefix("#")
        if not re.fullmatch(r"[0-9a-f]{3}|[0-9a-f]{6}", digits):
            raise ValueError('give a colour in hexadecimal digits, such as "#0b5d8f"')
        return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


class Study(Section):
    name: str | None = None
    title: str | None = None
    author: str | None = None
    note: str | None = None
    setting: str | None = None
    source: str | None = None
    row: str = "row"
    rows: str | None = None
    identifier: str | None = None
    """The column by which the report may name a row. Never inferred, since the report gets shared."""
    table: TableSettings = TableSettings()
    target: TargetSettings
    split: SplitSettings = SplitSettings()
    models: ModelSettings = ModelSettings()
    report: ReportSettings = ReportSettings()
    columns: dict[str, ColumnSettings] = {}

    def with_role(self, *roles: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role in roles]

    @property
    def formulas(self) -> dict[str, str]:
        """By derived column."""
        return {name: column.formula for name, column in self.columns.items() if column.formula is not None}

    @property
    def expressions(self) -> list[str]:
        return [*self.formulas.values(), *(rule.where for rule in self.table.exclude)]

    def without_derived_columns(self) -> Self:
        return self.replacing(columns={name: one for name, one in self.columns.items() if one.formula is None})

    @property
    def benchmark(self) -> str | None:
        """The column that holds the estimate that people use today."""
        return next(iter(self.with_role("benchmark")), None)
