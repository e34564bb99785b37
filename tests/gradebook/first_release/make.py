"""Made courses.tar.xz and expected.json. It runs only in a checkout of linmod 0.1.0 (6046d6c).

`ann` is a course in progress. `bob` was copied from it, and then both marked on. The students are
invented and their answers model-written.
"""

import json
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from autograder import gradebook as gb
from tests.classroom import CHOICE, NAME, POLICY, QUESTIONS, WRITTEN, Classroom, notebook

OUT = Path(sys.argv[1])
PLOT = next(question.name for question in QUESTIONS if question.kind == "plot")


def mark(room, student, question, *places, comment=""):
    with room.open() as book:
        ids = [item.id for item in gb.rubric_items(book, NAME, question)]
        (seen,) = [w for w in gb.written_queue(book, NAME, question) if w.student == student]
        who, items = {student: seen.entry.revision}, [ids[place] for place in places]
        gb.save_mark(book, NAME, question, who, digest=seen.digest, items=items, comment=comment)


def work(student, upload, late="", **answers):
    answers.setdefault(WRITTEN.name, f"The first two, says {student}: one eigenvalue is tiny.")
    return {f"s{student}_{late}{student}_{upload}_hw.ipynb": notebook(student, **answers)}


with TemporaryDirectory() as folder:
    ann, bob = Classroom(Path(folder, "ann")), Classroom(Path(folder, "bob"))
    ann.settings(f"seed = 5\n{POLICY}")
    ann.linmod("release", "--out", Path(folder, "release"))
    from autograder.catalog import load_paper

    from autograder.course import load_course
    from tests import classroom

    classroom.PAPER = paper = load_paper(NAME, load_course(ann.course))
    files = work("1", 901) | work("2", 902, slip=True) | work("3", 903, "LATE_") | work("4", 904)
    files |= work("5", 905, w_ols="w_ols = [1, 2]") | work("7", 907) | {"s6_6_906_hw.pdf": b"%PDF"}
    ann.grade(ann.download(files))
    with ann.open() as book:
        gb.add_item(book, NAME, WRITTEN.name, "Too long", -0.25)
        first = gb.rubric_items(book, NAME, PLOT)[0]
        gb.edit_item(book, NAME, PLOT, replace(first, text="The curves are right", points=0.5))
    for student in "12345":
        mark(ann, student, WRITTEN.name, 0, -1, comment=f"Say why, {student}.")
        mark(ann, student, PLOT, 0, 1)
    ann.linmod("override", "2", 0.5, "--question", CHOICE.name, "--reason", "Said in words")
    ann.linmod("override", "6", 20, "--reason", "Marked on paper")
    ann.linmod("late", "3", "--days", 3)
    ann.linmod("extend", "3", "--days", 1)
    ann.linmod("comment", "1", "Well done.")
    ann.linmod("drop", "z")
    again = work("2", 912, slip=True, w_ols="w_ols = 0") | work("5", 915)
    ann.grade(ann.download(again | work("4", 914, **{WRITTEN.name: "New."}), "again.zip"))
    ann.linmod("choose", "5", 1)
    shutil.copytree(ann.folder, bob.folder)

    mark(ann, "1", WRITTEN.name, 0, 1, comment="Say why, 1.")
    mark(ann, "3", PLOT, 0)
    with ann.open() as book:
        gb.add_item(book, NAME, PLOT, "No title", -0.5)
    with bob.open() as book:
        gb.add_item(book, NAME, PLOT, "Tiny font", -0.25)
    mark(bob, "3", PLOT, 1)
    mark(bob, "7", PLOT, 0, -1)
    mark(bob, "7", WRITTEN.name, 0)
    bob.linmod("identify", "5", "55")

    ann.linmod("export", "--to", "csv", "--out", Path(folder, "grades.csv"))
    with ann.open() as book:
        expected = {
            "students": {
                s.student: {
                    "total": s.total,
                    "holds": [hold.kind for hold in s.holds],
                    "comment": s.entry.comment,
                    "marks": [
                        f"{m.name} {m.status} {m.score:g} {m.entry.comment}" for m in s.marks
                    ],
                }
                for s in gb.standings(book, NAME)
            },
            "history": [f"{c.student} {c.question} {c.change}" for c in book.history(NAME)],
            "numbers": {id: repr(paper.table.numbers(id)) for id in "1234567"},
            "export": Path(folder, "grades.csv").read_text("utf-8-sig").splitlines(),
        }
    (OUT / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
    Path(folder, "resubmission.zip").write_bytes(ann.download(work("1", 921)).read_bytes())
    with tarfile.open(OUT / "courses.tar.xz", "w:xz") as archive:
        archive.add(ann.course, "ann")
        archive.add(bob.course, "bob")
        archive.add(Path(folder, "resubmission.zip"), "resubmission.zip")
