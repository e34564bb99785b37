"""Run one submission's cells, answering the trusted side at each check and at the end."""

import ast
import contextlib
import faulthandler
import functools
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeVar

from autograder.sandbox import faults, protocol, scratch
from autograder.sandbox.board import Board
from autograder.sandbox.confined import plots, preload
from autograder.sandbox.confined.blame import Blame, describe, fault_at, innermost
from autograder.sandbox.confined.channel import Channel
from autograder.sandbox.confined.shell import Grader, Output, Shell
from autograder.sandbox.confined.walls import Walls
from autograder.sandbox.faults import Fault, Stop
from autograder.sandbox.limits import OUTPUT_CHARACTERS, THREADS, TIMEOUTS_PER_BATCH
from autograder.sandbox.protocol import EXITS, Ask, Position, Start, clip
from autograder.selfcheck.namespace import Namespace
from autograder.selfcheck.work import Failure, Reply

T = TypeVar("T")


class Overtime(BaseException):
    """No `Exception`, so that neither the student's handlers nor ours swallow it."""


def serve(shell: Shell, walls: Walls, descriptor: int, board: int) -> None:
    channel = Channel(descriptor)
    with channel.owning_failures():
        start: Start = channel.receive()
        walls.enclose(start.packages, start.limits.memory)
        _lay_out(start)
        session = Session(shell, start, channel, Board(board))
        channel.send(protocol.Ready())
        session.run()


def rehearse(shell: Shell, source: str) -> None:
    """Run a cell in the template, and forget its variables."""
    before = dict(shell.variables)
    with contextlib.redirect_stdout(Output()):
        for statement in shell.parse(0, source):
            # A newer library may dislike a line, which only costs time.
            with contextlib.suppress(Exception):
                shell.execute(0, statement, last=False)
    shell.variables.clear()
    shell.variables.update(before)


def _lay_out(start: Start) -> None:
    """Written from inside the walls, so no file name can lead anywhere else."""
    for name, data in start.files.items():
        path = Path(name)
        with contextlib.suppress(OSError, ValueError):
            if not path.is_absolute() and ".." not in path.parts:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.write(data)
    # The student's folder comes last, so that their files cannot stand in for a library.
    sys.path[:] = [start.packages, *sys.path, str(Path.cwd())]
    sys.dont_write_bytecode = True
    tempfile.tempdir = str(Path.cwd())


