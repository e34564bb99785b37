"""Puts a release on the disk."""

from pathlib import Path

from autograder.course.homework import Homework
from autograder.release.files import Files, write_files, zipped
from autograder.release.staff_folders import autograder_folder, solution_folder


def write_release(homework: Homework, student: Files, out: Path) -> Path:
    folder = out / homework.name
    for kind, files in ("student", student), ("solution", solution_folder(homework, student)):
        # A test left by an earlier release would fail `grader.check_all()`.
        for stale in (folder / kind).glob("tests/*.py"):
            stale.unlink()
        write_files(files, folder / kind)
    archives = {"student.zip": student, "autograder.zip": autograder_folder(homework, student)}
    write_files({name: zipped(files) for name, files in archives.items()}, folder)
    return folder
