"""The mock needs nothing that only Linux, or only Unix, has."""

import sys

from tests.support import command, results

# scapy and platformdirs ask which system this is, and on another they import other modules.
HIL_ELSEWHERE = """
import builtins, os, signal, sys

def guarded(name, importer=None, *rest, real=builtins.__import__, **more):
    is_unix = name in {"fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"}
    if is_unix and not importer["__name__"].startswith(("scapy", "platformdirs")):
        raise ModuleNotFoundError(name)
    return real(name, importer, *rest, **more)

builtins.__import__ = guarded
del os.fork, os.killpg, os.setsid, signal.SIGALRM, signal.SIGHUP, signal.SIGKILL, signal.alarm
from hil.cli import main
main()
"""


def hil_elsewhere(*words, cwd):
    return command(sys.executable, "-c", HIL_ELSEWHERE, *words, cwd=cwd)


def test_a_case_of_each_feature_passes(tmp_path):
    cases = "live_access_to_trunk or rule_deny_tcp or host_moves_once or guard_stp_bpdu_guard"
    done = hil_elsewhere("run", "-k", cases, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert results(tmp_path)["counts"]["passed"] == 4
    assert (tmp_path / "hil-out/report.html").is_file()


def test_every_command_loads(tmp_path):
    assert "mutate" in hil_elsewhere("--help", cwd=tmp_path).stdout
