"""Installs outside the checkout. They fetch Pythons, so only `make test-installs` runs them."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from uv import find_uv_bin

from tests.support import ROOT, command, missing, results

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
OLDEST, *_, NEWEST = (
    claim.split()[-1] for claim in PROJECT["project"]["classifiers"] if "Python ::" in claim
)
NOBODY = 65534
CASES = "live_access_to_trunk or rule_deny_tcp or host_moves_once"


def succeeds(*words, **how):
    done = command(*words, **how)
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(folder):
    succeeds(find_uv_bin(), "build", "--out-dir", folder, ROOT)  # By way of the source archive.
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the working tree, so that what is not yet committed is tested too."""
    succeeds("git", "init", folder)
    succeeds("git", f"--work-tree={ROOT}", "add", "--all", cwd=folder)
    succeeds("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "all", cwd=folder)
    return f"git+{folder.as_uri()}"


def files_of(home):
    found = (path for name in PACKAGES for path in (home / name).rglob("*") if path.is_file())
    return {path.relative_to(home) for path in found if path.suffix != ".pyc"}


@pytest.fixture
def place():
    """Unlike pytest's own folders, another account can enter it."""
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.mark.parametrize(("source", "version"), [(wheel, OLDEST), (git_url, NEWEST)])
def test_an_ordinary_user_runs_it_in_an_empty_folder(place, source, version):
    if not shutil.which("micromamba"):
        missing(f"Python {version}", "install micromamba, which fetches it from conda-forge")
    python, home = place / "python", place / "home"
    conda = "--override-channels", "--channel=conda-forge", f"--root-prefix={place / 'mamba'}"
    succeeds("micromamba", "create", "--yes", *conda, f"--prefix={python}", f"python={version}")
    pinned = "--constraint", ROOT / "requirements.lock"
    succeeds(find_uv_bin(), "pip", "install", "-p", python, *pinned, source(place / "source"))
    assert files_of(python / f"lib/python{version}/site-packages") == files_of(ROOT)

    home.mkdir()
    account = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    if account:
        os.chown(home, NOBODY, NOBODY)

    def hil(*words):
        done = subprocess.run(
            [python / "bin/hil", *words],
            cwd=home,
            env={"HOME": str(home), "PATH": os.defpath},
            capture_output=True,
            text=True,
            timeout=300,
            **account,
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stdout

    hil("run", "--lab=mock", "-k", CASES)
    assert results(home)["counts"]["passed"] == 3
    assert (home / "hil-out/report.html").is_file()
    hil("init")
    assert (home / "test_example.py").is_file()
