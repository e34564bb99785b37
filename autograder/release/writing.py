"""Puts a release on the disk."""

from collections.abc import Mapping
from pathlib import Path

from autograder.catalog import Paper
from autograder.errors import LinmodError
from autograder.release.folders import Files, autograder_folder, solution_folder, zipped


def write_release(paper: Paper, student: Files, out: Path) -> Path:
    folder = out / paper.assignment.name
    for kind, files in ("student", student), ("solution", solution_folder(paper, student)):
        # A test left by an earlier release would fail `grader.check_all()`.
        for stale in (folder / kind).glob("tests/*.py"):
            stale.unlink()
        write_files(files, folder / kind)
    archives = {"student.zip": student, "autograder.zip": autograder_folder(paper, student)}
    write_files({name: zipped(files) for name, files in archives.items()}, folder)
    return folder


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise LinmodError(f"{path} cannot be written: {error.strerror}") from error
