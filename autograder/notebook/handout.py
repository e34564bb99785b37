"""The notebook that students were given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from autograder.notebook.cells import Cell


@dataclass(frozen=True)
class HandoutCell(Cell):
    role: Literal["text", "prompt", "answer", "check", "given"]
    question: str = ""
    place: str = field(default="", compare=False)
    """The file and line of its source, for messages to the author."""


@dataclass(frozen=True)
class Handout:
    title: str
    cells: tuple[HandoutCell, ...]
    titles: Mapping[str, str]
    prompts: Mapping[str, str]
