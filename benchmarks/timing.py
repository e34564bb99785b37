"""Runs a command as its user would, by the clock on the wall."""

import os
import subprocess
import sysconfig
import time
from collections.abc import Sequence
from pathlib import Path

Row = tuple[str, str, str]
"""What was measured, on what size of input, and the figure."""

SCRIPTS = Path(sysconfig.get_path("scripts"))
# Otter's kernel is whichever `python` comes first on the path.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"},
    "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
}


def timed(folder: Path, command: Sequence[str | Path]) -> tuple[float, bytes]:
    """The seconds that it took, and what it printed."""
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command[:2]} failed:\n{done.stderr.decode()}")
    return time.perf_counter() - began, done.stdout


def seconds(course: Path, *arguments: str) -> str:
    """Of one `linmod` command, run in that course folder."""
    return f"{timed(course, [SCRIPTS / 'linmod', *arguments])[0]:.2f} s"