class Session:
    def __init__(self, shell: Shell, start: Start, channel: Channel, board: Board) -> None:
        self._shell, self._start, self._channel, self._board = shell, start, channel, board
        self._blame = Blame()
        self._position: Position = (0, 0)
        self._steps = 0
        self._running = 0
        """The step that a signal may interrupt, or 0 while our own code runs."""
        self._answering = False
        self._output = sys.stdout = sys.stderr = Output()
        self._after_cell = plots.set_up(start.plots, self._deliver)
        Grader.checking = self._checking
        signal.signal(signal.SIGUSR1, self._interrupt)
        # These leave the student's line on the board even when Python itself is stuck or dying.
        faulthandler.enable(board.descriptor, all_threads=False)
        faulthandler.register(signal.SIGUSR2, board.descriptor, all_threads=False)
        self._folder = Path.cwd()
        shell.variables["__file__"] = str(self._folder / "submission.py")
        preload.seed()

    def run(self) -> None:
        for cell, source in self._start.cells.items():
            self._run_cell(cell, source)
        self._position = protocol.END
        self._board.note(self._steps + 1, self._position)
        output = clip(self._output.text, OUTPUT_CHARACTERS)
        # A missing package must reach the staff, however many other statements failed.
        found = sorted(self._blame.faults, key=lambda fault: not fault.package)[: protocol.FAULTS]
        self._channel.send(protocol.Finished(found, output, self._output.cut))
        self._answer()

    def _run_cell(self, cell: int, source: str) -> None:
        statements: list[ast.stmt] = []
        # Parsing and drawing are steps too: either can hang or crash.
        if fault := self._attempt(
            (cell, 0), 1, lambda: statements.extend(self._shell.parse(cell, source))
        ):
            self._blame.unparsed(source, fault)
        for index, statement in enumerate(statements, 1):
            last = index == len(statements)
            if fault := self._attempt(
                (cell, index),
                statement.lineno,
                functools.partial(self._shell.execute, cell, statement, last=last),
            ):
                self._blame.failed(statement, fault)
            else:
                self._blame.succeeded(statement)
        if self._start.plots != "inert":
            self._attempt((cell, len(statements) + 1), 1, self._after_cell)

    def _attempt(self, position: Position, line: int, action: Callable[[], None]) -> Fault | None:
        cell = position[0]
        self._position = position
        if stop := self._start.skipped.get(position):
            return fault_at(cell, line, stop)
        if position > self._start.until and position[1]:
            return fault_at(cell, line, faults.NOT_REACHED)
        try:
            self._step(action)
        except MemoryError:
            # Whatever filled the memory may still be there, and would fail every later statement.
            os._exit(EXITS[faults.OUT_OF_MEMORY])
        except Overtime:
            return fault_at(cell, line, faults.OUT_OF_TIME)
        except BaseException as error:
            place = innermost(error)
            if place is None and isinstance(error, SyntaxError):
                place = cell, error.lineno or line
            return fault_at(*(place or (cell, line)), Stop("error", describe(error)))
        return None

    def _step(self, action: Callable[[], T]) -> T:
        self._steps += 1
        self._board.note(self._steps, self._position)
        try:
            self._running = self._steps
            return action()
        finally:
            self._running = 0
            if self._start.careful:
                self._own_up()

    def _own_up(self) -> None:
        if scratch.overfull(self._folder, self._start.files):
            os._exit(EXITS[faults.TOO_MANY_FILES])
        if threading.active_count() > THREADS:
            os._exit(EXITS[faults.TOO_MANY_THREADS])

    def _out_of_memory(self, message: str) -> NoReturn:
        """Of a function's error only the message is left, which quotes the line."""
        for cell, source in self._start.cells.items():
            for line, code in enumerate(source.split("\n"), 1):
                if message.endswith(f"`{code.strip()}`."):
                    self._board.note_line(cell, line)
        os._exit(EXITS[faults.OUT_OF_MEMORY])

    def _interrupt(self, *_: object) -> None:
        self._board.forget_line()
        if self._running and self._running == self._board.overdue():
            self._running = 0
            raise Overtime

    def _checking(self, name: str) -> None:
        if self._answering or threading.current_thread() is not threading.main_thread():
            return
        statement, self._running = self._running, 0
        with self._channel.owning_failures():
            step, _ = self._board.progress()
            self._channel.send(protocol.Checking(clip(name)))
            self._answer()
            self._board.note(step, self._position)
        self._running = statement

    def _deliver(self, png: bytes) -> None:
        statement, self._running = self._running, 0
        self._channel.send(protocol.Picture(self._position[0]), png)
        self._running = statement

    def _answer(self) -> None:
        self._answering = True
        # What a function prints may be a hidden input.
        with contextlib.redirect_stdout(Output()), contextlib.redirect_stderr(Output()):
            while (ask := self._channel.receive()) is not None:
                replies = self._replies(ask)
                errors = [
                    reply.message
                    for reply in replies
                    if isinstance(reply, Failure) and reply.status == "error"
                ]
                for message in errors:
                    if "MemoryError" in message:
                        self._out_of_memory(message)
                causes = [*map(self._blame.behind_call, errors), self._blame.spoiled.get(ask.name)]
                packed, raw = protocol.pack(replies)
                defined = ask.name in self._shell.variables
                fault = next(filter(None, causes), None)
                self._channel.send(protocol.Answer(packed, defined, fault), raw)
        self._answering = False

    def _replies(self, ask: Ask) -> list[Reply]:
        work, name = Namespace(self._shell.variables), ask.name
        match ask.operation:
            case "value":
                return self._guarded(name, 1, lambda: [work.value(name)])
            case "show":
                return self._guarded(name, 1, lambda: [work.show(name)])
            case "evaluate":
                return self._guarded(name, len(ask.inputs), lambda: work.evaluate(name, ask.inputs))
        replies: list[Reply] = []
        late: list[Reply] = []
        for arguments in ask.inputs:
            if len(late) >= TIMEOUTS_PER_BATCH:
                replies.append(late[-1])
                continue
            [reply] = self._guarded(name, 1, functools.partial(work.call, name, [arguments]))
            replies.append(reply)
            if isinstance(reply, Failure) and reply.status == "timeout":
                late.append(reply)
        return replies

    def _guarded(self, name: str, count: int, action: Callable[[], list[Reply]]) -> list[Reply]:
        try:
            return self._step(action)
        except Overtime as error:
            place = innermost(error)
            subject = (
                fault_at(*place, faults.OUT_OF_TIME) if place else f"`{name}` ran out of time."
            )
            return [Failure("timeout", str(subject))] * count
        except BaseException as error:
            return [Failure("error", f"`{name}` {describe(error)}.")] * count
