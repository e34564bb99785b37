"""A notebook as the rest of the package sees it: a sequence of cells."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

LastRun: TypeAlias = Literal["unknown", "clean", "failed", "unfinished"]


@dataclass(frozen=True)
class Cell:
    kind: Literal["code", "markdown", "raw"]
    source: str
    first_line: int = field(default=0, compare=False, kw_only=True)
    """Where it starts in a script. In a notebook, 0."""
    last_run: LastRun = field(default="unknown", compare=False, kw_only=True)
    """How it ran for the student, by the saved file. That can be forged, so it earns no mark."""
    shown: str = field(default="", compare=False, kw_only=True)
    """The text saved under a code cell."""
