"""Why a statement, or a call of a student's function, did not finish."""

from typing import Annotated, Literal, TypeAlias

import msgspec

Phrase: TypeAlias = Annotated[str, msgspec.Meta(max_length=500)]
Count: TypeAlias = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Package: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"\A\w{0,60}\Z")]


class Stop(msgspec.Struct, frozen=True):
    status: Literal["error", "timeout"]
    reason: Phrase
    """Reads on from the code's name, as in "ran out of time"."""


class Fault(msgspec.Struct, frozen=True):
    stop: Stop
    cell: Count
    """The index among all of the notebook's cells."""
    line: Count
    code: Phrase
    during: Count
    """The cell that was running, which may have called a function in another."""
    script_line: Count = 0
    """The line's number in the file, if that is a script."""
    package: Package = ""
    """The module whose absence was the cause."""

    def __str__(self) -> str:
        place = f"Cell {self.cell + 1}, line {self.line}"
        if self.script_line:
            place = f"Line {self.script_line}"
        return f"{place} (`{self.code}`) {self.stop.reason}."


def quoted(source: str, line: int) -> str:
    """A line of a cell, fit to stand between backticks in a report."""
    text = "".join(source.split("\n")[line - 1 : line]).strip().replace("`", "'")
    return text[:80].encode(errors="replace").decode()


OUT_OF_TIME = Stop("timeout", "ran out of time")
NOT_REACHED = Stop("timeout", "was not run, because the notebook had used up its time")
OUT_OF_MEMORY = Stop("error", "used too much memory")
TOO_MANY_FILES = Stop("error", "wrote too much to disk")
TOO_MANY_THREADS = Stop("error", "started too many threads")
CRASHED = Stop("error", "crashed Python")
GARBLED = Stop("error", "interfered with the grader")
