"""Which of a student's files to grade."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from autograder.errors import LinmodError
from autograder.notebook.cells import Cell
from autograder.notebook.reading import holds_work, read_cells
from autograder.selfcheck.handin import NAME as LAST_CHECK
from autograder.submissions.archives import unpack

if TYPE_CHECKING:
    from autograder.course.homework import Homework

_CHECK = re.compile(r"""\.check\(\s*["'](\w+)["']""")
# A name that is assigned or defined, with the indented lines that follow it.
_DEFINITION = re.compile(r"^(?:def +)?(\w+) *[=(:].*(?:\n+[ \t].*)*", re.MULTILINE)


class OtherAssignment(LinmodError):
    """The files hold a notebook, but not for this assignment."""


@dataclass(frozen=True)
class Choice:
    path: str
    cells: list[Cell]
    files: dict[str, bytes]
    """What lay beside the notebook, by path from its folder."""
    notice: str
    """Says which file was graded. Empty if there was only one."""
    doubtful: bool
    """Another file holds different work on this assignment, or could not be opened."""


def choose_notebook(homework: Homework, files: Mapping[str, bytes]) -> Choice:
    """Pick the notebook or script that answers most, looking inside zips.

    Raises LinmodError with the cause if there is none for this assignment.
    """
    found, problems = unpack(files)
    ours: dict[str, list[Cell]] = {}
    others = []
    for path in sorted(found):
        if not holds_work(path, found[path]) or is_public_test(path):
            continue
        try:
            cells = read_cells(path, found[path])
        except LinmodError as error:
            if found[path] or not path.endswith(".py"):
                problems.append(str(error))
            continue
        if is_for(homework, cells):
            ours[path] = cells
        else:
            others.append(path)
    if not ours:
        if problems:
            raise LinmodError("; ".join(problems[:3]))
        if others:
            raise OtherAssignment(
                f"{_some(others)} does not answer {homework.name}: "
                "it may be another assignment's work"
            )
        if found:
            raise LinmodError(
                f"there is no .ipynb or .py file with work in it, only {_some(found)}"
            )
        raise LinmodError("there are no files in it")

    effort = (
        {path: _effort(homework, cells) for path, cells in ours.items()} if len(ours) > 1 else {}
    )
    best = max(ours, key=lambda p: (effort and effort[p][0], p.endswith("nb"), effort.get(p)))
    rivals = [path for path in ours if path != best]
    remarks = [f"passed over {_some(rivals)}"] * bool(rivals) + problems[:3]
    folder = best[: best.rfind("/") + 1]
    return Choice(
        path=best,
        cells=ours[best],
        files={
            path.removeprefix(folder): data
            for path, data in found.items()
            if path.startswith(folder) and path != best
        },
        notice=f"Graded {best}; {'; '.join(remarks)}." if remarks else "",
        doubtful=bool(problems) or any(effort[p][1] and ours[p] != ours[best] for p in rivals),
    )


def is_public_test(path: str) -> bool:
    return path.endswith(".py") and path.split("/")[-2:-1] in (["tests"], ["selfcheck"])


def is_for(homework: Homework, cells: Iterable[Cell]) -> bool:
    """Whether these cells are work on this assignment, however little of it."""
    code = _code(cells)
    checked = set(_CHECK.findall(code)) - {LAST_CHECK}
    questions = {question.name for question in homework.assignment.questions}
    if len(checked - questions) > max(1, len(checked & questions)):
        return False
    return not _variables(homework).isdisjoint(re.findall(r"\w+", code))


def _variables(homework: Homework) -> set[str]:
    return {name for q in homework.assignment.questions for name in q.variables}


def _code(cells: Iterable[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.kind == "code")


def _effort(homework: Homework, cells: list[Cell]) -> tuple[int, int]:
    """How many answers differ from the stub's, and how many lines do."""

    def lines(cells: Iterable[Cell]) -> set[str]:
        return {line.strip() for cell in cells for line in cell.source.split("\n")} - {""}

    stub = homework.handout.cells
    blanks = {match[0] for match in _DEFINITION.finditer(_code(stub))}
    answered = {match[1] for match in _DEFINITION.finditer(_code(cells)) if match[0] not in blanks}
    return len(answered & _variables(homework)), len(lines(cells) - lines(stub))


def _some(paths: Iterable[str]) -> str:
    names = list(paths)
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
