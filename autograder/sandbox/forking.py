"""What a process must start with, if it is to fork once NumPy is loaded."""

import os
import sys

_OBJECTIVE_C = "OBJC_DISABLE_INITIALIZE_FORK_SAFETY"
# The matrices are tiny and the work is spread over processes, so a library's threads only spin.
# Those of Apple's Accelerate do not survive a fork at all.
FORK_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    _OBJECTIVE_C: "YES",
}


def prepare_to_fork() -> None:
    """Call it first. macOS reads a setting only as a process starts, so there it starts again."""
    restart = sys.platform == "darwin" and _OBJECTIVE_C not in os.environ
    os.environ.update(FORK_SETTINGS)
    if restart:
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
