"""Writes a simulated class as Canvas would hand it to a TA."""

import csv
import zipfile
from collections.abc import Iterable
from pathlib import Path

from autograder.course.homework import Homework
from autograder.demo.students import Student
from autograder.notebook.writing import notebook_json

_FIRST_ATTACHMENT = 9_900_000
_ASSIGNMENT_ID = 5501


def write_download(homework: Homework, students: Iterable[Student], path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in students:
            prefix = f"{student.family}{student.given}".lower()
            attachment = _FIRST_ATTACHMENT + int(student.id)
            name = f"{prefix}_{student.id}_{attachment}_{homework.name}.ipynb"
            archive.writestr(name, notebook_json(student.cells))


def write_gradebook(homework: Homework, students: Iterable[Student], path: Path) -> None:
    column = f"{homework.name} ({_ASSIGNMENT_ID})"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["Student", "ID", "SIS User ID", "Section", column])
        writer.writerow(["    Points Possible", "", "", "", f"{homework.assignment.points:.2f}"])
        writer.writerows(
            [f"{each.family}, {each.given}", each.id, each.id, "Linear Models", ""]
            for each in students
        )
