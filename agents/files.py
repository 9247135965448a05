"""The JSON files in which agents keep their work."""

import hashlib
import json
import threading
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from testbed.documents import Version, refuse_other_version
from testbed.errors import InputError
from testbed.formats.files import read_text, writing_to

M = TypeVar("M", bound=BaseModel)


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def save(data: BaseModel, path: Path) -> None:
    """A kill leaves the old file or the new one, never half of either."""
    draft = path.with_suffix(f".{threading.get_native_id()}.tmp")
    with writing_to(path.parent):
        draft.write_text(data.model_dump_json(indent=1) + "\n", encoding="utf-8")
        draft.replace(path)


def load(shape: type[M], path: Path) -> M:
    text = read_text(path, verbatim=True)
    try:
        return shape.model_validate_json(text)
    except (KeyError, TypeError) as error:  # From the migration of a damaged file.
        raise InputError(f"{path}: it is damaged: {error}") from None
    except ValidationError as error:
        rules = shape.model_fields["version"].metadata if "version" in shape.model_fields else []
        refuse_other_version(
            path, text, next((r.newest for r in rules if isinstance(r, Version)), 1)
        )
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        cause = problem["msg"].removeprefix("Value error, ")
        raise InputError(": ".join(filter(None, [str(path), place, cause]))) from None
