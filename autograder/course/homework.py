"""An assignment as one course sets it: all that releasing and grading need."""

import hashlib
import json
import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from autograder.course.checks import in_checks, load_assignment
from autograder.course.handout import load_handout
from autograder.course.settings import Course
from autograder.course.solution import Worked, load_solution
from autograder.course.sources import ROOT, checks_path, files_under, names, stub_path
from autograder.errors import LinmodError
from autograder.notebook.handout import Handout
from autograder.questions import Assignment
from autograder.questions.personal import Table, draw_table
from autograder.selfcheck.personal import TABLE_FILE

_DECIDES_A_MARK = (
    "linmod_ref",
    "autograder/selfcheck",
    "autograder/questions",
    "autograder/sandbox",
    "autograder/grading",
)


@dataclass(frozen=True, eq=False)
class Homework:
    assignment: Assignment
    table: Table

    def __reduce__(self) -> tuple[object, ...]:
        return _homework, (self.assignment.name, self.table)

    @property
    def name(self) -> str:
        return self.assignment.name

    @property
    def solution(self) -> Mapping[str, Worked]:
        return load_solution(self.name)

    def in_checks(self, error: Exception, doing: str = "") -> LinmodError:
        """An exception from the author's code, pinned to their line."""
        return in_checks(self.name, error, doing)

    @cached_property
    def handout(self) -> Handout:
        return load_handout(self.assignment.name, self.table.code)

    @cached_property
    def files(self) -> Mapping[str, bytes]:
        """What the notebook's code may read or import."""
        folder = stub_path(self.assignment.name).parent
        files = files_under(folder / "data", folder)
        for module in ("__init__.py", "personal.py", "work.py"):
            files[f"selfcheck/{module}"] = (ROOT / "autograder/selfcheck" / module).read_bytes()
        return {**files, f"selfcheck/{TABLE_FILE}": self.table.text.encode()}

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that could change a mark."""
        sources = [checks_path(self.assignment.name), stub_path(self.assignment.name)]
        sources += sorted(sources[0].parent.glob("_*.py"))
        sources += [
            path for each in _DECIDES_A_MARK for path in sorted((ROOT / each).rglob("*.py"))
        ]
        contents = [*(path.read_bytes() for path in sources), *self.files.values()]
        return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def _homework(name: str, table: Table) -> Homework:
    return Homework(load_assignment(name), table)


def load_homework(name: str, course: Course) -> Homework:
    assignment = load_assignment(name)
    kept = kept_table(name, course)
    try:
        if not (assignment.personal and kept.exists()):
            return Homework(assignment, draw_table(assignment, course.seed))
        wanted = assignment.personal(random.Random(0)).keys()
    except LinmodError:
        raise
    except Exception as error:
        raise in_checks(name, error, "drawing the personal numbers: ") from error
    table = _read_table(kept)
    if not table.rows or any(not wanted <= row.keys() for row in table.rows):
        advice = "If no student has that release, delete the file."
        raise LinmodError(f"{kept} holds other numbers than the checks now draw. {advice}")
    return Homework(assignment, table)


def keep_table(homework: Homework, course: Course) -> None:
    """Once released, a table outlives any change to the checks that drew and vetted it."""
    path = kept_table(homework.name, course)
    if homework.table.rows and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(homework.table.text, encoding="ascii")


def bundled_homework(files: Path) -> Homework:
    """The one assignment of the autograder zip that this package is running from."""
    (name,) = names()
    return _homework(name, _read_table(files / "selfcheck" / TABLE_FILE))


def kept_table(name: str, course: Course) -> Path:
    return course.directory / "personal" / f"{name}-seed-{course.seed}.json"


def _read_table(path: Path) -> Table:
    try:
        return Table(msgspec.convert(json.loads(path.read_bytes()), list[dict[str, object]]))
    except (ValueError, msgspec.ValidationError) as error:
        advice = f"Restore it from selfcheck/{TABLE_FILE} in the released folder."
        raise LinmodError(f"{path} is damaged ({error}). {advice}") from error
