"""docs/bench-api.md has the true signature of everything that a test can call."""

import inspect
import pickle
import re

import hil as api
from tests.support import ROOT, hil

CASE = """
import pickle
from pathlib import Path

from hil import Access, Untagged, broadcast


def test_describe(bench):
    a, b = bench.ports(2)
    (red,) = bench.vlans(1)
    bench.configure(Access(a, red), Access(b, red))
    probe = bench.send(a, broadcast())
    probe.arrives({b: Untagged()})
    stream = bench.stream(a, broadcast(), to=b)
    stream.loses_nothing()
    capture = bench.capture(a)
    capture.packets()
    owners = {f"bench.{name}": one for name, one in vars(bench).items() if name[0] != "_"}
    owners["bench.mac_table"] = owners.pop("bench.fdb")
    owners |= {"bench": bench, "probe": probe, "stream": stream, "acl": bench.acl(a)}
    owners["capture"] = capture
    Path("classes").write_bytes(pickle.dumps({path: type(one) for path, one in owners.items()}))
"""


def signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    plain = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
    return f"{name}{inspect.Signature(plain)}"


def test_the_page_has_every_signature_and_no_other(tmp_path):
    (tmp_path / "test_describe.py").write_text(CASE)
    done = hil("run", "test_describe.py", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    true = [
        signature(f"{path}.{name}".removesuffix(".__call__"), method)
        for path, owner in pickle.loads((tmp_path / "classes").read_bytes()).items()
        for name, method in inspect.getmembers(owner, inspect.isfunction)
        if name == "__call__" or not name.startswith("_")
    ]
    true += [signature(name, getattr(api, name)) for name in api.__all__]
    old_names = (ROOT / "docs/reference.md").read_text().partition("## Older names")[2]
    old_names = re.findall(r"(?m)^\| `([\w.]+)` \|", old_names)

    page = (ROOT / "docs/bench-api.md").read_text().partition("## Markers")[0]
    first_cells = "".join(re.findall(r"(?m)^\| (`.+?`) \|", page))
    assert {*re.findall("`(.+?)`", first_cells)} == {
        one for one in true if one.partition("(")[0] not in old_names
    }
