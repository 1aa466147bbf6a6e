"""All that a saved model can hold. This list is the format: files in users' archives have these names and fields.

To rename or drop a field, give its class a `Form` that still reads the stored one.
"""

from reporter.features import columns, linear, trees
from reporter.features.encoder import Encoder
from reporter.features.history.closures import Closures
from reporter.features.history.grid import Grid
from reporter.features.history.history import History
from reporter.features.matrix import Feature
from reporter.features.one_hot import OneHot
from reporter.features.pairs import Pair
from reporter.features.scaling import FillAndScale
from reporter.features.surroundings import Surroundings
from reporter.features.text import TextColumn
from reporter.models.catalogue import CATALOGUE
from reporter.models.fitting import Ensemble, Fit
from reporter.models.paths.boosting import BoostingPath
from reporter.models.paths.classes.boosting import ClassBoostingPath
from reporter.models.paths.classes.kernel import ClassKernelPath
from reporter.models.paths.classes.logistic import Line, LogisticPath
from reporter.models.paths.classes.shares import SharesPath
from reporter.models.paths.classes.tree import ClassTreePath, GrownClassTree
from reporter.models.paths.given import GivenEstimates, GivenPath, StandIn
from reporter.models.paths.kernel import KernelPath
from reporter.models.paths.mean import MeanPath
from reporter.models.paths.ridge import RidgePath
from reporter.models.paths.tree import GrownTree, TreePath
from reporter.models.setting import Ingredient, Recipe, Setting
from reporter.models.trend import Trend
from reporter.predict.calibration import Calibration
from reporter.predict.estimators import ReportClassifier, ReportRegressor
from reporter.predict.flags import Span
from reporter.predict.memory import Memory
from reporter.predict.noise import Noise
from reporter.predict.past import Past
from reporter.predict.ranges import ErrorSize, Ranges
from reporter.predict.record.fingerprints import Fingerprints, SeenRows
from reporter.predict.record.luck import Luck
from reporter.predict.record.profiles import InputProfile
from reporter.predict.record.record import Origin, Promise, Record
from reporter.predict.saving.library_forms import LIBRARY_FORMS
from reporter.predict.saving.packing import Form, Parts, fitted, record
from reporter.predict.widening import Widening
from reporter.split.clock import Clock
from reporter.split.dating import Dating
from reporter.split.series import Series
from reporter.study.schema import ColumnSettings, Section, Study, TargetSettings
from reporter.table.types import DateStyle, Sizes, Spelling
from reporter.tasks.choose import STORED_FITTED, STORED_RECORDS
from reporter.tasks.task import Limits, Recalibration


def _section(name: str, holds: type[Section]) -> Form:
    return Form(
        name,
        holds,
        lambda section: {"json": section.model_dump_json(exclude_none=True)},
        lambda parts: holds.model_validate_json(parts["json"]),
    )


def _setting_parts(setting: Setting) -> Parts:
    """Its learner is code, and is looked up by the model's name."""
    return {
        "model": setting.model,
        "scale": setting.scale,
        "parameters": dict(setting.parameters),
        "task": setting.task,
    }


def _setting(parts: Parts) -> Setting:
    task = parts.get("task", "amount")
    (entry,) = (entry for entry in CATALOGUE if (entry.name, entry.task) == (parts["model"], task))
    return entry.setting(parts["scale"], parts["parameters"])


def _calendar_part(parts: Parts) -> columns.CalendarPart:
    (part,) = (part for part in columns.CALENDAR if part.attribute == parts["attribute"])
    return part


