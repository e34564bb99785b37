"""What students are handed."""

from pathlib import Path

from autograder.course.homework import Homework
from autograder.course.sources import files_under
from autograder.course.standard_cells import for_practice
from autograder.files import Files, encoded
from autograder.notebook.writing import notebook_json
from autograder.release.environment import student_requirements
from autograder.release.otter_tests import public_tests
from autograder.release.published import published
from autograder.selfcheck import public

PRACTICE_ZIP = "practice.zip"

_README = Path(__file__).with_name("student") / "README.md"
_HAND_IN = """\
## Hand in

Save, run the notebook's last cell, and mend what it lists. Then upload the `.ipynb` file that it
names (on Colab: File > Download). If your course asks for Otter's zip instead, run
`grader.export()`."""
_PRACTICE = """\
## This is for practice

This folder holds the answers, in `selfcheck/`, so that every check can judge at once. Nothing is
handed in."""


def student_folder(homework: Homework, *, practice: bool = False) -> Files:
    """For `practice`, it holds the answers."""
    name, cells = homework.name, homework.handout.cells
    readme = _README.read_text(encoding="utf-8")
    known = published(homework, answers=practice)
    texts = {
        f"{name}.ipynb": notebook_json(for_practice(cells) if practice else cells),
        "README.md": readme.format(
            name=name,
            title=homework.handout.title,
            archive=PRACTICE_ZIP if practice else "student.zip",
            ending=_PRACTICE if practice else _HAND_IN,
        ),
        "requirements.txt": student_requirements(homework),
        f"selfcheck/{public.EXAMPLES_FILE}": public.dumps(known),
        **public_tests(homework.assignment, practice=practice),
    }
    return {**homework.files, **selfcheck_code(), **encoded(texts)}


def selfcheck_code() -> Files:
    return {
        f"selfcheck/{path}": data for path, data in files_under(public.HERE, public.HERE).items()
    }
