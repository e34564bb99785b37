"""The instructor's commands, and the demo."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.course.sources import ROOT, names
from benchmarks.timing import SCRIPTS, Row, seconds, timed


def measure(quick: bool = False) -> Iterator[Row]:
    everything = f"{len(names())} assignments"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        yield "`linmod --help`", "", seconds(folder, "--help")
        yield "`linmod list`", everything, seconds(folder, "list")
        yield "`linmod demo`", "30 students", seconds(folder, "demo")
        for command in ("release", "audit"):
            chosen = names()[:2] if quick else names()
            each = [timed(folder, [SCRIPTS / "linmod", command, name])[0] for name in chosen]
            yield f"`linmod {command}`", "1 assignment", f"{min(each):.1f} to {max(each):.1f} s"
            if not quick:
                yield f"`linmod {command} --all`", everything, seconds(folder, command, "--all")
        # `new` writes into the checkout that it runs from, so it runs from a copy.
        shutil.copytree(ROOT / "autograder", folder / "autograder")
        shutil.copy(ROOT / "pyproject.toml", folder)
        taken, _ = timed(folder, [sys.executable, "-m", "autograder", "new", "trial"])
        yield "`linmod new`", "", f"{taken:.2f} s"
