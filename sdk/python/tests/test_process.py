"""The life of a script's process."""

import os
import signal
import stat
import subprocess
import sys
import time
import venv
from collections.abc import Callable
from pathlib import Path

import pytest
from conftest import Desk

SERVE = "serve(Observer(lambda x: x.reshape(len(x), -1), size=2))"


def test_a_script_may_print_and_read_its_arguments(desk: Desk) -> None:
    desk.write("lab/beside.py", "print('from beside', flush=True)")
    desk.write("numpy.py", "raise SystemExit('imported from the current folder')")
    desk.write(
        "lab/model.py",
        f"""
        import argparse, os, beside
        os.system("echo from a child")
        argparse.ArgumentParser().parse_args()
        from percept_observer import Observer, serve
        if __name__ == "__main__":
            {SERVE}
        """,
    )
    said = desk.fail("layers --observer lab/model.py", 0)
    assert "from beside" in said
    assert "from a child" in said


def test_an_executable_script_has_the_python_of_its_first_line(desk: Desk) -> None:
    desk.write("own", f"#!{sys.executable}\nfrom percept_observer import *\nprint('noise', flush=True)\n{SERVE}")
    (desk.folder / "own").chmod(0o700)
    desk.environment["PERCEPT_PYTHON"] = "absent"
    assert desk.ask("layers --observer ./own")[0]["shape"] == [12]


def test_a_script_run_by_hand_lists_its_layers(desk: Desk) -> None:
    desk.script(SERVE)
    assert subprocess.check_output([sys.executable, desk.folder / "model.py"], text=True) == "logits [12]\n"


def test_the_wrong_python_is_named(desk: Desk) -> None:
    desk.script("import absent_library")
    assert f"The script ran in {sys.executable}" in desk.fail("layers --observer model.py", 2)
    venv.create(desk.folder / "bare", symlinks=True)
    desk.environment = {"PATH": str(desk.folder / "bare/bin")}
    assert "bare/bin/python3 cannot import percept_observer" in desk.fail("layers --observer model.py", 2)
    desk.environment = {"PATH": ""}
    assert "PERCEPT_PYTHON" in desk.fail("layers --observer model.py", 2)


def test_a_script_outlasts_the_signals_of_a_job(desk: Desk) -> None:
    desk.script(f"""
        import signal
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.raise_signal(number)
        {SERVE}
    """)
    assert desk.ask("layers --observer model.py")[0]["shape"] == [12]


def wait_until(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process: str) -> bool:
    try:
        return Path("/proc", process, "stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("stall", ["stall()", "serve(Observer(stall, size=2))"])
def test_nothing_outlives_the_host(desk: Desk, ending: signal.Signals, stall: str) -> None:
    desk.script(f"""
        sockets = os.environ["PLUGIN_UNIX_SOCKET_DIR"]
        mode = os.stat(sockets).st_mode
        def stall(*_):
            Path("writing").write_text(f"{{os.getpid()}} {{mode}} {{sockets}}")
            os.rename("writing", "started")
            time.sleep(600)
        {stall}
    """)
    host = desk.start("layers --observer model.py")
    wait_until(lambda: (desk.folder / "started").exists() or host.poll() is not None)
    process, mode, sockets = (desk.folder / "started").read_text().split(maxsplit=2)
    # Ctrl-C reaches every process of the terminal's group.
    (os.killpg if ending == signal.SIGINT else os.kill)(host.pid, ending)
    _, said = host.communicate()
    wait_until(lambda: has_ended(process) and not os.path.exists(sockets))
    assert stat.S_IMODE(int(mode)) == 0o700
    assert "Traceback" not in said
