"""Several benches on this host, in one run."""

import os
import signal
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from junitparser import JUnitXml

from hil.cli.run import run
from hil.pool.bench_specs import assign_slots, load_pool
from hil.pool.remote import describe_lab, split_host
from testbed.errors import InputError
from testbed.lab import Lab, built_in_labs, load_lab
from tests.support import HIL, cases, hil, mock_lab, results, script


def bench(folder, name, lab=None, **keys):
    made = mock_lab(folder, lab={"name": name, **(lab or {})}, **keys)
    return str(made.rename(Path(folder) / f"{name}.yaml"))


def real_lab(file, host, interfaces):
    login = {"platform": "cisco_ios", "host": host, "username": "tester", "vlans": "2-99"}
    switch = login | {"ports": dict(zip(["Gi0/1", "Gi0/2"], interfaces.split(), strict=True))}
    Path(file).write_text(yaml.dump({"version": 1, "name": "rack", "switches": {"sw1": switch}}))


def test_cases_go_where_they_can_run_and_one_report_says_where(tmp_path):
    bench(tmp_path, "small", ports=2)
    bench(tmp_path, "leaky", ports=3, options={"faults": ["vlan_leak"]})
    source = """
        @pytest.mark.needs(ports=3)
        def test_leak(bench):
            a, b, c = bench.ports(3)
            bench.configure(Access(a, 10), Access(b, 10), Access(c, 11))
            bench.send(a, broadcast()).arrives({b: Untagged()})

        @pytest.mark.needs(ports=9)
        def test_fits_nowhere(bench): pass

        @pytest.mark.parametrize("n", range(4))
        def test_unstated_need(bench, n): bench.configure(Access(bench.ports(3)[0], 10))

        def test_unstated_and_unmet(bench): bench.ports(9)
    """
    labs = "--lab", "small.yaml", "--lab", "leaky.yaml"
    done = hil("run", script(tmp_path, source), *labs, "-n", 2, cwd=tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    found = cases(tmp_path)
    assert found.pop("test_unstated_and_unmet")["status"] == "skipped"
    assert {name: (case["status"], case["bench"]) for name, case in found.items()} == {
        "test_leak": ("failed", "leaky"),
        "test_fits_nowhere": ("skipped", "small"),
        **{f"test_unstated_need[{n}]": ("passed", "leaky") for n in range(4)},
    }
    assert (
        found["test_leak"]["again"]
        == "hil run test_it.py --lab leaky.yaml --case test_leak --out hil-out-again"
    )
    assert "FAILED test_leak on leaky: " in done.stdout
    assert [one["lab"] for one in results(tmp_path)["benches"]] == ["small", "leaky"]
    out = tmp_path / "hil-out"
    log = (out / "events.jsonl").read_text()
    assert '"small","event":"handed on","case":"test_it.py::test_unstated_need[0]"' in log
    assert '"handed on","case":"test_it.py::test_leak"' not in log
    (suite,) = JUnitXml.fromfile(str(out / "junit.xml"))
    assert (suite.tests, next(iter(suite)).system_out.partition("\n")[0]) == (7, "bench: leaky")
    assert "<dt>Bench</dt><dd>leaky</dd>" in (out / "report.html").read_text()
    note = (out / found["test_leak"]["folder"] / "README.txt").read_text()
    assert ("lab leaky," in note, "small" in note) == (True, False)


def test_a_broken_bench_leaves_its_cases_to_the_others(tmp_path):
    bench(tmp_path, "cut", options={"cut": ["Gi1/0/2"]})
    bench(tmp_path, "sound", ports=2)
    source = """
        @pytest.mark.needs(ports=3)
        @pytest.mark.parametrize("n", range(2))
        def test_only_there(bench, n): bench.configure(Access(*bench.ports(1), 10))

        @pytest.mark.parametrize("n", range(3))
        def test_anywhere(bench, n): bench.configure(Access(*bench.ports(1), 10))
    """
    labs = "--lab", "cut.yaml", "--lab", "sound.yaml"
    assert hil("run", script(tmp_path, source), *labs, cwd=tmp_path).returncode == 3
    found = cases(tmp_path).values()
    assert [(c["status"], c.get("bench"), c["message"].partition(":")[0]) for c in found] == [
        ("error", "cut", "dead cable on sw1 Gi1/0/2"),
        ("error", None, "not run"),
        *[("passed", "sound", "")] * 3,
    ]


def test_ctrl_c_waits_for_a_slow_worker_to_clean_up(tmp_path):
    source = """
        import pathlib, time

        @pytest.fixture(scope="session")
        def slow():
            yield
            time.sleep(12)  # xdist would kill it after 10.
            pathlib.Path("cleaned").touch()

        def test_waits(bench, slow):
            pathlib.Path("waiting").touch()
            time.sleep(60)
    """
    arguments = HIL, "run", script(tmp_path, source), "-n", "1"
    with subprocess.Popen(arguments, cwd=tmp_path, process_group=0) as process:
        while not (tmp_path / "waiting").exists():
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
    assert (process.returncode, (tmp_path / "cleaned").exists()) == (3, True)
    assert cases(tmp_path)["run"]["message"] == "interrupted"


def test_one_stock_suite_has_each_benchs_own_cases(tmp_path, monkeypatch):
    trait = "access_accepts_own_tag"
    labs = [bench(tmp_path, f"is_{value}", traits={trait: value}) for value in (True, False)]
    started = []
    monkeypatch.setattr("pytest.main", lambda _, plugins: started.extend(plugins))
    run([], labs, tmp_path / "out", [], depth="smoke")
    (pool,) = [plugin.pool for plugin in started if hasattr(plugin, "pool")]
    for member, other_value in zip(pool, (False, True), strict=True):
        assert member.foreign
        for name in member.foreign:
            assert f'"{trait}": {other_value}' in (tmp_path / f"out/suite/{name}.py").read_text()


@pytest.mark.parametrize(
    ("labs", "workers", "is_auto", "expected"),
    [
        ("mock", 0, False, ""),
        ("mock", 2, False, "mock mock"),
        ("mock mock", 0, False, "mock mock"),
        ("a.yaml ovs mock", 6, False, "rack ovs mock ovs mock ovs"),
        ("a.yaml b.yaml", 0, False, "a.yaml b.yaml"),
        ("a.yaml b.yaml", 8, True, "a.yaml b.yaml"),
        ("a.yaml b.yaml", 1, True, "a.yaml b.yaml"),
        ("a.yaml b.yaml", 1, False, "2 benches need a worker each; raise -n, or leave it out"),
        (
            "a.yaml b.yaml",
            3,
            False,
            "-n would share the switches of a.yaml, b.yaml between workers",
        ),
        ("a.yaml a.yaml", 2, False, "a.yaml and a.yaml would share the switch at a.invalid:22"),
        ("k.yaml l.yaml", 0, False, "k.yaml l.yaml"),
        ("k.yaml k.yaml", 0, False, "k.yaml and k.yaml would share the lab that runs in /k"),
        ("a.yaml c.yaml", 2, False, "a.yaml and c.yaml would share the tester interface t2"),
    ],
)
def test_only_virtual_labs_are_copied(tmp_path, monkeypatch, labs, workers, is_auto, expected):
    monkeypatch.chdir(tmp_path)
    for name, interfaces in ("a", "t1 t2"), ("b", "t3 t4"), ("c", "t2 t5"):
        real_lab(f"{name}.yaml", f"{name}.invalid", interfaces)
    for name in "kl":
        Path(f"{name}.yaml").write_text(built_in_labs()["ovs"].read_text() + f"kept: /{name}\n")
    try:
        pool = load_pool(labs.split(), None, [])
        outcome = " ".join(member.name for member in assign_slots(pool, workers, is_auto))
    except InputError as error:
        outcome = str(error)
    assert outcome == expected


def test_a_host_describes_its_lab_whole_and_keeps_the_passwords(tmp_path):
    def described(lab):
        replies = []
        describe_lab(SimpleNamespace(receive=lambda: lab, send=replies.append))
        return Lab.model_validate_json(replies[0][-1])

    for name in built_in_labs():
        assert described(name) == load_lab(name)
    jump = {"host": "jump.invalid", "username": "tester", "password": "hunter2"}
    switch = described(bench(tmp_path, "a", password="hunter2", secret="x", jump=jump)).under_test[
        1
    ]
    assert (switch.password, switch.secret, switch.jump) == (None, None, None)


def test_only_a_hosts_name_reaches_ssh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old:lab.yaml").touch()
    assert split_host("me@lab-2.invalid:labs/a:b.yaml") == ("me@lab-2.invalid", "labs/a:b.yaml")
    for local in "old:lab.yaml", "./x:lab.yaml", "-Fx:lab.yaml", "a b:lab.yaml", r"C:\lab.yaml":
        assert split_host(local) == (None, local)
