"""The life of a process that Percept has started. It begins on import, before a script can print or take long."""

import faulthandler
import os
import runpy
import shutil
import signal
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

_FLAG = "--serve-plugin="
BAD_INPUT = 2


@dataclass(frozen=True)
class Host:
    # KIND/NAME, of the plugin that it asks for.
    request: str
    # The descriptor that was standard output.
    handshake: int
    sockets: str

    def leave(self, status: int) -> NoReturn:
        # The folder is still there if the host died before it connected.
        shutil.rmtree(self.sockets, ignore_errors=True)
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        os._exit(status)


def _meet() -> Host | None:
    if not sys.argv[-1].startswith(_FLAG) or os.environ.pop("PERCEPT_PLUGIN_COOKIE", "") != "percept":
        return None
    host = Host(sys.argv.pop().removeprefix(_FLAG), os.dup(1), os.environ.get("PLUGIN_UNIX_SOCKET_DIR", ""))
    # Descriptors are moved, so that C libraries and child processes follow.
    lifeline = os.dup(0)
    os.dup2(2, 1)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    faulthandler.enable(all_threads=False)
    # Terminals and schedulers signal every process. The host saves its work, and then ends this one.
    # Unlike SIG_IGN, a handler does not pass on to the programs that the script starts.
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda *_: None)
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))

    def watch() -> None:
        while os.read(lifeline, 4096):
            pass
        host.leave(0)

    threading.Thread(target=watch, daemon=True).start()
    return host


HOST = _meet()


def run_script() -> NoReturn:
    """Runs the script that is the first argument, as `python SCRIPT` would."""
    del sys.argv[0]
    script = sys.argv[0]
    sys.path.insert(0, os.path.dirname(os.path.realpath(script)))
    try:
        runpy.run_path(script, run_name="__main__")
    except Exception as error:  # noqa: BLE001
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != script:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        if isinstance(error, ImportError):
            print(
                f"The script ran in {sys.executable}. For another Python, activate its environment or set PERCEPT_PYTHON.",
                file=sys.stderr,
            )
    else:
        print(f"{script} ended without calling percept_observer.serve.", file=sys.stderr)
    sys.exit(BAD_INPUT)
