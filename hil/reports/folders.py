"""The cases' evidence folders. Each lists what hil wrote into it, and hil touches nothing else."""

import re
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

SUITE = "suite"
"""The folder, under --out, for the scripts that a run has to write first."""
EVIDENCE = "evidence"
MANIFEST = ".hil-evidence.json"
README = "README.txt"
CAPTURE = "capture.pcapng"
TRANSCRIPT = "transcript.txt"
REPRODUCTION = "reproduce.txt"
VERSION = "version.txt"
LOG = "log.txt"
SCRIPT = "script.py"  # Not test_*.py, which pytest would collect.
SCENARIO = "scenario.yaml"
LONGEST_NAME = 130


class _Manifest(BaseModel):
    version: Literal[1] = 1
    folder: str
    """A copy under another name is the user's."""
    sha256: dict[str, str] = {}


def new_folder(out: Path, case: str) -> str:
    """Make a folder that nothing else has used, and return its path from `out`."""
    name = re.sub(r"[^A-Za-z0-9_]+", "-", case)[:LONGEST_NAME].strip("-") or "case"
    (out / EVIDENCE).mkdir(exist_ok=True)
    for number in count(1):
        folder = f"{EVIDENCE}/{name}" + f"-{number}" * (number > 1)
        with suppress(FileExistsError):
            (out / folder).mkdir()
            break
    return folder


def write_into(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Return the names of all that hil has written there. A file that was edited is kept."""
    manifest = _manifest(folder) or _Manifest(folder=folder.name)
    ours = {
        name: data
        for name, data in files.items()
        if not (folder / name).exists() or _is_ours(folder / name, manifest)
    }
    manifest.sha256 |= {name: sha256(data).hexdigest() for name, data in ours.items()}
    (folder / MANIFEST).write_text(manifest.model_dump_json())  # First, in case of a kill.
    for name, data in ours.items():
        (folder / name).write_bytes(data)
    return list(manifest.sha256)


def clear_evidence(out: Path) -> list[Path]:
    """Remove what earlier runs wrote, and return what has to stay."""
    for folder in list((out / EVIDENCE).glob("*")):
        if not folder.is_symlink() and (manifest := _manifest(folder)):
            for file in [file for file in folder.iterdir() if _is_ours(file, manifest)]:
                file.unlink()
            (folder / MANIFEST).unlink()
            if not any(folder.iterdir()):
                folder.rmdir()
    return sorted((out / EVIDENCE).glob("[!.]*"))


def _manifest(folder: Path) -> _Manifest | None:
    try:
        manifest = _Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError):
        return None
    return manifest if manifest.folder == folder.name else None


def _is_ours(file: Path, manifest: _Manifest) -> bool:
    digest = manifest.sha256.get(file.name)
    return bool(digest) and file.is_file() and sha256(file.read_bytes()).hexdigest() == digest
