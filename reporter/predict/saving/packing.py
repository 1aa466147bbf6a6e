"""Turns objects into JSON and back, by a closed list of forms.

A document lists `objects`, each as its form's name and its parts, and names the `root`. A part is a plain value, a
list, `{"object": number}` for an object further up the list, or `{"file": name}` for bytes that are stored beside it.
"""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

Parts = dict[str, Any]


@dataclass(frozen=True)
class Form:
    """How the objects of one class are stored."""

    name: str
    holds: type
    take_apart: Callable[[Any], Parts]
    put_together: Callable[[Parts], Any]


def record(name: str, holds: type, fields: str) -> Form:
    """For a dataclass or a named tuple. A field that is added later needs a default."""
    return Form(name, holds, _attributes(fields), lambda parts: holds(**parts))


def fitted(name: str, holds: type, fields: str, added_later: str = "") -> Form:
    """For a class whose constructor fits it. Only what it needs to predict is stored.

    The fields that were `added_later` are `None` where a file lacks them.
    """

    def put_together(parts: Parts) -> object:
        made: object = object.__new__(holds)
        vars(made).update({field: parts[field] for field in fields.split()})
        vars(made).update({field: parts.get(field) for field in added_later.split()})
        return made

    return Form(name, holds, _attributes(f"{fields} {added_later}"), put_together)


def _attributes(fields: str) -> Callable[[Any], Parts]:
    return lambda value: {field: getattr(value, field) for field in fields.split()}


class Packer:
    """Equal objects are stored once. After packing, `files` has the bytes that the documents refer to."""

    def __init__(self, forms: Iterable[Form]) -> None:
        self._forms = {form.holds: form for form in forms}
        self._names_of_files: dict[bytes, str] = {}

    @property
    def files(self) -> dict[str, bytes]:
        return {name: content for content, name in self._names_of_files.items()}

    def document(self, root: object) -> bytes:
        numbers: dict[str, int] = {}
        packed_root = json.dumps(self._packed(root, numbers))
        objects = ",\n".join(numbers)
        return f'{{"root": {packed_root}, "objects": [\n{objects}\n]}}'.encode()

    def _packed(self, value: Any, numbers: dict[str, int]) -> Any:
        """`numbers` has the place of each object so far, by its text."""
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
            return value
        if isinstance(value, list):
            return [self._packed(item, numbers) for item in value]
        if isinstance(value, bytes):
            return {"file": self._names_of_files.setdefault(value, f"parts/{len(self._names_of_files)}")}
        form = self._forms[type(value)]
        parts = {name: self._packed(part, numbers) for name, part in form.take_apart(value).items()}
        return {"object": numbers.setdefault(json.dumps([form.name, parts]), len(numbers))}


def unpack(document: bytes, read_file: Callable[[str], bytes], forms: Iterable[Form]) -> Any:
    by_name = {form.name: form for form in forms}
    objects: list[Any] = []

    def unpacked(value: Any) -> Any:
        if isinstance(value, list):
            return [unpacked(item) for item in value]
        if isinstance(value, dict):
            return read_file(value["file"]) if "file" in value else objects[value["object"]]
        return value

    content = json.loads(document)
    for name, parts in content["objects"]:
        objects.append(by_name[name].put_together({field: unpacked(part) for field, part in parts.items()}))
    return unpacked(content["root"])
