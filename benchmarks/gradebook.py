"""The TA's commands, timed as subprocesses on a graded and marked class."""

import csv
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from autograder.catalog import load_paper, notebook_json
from autograder.course import SETTINGS, load_course
from autograder.demo.canvas import write_download, write_gradebook
from autograder.demo.students import Student, simulate
from autograder.gradebook import open_gradebook, rubric_items, save_mark, written_queue
from autograder.gradebook.update import grade_downloads

NAME = "cholesky_ridge"
DOWNLOAD = "submissions.zip"
TEMPLATE = "template.csv"


def build_course(directory: Path, count: int, *, moodle: bool = False) -> None:
    """A course in which `count` simulated students' `NAME` is graded and every answer is marked.

    The folder also holds the LMS's `DOWNLOAD`, and its gradebook or worksheet as `TEMPLATE`.
    """
    directory.mkdir(parents=True, exist_ok=True)
    (directory / SETTINGS).write_text(
        f'timezone = "UTC"\nlate.percent_per_day = 10\ndue.{NAME} = 2026-10-05\n'
    )
    paper = load_paper(NAME, load_course(directory))
    students = list(simulate(paper, count, seed=0))
    if moodle:
        _write_moodle(students, directory)
    else:
        write_download(paper, students, directory / DOWNLOAD)
        write_gradebook(paper, students, directory / TEMPLATE)
    grade_downloads(directory, NAME, [directory / DOWNLOAD], roster=directory / TEMPLATE)
    rng = random.Random(0)
    with open_gradebook(directory) as book, book.transaction():
        for question in (each.name for each in book.questions(NAME) if each.manual):
            ids = [item.id for item in rubric_items(book, NAME, question)]
            for answer in written_queue(book, NAME, question):
                if answer.waiting:
                    items = [id for id in ids if rng.random() < 0.8]
                    comment = "" if items == ids else "Say why, as well as what."
                    save_mark(
                        *(book, NAME, question, {answer.student: 0}),
                        digest=answer.digest,
                        items=items,
                        comment=comment,
                    )


def _write_moodle(students: list[Student], directory: Path) -> None:
    with (
        zipfile.ZipFile(directory / DOWNLOAD, "w", zipfile.ZIP_DEFLATED) as archive,
        (directory / TEMPLATE).open("w", newline="", encoding="utf-8-sig") as file,
    ):
        sheet = csv.writer(file)
        header = "Identifier,Full name,ID number,Grade,Maximum Grade,Last modified (submission)"
        sheet.writerow(header.split(","))
        for minute, student in enumerate(students):
            folder = f"{student.name}_{student.id}_assignsubmission_file"
            archive.writestr(f"{folder}/{NAME}.ipynb", notebook_json(student.cells))
            day = ("Monday, 5", "Tuesday, 6")[minute // 1440 % 2]
            when = f"{day} October 2026, {minute // 60 % 24}:{minute % 60:02}"
            sheet.writerow([f"Participant {student.id}", student.name, student.id, "", 20, when])


def seconds(directory: Path, *arguments: str) -> str:
    start = time.perf_counter()
    command = [sys.executable, "-m", "autograder", *arguments, "--course", str(directory)]
    subprocess.run(command, check=True, capture_output=True)
    return f"{time.perf_counter() - start:.2f} s"


def measure(quick: bool = False) -> Iterator[tuple[str, str, str]]:
    for count in (30,) if quick else (30, 2000):
        size = f"{count:,} students"
        for lms in ("canvas", "moodle"):
            with tempfile.TemporaryDirectory() as folder:
                course = Path(folder)
                build_course(course, count, moodle=lms == "moodle")
                download, template = str(course / DOWNLOAD), str(course / TEMPLATE)
                what = f"`linmod grade`, {lms.title()} download unchanged"
                yield what, size, seconds(course, "grade", NAME, download)
                export = ("export", NAME, "--out", str(course / "out.csv"), "--to")
                if lms == "canvas":
                    yield "`linmod export --to csv`", size, seconds(course, *export, "csv")
                    yield "`linmod excuse`", size, seconds(course, "excuse", NAME, "40001")
                taken = seconds(course, *export, lms, "--template", template)
                yield f"`linmod export --to {lms}`", size, taken
