"""A notebook as the rest of the package sees it: a sequence of cells."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Cell:
    kind: Literal["code", "markdown", "raw"]
    source: str
