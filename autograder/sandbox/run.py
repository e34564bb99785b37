"""Run a submission to its end, starting again without whatever kills the process."""

import compileall
import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder.notebook.cells import Cell
from autograder.sandbox import faults, protocol, scratch
from autograder.sandbox.limits import CRASHES, Limits
from autograder.sandbox.process import Died, NeedsPlots
from autograder.sandbox.protocol import END, Garbled
from autograder.sandbox.template import Template
from autograder.sandbox.work import ConfinedWork, Lessons, Run, Watching


@dataclass(frozen=True)
class Sandbox:
    """The files and limits of one assignment. It may be used from forked processes."""

    template: Template
    limits: Limits
    _packages: Path
    _names: frozenset[str]
    _files: Mapping[str, bytes]

    @classmethod
    @contextlib.contextmanager
    def open(
        cls, template: Template, files: Mapping[str, bytes], limits: Limits
    ) -> Iterator["Sandbox"]:
        """Packages among the `files` are compiled once and shared; the rest are copied per run."""
        names = frozenset(_top(path) for path in files if path == f"{_top(path)}/__init__.py")
        folder = Path(tempfile.mkdtemp(prefix="packages-", dir=template.folder))
        try:
            for path, data in files.items():
                if _top(path) in names:
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(data)
            compileall.compile_dir(folder, quiet=2)
            for entry in (folder, *folder.rglob("*")):
                entry.chmod(0o755)
            loose = {path: data for path, data in files.items() if _top(path) not in names}
            template.wait()
            yield cls(template, limits, folder, names, loose)
        finally:
            scratch.remove(folder)

    def run(
        self,
        cells: Sequence[Cell],
        files: Mapping[str, bytes],
        new_observer: Callable[[], Watching],
        *,
        draw: bool = False,
    ) -> Run[Watching]:
        """Each attempt gets a new observer; the one that saw the last attempt is returned."""
        code = {index: cell.source for index, cell in enumerate(cells) if cell.kind == "code"}
        # Ours come first, and a file is never written over.
        laid = dict(self._files)
        for path, data in files.items():
            if _top(path) not in self._names:
                laid.setdefault(path, data)
        lessons = Lessons("drawn" if draw else "inert")
        crashes, spent = 0, 0.0
        while True:
            start = protocol.Start(
                code,
                laid,
                os.fspath(self._packages),
                self.limits,
                lessons.plots,
                lessons.skipped,
                lessons.until,
                lessons.careful,
            )
            observer = new_observer()
            with contextlib.closing(ConfinedWork(self.template, start, lessons)) as work:
                try:
                    return work.follow(observer)
                except NeedsPlots:
                    lessons.plots = "real"
                    continue
                except Died as death:
                    stop = death.stop
                except Garbled:
                    stop = faults.GARBLED
                # The machine may have killed it, or an earlier statement passed the limit.
                if stop != faults.OUT_OF_TIME and not lessons.careful:
                    lessons.careful = True
                    continue
                position = work.blame(stop)
            crashes, spent = crashes + 1, spent + work.spent
            if lessons.until != END:
                work.give_up(stop)
                observer.finish(work)
                return Run(observer, (), "", False, {}, stop)
            if crashes >= CRASHES or spent > 2 * self.limits.total:
                lessons.until = min(position, (END[0] - 1, 0))


def _top(path: str) -> str:
    return "".join(PurePosixPath(path).parts[:1])