_READING = [
    _section("study", Study),
    _section("target_settings", TargetSettings),
    _section("column_settings", ColumnSettings),
    record(
        "spelling",
        Spelling,
        "kind missing headings delimiter decimal unit has_scales width sizes dates ends_in_seconds keeps_case order",
    ),
    record("sizes", Sizes, "smallest largest are_whole"),
    record("date_style", DateStyle, "order separator century_pivot are_seasons digits"),
]
_ENCODING = [
    fitted("encoder", Encoder, "columns features"),
    record("feature", Feature, "name column kind levels extra axis dates_the_row past aside"),
    fitted("number_column", columns.NumberColumn, "name settings features"),
    fitted("benchmark_column", columns.BenchmarkColumn, "name features"),
    fitted(
        "level_column", columns.LevelColumn, "name settings width absent unknown unseen features codes codes_by_key"
    ),
    fitted("date_column", columns.DateColumn, "name parts features"),
    Form("calendar_part", columns.CalendarPart, lambda part: {"attribute": part.attribute}, _calendar_part),
    fitted("text_column", TextColumn, "name place_of_unit place_of_word features"),
]
_SERIES = [
    record("series", Series, "clock periods keys seasons horizon lagged_input strays last_to_train_on"),
    record("clock", Clock, "dating measure start step seconds"),
    record("dating", Dating, "time parts"),
    fitted("history", History, "series table_features last_period known targets closures open_targets followed"),
    fitted("grid", Grid, "values"),
    fitted("closures", Closures, "sure_at"),
]
_SCALED = "amounts levels scaler one_hot width"
_FOR_TREES = "origin means rare_counts coordinates surroundings width"
_PREPROCESSING = [
    fitted("linear_inputs", linear.LinearInputs, _SCALED),
    fitted("scaled_inputs", linear.ScaledInputs, _SCALED),
    fitted("tamed_inputs", linear.TamedInputs, _SCALED),
    fitted("fill_and_scale", FillAndScale, "tame marked fill logged shift mean scale"),
    fitted("one_hot", OneHot, "width column_of_slot starts"),
    fitted("tree_inputs", trees.TreeInputs, _FOR_TREES),
    fitted("plain_tree_inputs", trees.PlainTreeInputs, _FOR_TREES),
    fitted("class_tree_inputs", trees.ClassTreeInputs, "places first others pairs width"),
    fitted("plain_class_tree_inputs", trees.PlainClassTreeInputs, "places first others pairs width"),
    record("pair", Pair, "first second way ratio"),
    fitted("one_hot_inputs", trees.OneHotInputs, "amounts levels origin one_hot width"),
    fitted("surroundings", Surroundings, "signal centre tree"),
    fitted("given_estimates", GivenEstimates, "input_count width benchmark stand_in features"),
    fitted("stand_in", StandIn, "inputs coefficients intercept"),
]
_TREE = "left right feature threshold gaps_go_left rows depth means"
_LEARNING = [
    Form("setting", Setting, _setting_parts, _setting),
    record("ingredient", Ingredient, "setting weight factor"),
    record("recipe", Recipe, "ingredients keeps_limits recalibration"),
    record("recalibration", Recalibration, "slope offsets"),
    record("ensemble", Ensemble, "recipe fits"),
    fitted(
        "fit",
        Fit,
        "settings prediction_shape limits ignores_the_past features places scales preprocessor trend paths failures",
    ),
    fitted("trend", Trend, "place last span probed_dates sample"),
    fitted("mean_path", MeanPath, "mean"),
    fitted("given_path", GivenPath, "place_of"),
    fitted("ridge_path", RidgePath, "centre coefficients"),
    fitted("kernel_path", KernelPath, "weights centres duals"),
    fitted("tree_path", TreePath, "trees"),
    fitted("tree", GrownTree, _TREE),
    fitted("boosting_path", BoostingPath, "boosters"),
    fitted("shares_path", SharesPath, "scores"),
    record("line", Line, "coefficients intercepts"),
    fitted("logistic_path", LogisticPath, "lines"),
    fitted("class_kernel_path", ClassKernelPath, "weights centres lines"),
    fitted("class_tree_path", ClassTreePath, "trees"),
    fitted("class_tree", GrownClassTree, _TREE),
    fitted("class_boosting_path", ClassBoostingPath, "start boosters"),
]
_MODEL = (
    "study spellings task recipe calibration series main_inputs n_jobs feature_names_in_ n_features_in_ "
    "spans_ flagged_if_missing_ encoder_ history_ calibration_ ensemble_ past_"
)
_PREDICTING = [
    fitted("model", ReportRegressor, _MODEL, added_later="background_"),
    fitted("classifier", ReportClassifier, f"{_MODEL} labels_", added_later="background_"),
    record("limits", Limits, "low high"),
    record("span", Span, "low high"),
    record("calibration", Calibration, "limits ranges known_ranges memory"),
    record("ranges", Ranges, "size noise low high widening"),
    record("error_size", ErrorSize, "centres widths"),
    record("noise", Noise, "feature levels edges factors"),
    record("widening", Widening, "power horizon"),
    record("memory", Memory, "prior_rows is_proportional"),
    fitted("past", Past, "columns memory limits shifts"),
]
_HOLDING_UP = [
    record("record", Record, "origin promise seen inputs rows_per_level"),
    record("origin", Origin, "date label version identity release model rows"),
    record("promise", Promise, "scores bounds bias is_useful known new reach misses errors holds hits"),
    record("luck", Luck, "variance covariances rows groups"),
    record("seen_rows", SeenRows, "rows twin_inputs twin_rows equal_inputs equal_targets"),
    record("fingerprints", Fingerprints, "identifiers inputs targets"),
    record("input_profile", InputProfile, "column place importance edges codes shares mean luck"),
]
_TASKS = [*(record(*stored) for stored in STORED_RECORDS), *(fitted(*stored) for stored in STORED_FITTED)]

FORMS = [
    *LIBRARY_FORMS,
    *_READING,
    *_ENCODING,
    *_SERIES,
    *_PREPROCESSING,
    *_LEARNING,
    *_PREDICTING,
    *_HOLDING_UP,
    *_TASKS,
]
