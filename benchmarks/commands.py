"""The instructor's commands, and the demo."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.course.sources import SHIPPED, source_names
from benchmarks.timing import SCRIPTS, Row, seconds, timed


def measure(quick: bool = False) -> Iterator[Row]:
    names = source_names(SHIPPED)
    everything = f"{len(names)} assignments"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        yield "`linmod --help`", "", seconds(folder, "--help")
        yield "`linmod list`", everything, seconds(folder, "list")
        yield "`linmod demo`", "30 students", seconds(folder, "demo")
        for command in ("release", "audit"):
            chosen = names[:2] if quick else names[::3]
            each = [timed(folder, [SCRIPTS / "linmod", command, name])[0] for name in chosen]
            yield f"`linmod {command}`", "1 assignment", f"{min(each):.1f} to {max(each):.1f} s"
            if not quick:
                yield f"`linmod {command} --all`", everything, seconds(folder, command, "--all")
        page = ("preview", names[0], "--out", "page.html")
        yield "`linmod preview`", "1 assignment", seconds(folder, *page)
        yield "`linmod preview --solutions`", "1 assignment", seconds(folder, *page, "--solutions")
        yield "`linmod new`", "", seconds(folder, "new", "trial")
        yield "`linmod copy`", "1 assignment", seconds(folder, "copy", names[0])
