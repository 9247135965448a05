"""Reading YAML files into typed data, with errors that name the file, the line and the cause."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from testbed.errors import InputError, unknown

MAX_BYTES = 10_000_000
MAX_VALUES = 500_000
MAX_DEPTH = 50
_QUICK_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
"""Only for built-in files: deep nesting crashes it, and its errors say less."""

Place = tuple[str | int, ...]


class Mistake(ValueError):
    """What a validator found wrong, and where below the validated value."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place


class Document(BaseModel):
    """Immutable data from a file, in which an unknown key is a mistake."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for key in data:
            if key not in cls.model_fields:
                raise Mistake(unknown("key", str(key), cls.model_fields), key)
        # A key with nothing after it counts as left out.
        return {key: value for key, value in data.items() if value is not None}


def _is_first_version(version: int) -> int:
    if version != 1:
        raise ValueError(f"this hil reads version 1 of the format, not {version}")
    return version


FormatVersion = Annotated[int, AfterValidator(_is_first_version)]

D = TypeVar("D", bound=Document)


def load(
    model: type[D],
    path: Path,
    *,
    expand: Callable[[str], str] = str,
    check: Callable[[D], object] = id,
    is_built_in: bool = False,
) -> D:
    """Read a YAML file as `model`. Each scalar passes through `expand`, and the result through
    `check`, which may raise a `Mistake`.

    Scalars stay text until the model asks for a type, so YAML cannot turn `010` into 8,
    `no` into False, or an all-digit password into a number.
    """
    reader = _Reader(path, expand)
    data = reader.read(_QUICK_LOADER if is_built_in else yaml.SafeLoader)
    try:
        document = model.model_validate(data, context={"folder": path.absolute().parent})
        check(document)
    except Mistake as mistake:
        raise reader.error(mistake.place, str(mistake)) from None
    except ValidationError as error:
        problems = dict.fromkeys(reader.explain(details) for details in error.errors())
        raise InputError("\n".join(problems)) from None
    return document


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
    return content


class _Reader:
    """Turns YAML into plain data, and remembers the line of each value."""

    def __init__(self, path: Path, expand: Callable[[str], str]) -> None:
        self._path = path
        self._expand = expand
        self._lines: dict[Place, int] = {(): 1}
        self._values = 0

    def read(self, loader: Any) -> Any:
        try:
            root = yaml.compose(read_bytes(self._path), loader)
        except yaml.MarkedYAMLError as error:
            # The library's own text quotes the line, which may hold a password.
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = "; indent with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
            raise InputError(f"{self._path}:{line}: not YAML: {error.problem}{hint}") from None
        except yaml.YAMLError:
            raise InputError(f"{self._path}: not UTF-8 or UTF-16 text") from None
        except RecursionError:
            raise self.error((), f"nested deeper than {MAX_DEPTH} levels") from None
        if root is None:
            raise InputError(f"{self._path}: the file is empty")
        return self._convert(root, ())

    def explain(self, details: ErrorDetails) -> str:
        cause = details.get("ctx", {}).get("error")
        sought = (*details["loc"], *(cause.place if isinstance(cause, Mistake) else ()))
        if details["type"] == "missing":
            message = f"the key {sought[-1]!r} is missing"
        elif details["type"] in ("model_type", "dict_type"):
            message = "expected `key: value` pairs"
        elif details["type"] in ("tuple_type", "list_type"):
            message = "expected a list, such as [a, b]"
        else:
            message = str(cause or details["msg"].replace("Input should be", "expected"))
        return str(self.error(sought, message))

    def error(self, sought: Place, message: str) -> InputError:
        # A pydantic location can have steps that the file does not.
        place: Place = ()
        for step in sought:
            if (*place, step) in self._lines:
                place = (*place, step)
        subject = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in place).lstrip(".")
        where = f"{self._path}:{self._lines[place]}"
        return InputError(": ".join(filter(None, [where, subject, message])))

    def _convert(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        self._values += 1
        if self._values > MAX_VALUES:
            raise self.error((), f"more than {MAX_VALUES:,} values, aliases expanded")
        if len(place) > MAX_DEPTH:
            raise self.error((), f"nested deeper than {MAX_DEPTH} levels")
        if isinstance(node, yaml.MappingNode):
            return self._convert_mapping(node, place)
        if isinstance(node, yaml.SequenceNode):
            return [self._convert(item, (*place, i)) for i, item in enumerate(node.value)]
        try:
            return None if node.tag.endswith(":null") else self._expand(node.value)
        except ValueError as error:
            raise self.error(place, str(error)) from None

    def _convert_mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self.error(place, "a key must be plain text")
            self._lines[*place, key.value] = key.start_mark.line + 1
            if key.value in mapping:
                raise self.error((*place, key.value), "this key is given twice")
            mapping[key.value] = self._convert(value, (*place, key.value))
        if isinstance(mapping.get("<<"), dict):
            merged: dict[str, Any] = mapping.pop("<<")
            return merged | mapping
        return mapping
