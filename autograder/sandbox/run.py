"""Run a submission to its end, starting again without whatever kills the process."""

import compileall
import contextlib
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Generic, Protocol, TypeVar

from autograder.answers.work import Arguments, Failure, Point, Reply
from autograder.cells import Cell
from autograder.sandbox import faults, protocol, scratch
from autograder.sandbox.faults import Fault, Stop
from autograder.sandbox.limits import CHECKS_PER_STATEMENT, CRASHES, Limits
from autograder.sandbox.process import Died, NeedsPlots, Process
from autograder.sandbox.protocol import END, Ask, Garbled, Operation, Plots, Position
from autograder.sandbox.template import Template

PICTURE_BYTES = protocol.RAW_BYTES


class Observer(Protocol):
    def check(self, name: str, work: "ConfinedWork") -> None:
        """Called when the student's code calls `grader.check(name)`."""

    def finish(self, work: "ConfinedWork") -> None:
        """Called after the last statement."""


Watching = TypeVar("Watching", bound=Observer)


@dataclass(frozen=True)
class Reading:
    """What was known about a variable when it was last asked for."""

    blank: bool
    defined: bool
    fault: Fault | None
    """The failure that the variable depends on."""


@dataclass(frozen=True)
class Run(Generic[Watching]):
    observer: Watching
    faults: Sequence[Fault]
    output: str
    output_cut: bool
    pictures: dict[int, list[bytes]]


@dataclass
class _Lessons:
    """What one attempt hands on to the next."""

    plots: Plots
    skipped: dict[Position, Stop] = field(default_factory=dict)
    refused: dict[tuple[Position, str], Stop] = field(default_factory=dict)
    """Names that killed the process when they were asked for at this point."""
    slow: set[str] = field(default_factory=set)
    until: Position = END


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
        lessons = _Lessons("drawn" if draw else "inert")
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
                position = work.blame(stop)
            crashes, spent = crashes + 1, spent + work.spent
            if lessons.until != END:
                work.give_up(stop)
                observer.finish(work)
                return Run(observer, (), "", False, {})
            if crashes >= CRASHES or spent > 2 * self.limits.total:
                lessons.until = min(position, (END[0] - 1, 0))


def _top(path: str) -> str:
    return "".join(PurePosixPath(path).parts[:1])


class ConfinedWork:
    """The `Work` of one confined process."""

    def __init__(self, template: Template, start: protocol.Start, lessons: _Lessons) -> None:
        self.readings: dict[str, Reading] = {}
        self._limits, self._lessons = start.limits, lessons
        self._position: Position = (0, 0)
        self._asking = ""
        self._dead: Stop | None = None
        self._process = Process(template, start, self._allowance, self._interrupted)

    def value(self, name: str) -> Reply:
        return self._ask("value", name, [None])[0]

    def call(self, name: str, calls: Sequence[Arguments]) -> list[Reply]:
        return self._ask("call", name, calls)

    def evaluate(self, name: str, points: Sequence[Point]) -> list[Reply]:
        return self._ask("evaluate", name, [dict(point) for point in points])

    def show(self, name: str) -> str:
        [text] = self._ask("show", name, [None])
        return text if isinstance(text, str) else ""

    @property
    def spent(self) -> float:
        return self._process.spent

    def follow(self, observer: Watching) -> Run[Watching]:
        self._process.begin()
        checks: Counter[tuple[Position, str]] = Counter()
        pictures: dict[int, list[bytes]] = {}
        room = PICTURE_BYTES
        while True:
            report, raw = self._process.receive()
            began = time.thread_time()
            if isinstance(report, protocol.Checking):
                _, self._position = self._process.board.progress()
                checks[self._position, report.name] += 1
                if checks[self._position, report.name] <= CHECKS_PER_STATEMENT:
                    observer.check(report.name, self)
                self._process.send(None)
            elif isinstance(report, protocol.Picture) and self._lessons.plots == "drawn":
                room -= len(raw)
                if room >= 0 and raw.startswith(b"\x89PNG\r\n\x1a\n"):
                    pictures.setdefault(report.cell, []).append(raw)
            elif isinstance(report, protocol.Finished):
                self._position = END
                observer.finish(self)
                return Run(observer, report.faults, report.output, report.output_cut, pictures)
            else:
                raise Garbled
            # Otherwise a notebook could keep us marking at no cost to itself.
            self._process.spent += time.thread_time() - began

    def blame(self, stop: Stop) -> Position:
        """Note what the process was doing as it died, so that the next attempt leaves it out."""
        if self._asking:
            self._lessons.refused[self._position, self._asking] = stop
            return self._position
        _, position = self._process.board.progress()
        self._lessons.skipped[position] = stop
        return position

    def give_up(self, stop: Stop) -> None:
        self._dead = stop

    def close(self) -> None:
        self._process.close()

    def _ask(self, operation: Operation, name: str, inputs: Sequence[object]) -> list[Reply]:
        if self._dead:
            return [Failure(self._dead.status, f"The notebook {self._dead.reason}.")] * len(inputs)
        if stop := self._lessons.refused.get((self._position, name)):
            self.readings[name] = Reading(blank=False, defined=True, fault=None)
            return [Failure(stop.status, f"`{name}` {stop.reason}.")] * len(inputs)
        self._asking = name
        self._process.send(Ask(operation, name, inputs))
        answer, raw = self._process.receive()
        if not isinstance(answer, protocol.Answer) or len(answer.replies) != len(inputs):
            raise Garbled
        replies = protocol.unpack(answer.replies, raw)
        self._asking = ""
        if operation != "show":
            blank = all(isinstance(reply, Failure) and reply.status == "blank" for reply in replies)
            self.readings[name] = Reading(blank, answer.defined, answer.fault)
        return replies

    def _allowance(self) -> float:
        hurried = self._asking in self._lessons.slow or self.spent > self._limits.total
        return self._limits.brief if hurried else self._limits.step

    def _interrupted(self) -> None:
        if self._asking:
            self._lessons.slow.add(self._asking)
        else:
            self.blame(faults.OUT_OF_TIME)
