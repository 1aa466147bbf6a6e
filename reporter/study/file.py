"""Study files: reading one with clear errors, and writing one with its reasons."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any, get_args

import tomlkit
from pydantic import ValidationError

from reporter.errors import InputError, existing_file, quoted, suggest
from reporter.study.schema import ColumnSettings, Study

MAX_STUDY_BYTES = 20 * 10**6


def _keys_at(location: tuple[int | str, ...]) -> list[str]:
    """The keys that the section at this place accepts."""
    if location[:1] == ("columns",):
        return list(ColumnSettings.model_fields)
    section: Any = Study
    for part in (part for part in location if isinstance(part, str)):  # a number is a place in a list
        annotation = section.model_fields[part].annotation
        section = next(iter(get_args(annotation)), annotation)  # an optional section is a union with None
    return list(section.model_fields)


def _explain(problem: Any) -> str:
    place = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        return f"unknown key `{place}`. {suggest(str(problem['loc'][-1]), _keys_at(problem['loc'][:-1]))}"
    if problem["type"] == "missing" and "exclude" in problem["loc"]:
        return f'`{place}` is missing. Write each rule as {{where = "...", reason = "..."}}.'
    if problem["type"] == "missing":
        return f'`{place}` is missing. Name the column to predict: [target] name = "...".'
    if problem["type"] == "value_error":
        return f"in `{place}`, {problem['ctx']['error']}."
    wanted = {"tuple_type": "Input should be a list in square brackets", "model_type": "Input should be a [section]"}
    rule = wanted.get(problem["type"], problem["msg"]).replace("Input", "It")
    return f"`{place}` cannot be {quoted([problem['input']])}. {rule}."


def parse_study(settings: Mapping[str, Any], source: str = "The study") -> Study:
    try:
        return Study.model_validate(settings)
    except ValidationError as error:
        # A mistyped key also makes the right one missing, and is the better clue.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise InputError(f"{source}: {_explain(problem)}") from error


def load_study(path: Path) -> Study:
    try:
        if existing_file(path).stat().st_size > MAX_STUDY_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_STUDY_BYTES // 10**6} MB, the limit for a study.")
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path.name} is not valid TOML: {error}. Text goes in straight quotes, a Windows path in single ones."
        ) from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8 text, as TOML must be. Save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from error
    return parse_study(settings, path.name)


def with_paths(study: Study, paths: Sequence[str], test: str | None = None) -> Study:
    path = paths[0] if len(paths) == 1 else tuple(paths) or None
    return study.replacing(table=study.table.replacing(path=path, test=test))


def with_bare_paths(study: Study) -> Study:
    """The study as it may be shared: folders can hold a user's name."""
    test = study.table.test
    study = study.replacing(table=study.table.replacing(dictionary=None))  # whose words the study takes in
    return with_paths(study, [PurePath(path).name for path in study.table.paths], test and PurePath(test).name)


def settings_of(study: Study) -> dict[str, Any]:
    """Everything that is decided, as plain data."""
    settings = study.model_dump(mode="json", exclude_defaults=True)
    settings["split"] = study.split.model_dump(mode="json", exclude_none=True)
    return settings


def _comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text) + "\n"


def _pairs(values: Mapping[str, Any], has_sections: bool) -> str:
    own = {key: value for key, value in values.items() if not (has_sections and isinstance(value, dict))}
    return "".join(f"{key} = {_value(value)}\n" for key, value in own.items())


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_value(key)} = {_value(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    # tomlkit writes the escape character as \e, which TOML 1.0, and so tomllib, does not know.
    text = tomlkit.item(value).as_string()
    return "\\\\".join(part.replace("\\e", "\\u001b") for part in text.split("\\\\"))


def study_text(study: Study, comments: Mapping[tuple[str, ...], list[str]] | None = None) -> str:
    """The study as TOML. A comment is keyed by its section's path, such as ("columns", "Id"), or () for the top."""
    settings = settings_of(study)
    sections: dict[tuple[str, ...], Mapping[str, Any]] = {(): settings}
    sections |= {(name,): settings.get(name, {}) for name in ("table", "target", "split", "models")}
    if "report" in settings:
        sections["report",] = settings["report"]
    if study.models.xgboost:
        sections["models", "xgboost"] = settings["models"]["xgboost"]
    sections |= {("columns", name): values for name, values in settings.get("columns", {}).items()}
    blocks = []
    for path, values in sections.items():
        is_a_column = path[:1] == ("columns",)
        title = f"columns.{_value(path[1])}" if is_a_column else ".".join(path)
        remarks = "".join(map(_comment, (comments or {}).get(path, [])))
        blocks.append((f"[{title}]\n" if path else "") + remarks + _pairs(values, has_sections=not is_a_column))
    return "\n".join(filter(None, blocks))
