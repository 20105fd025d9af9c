# Percept runs an observer's script through this, so that nothing is printed before the handshake.
import sys

# `python -c` would import from the current folder.
sys.path[:] = filter(None, sys.path)
try:
    from percept_observer._process import run_script
except ImportError as error:
    sys.stderr.write(
        f"{sys.executable} cannot import percept_observer: {error}.\n"
        "Activate the environment that has it, or set PERCEPT_PYTHON to its python. To install it in this one:\n"
        "  percept plugins new observer mine\n"
        f"  {sys.executable} -m pip install ./mine/percept-sdk\n"
    )
    sys.exit(2)
run_script()
