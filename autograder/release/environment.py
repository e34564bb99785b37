"""What students' code may import: `student/requirements.txt`, and what the course adds to it."""

from pathlib import Path

from autograder.course.homework import Homework

_HERE = Path(__file__).parent


def student_requirements(homework: Homework) -> str:
    return _with_packages(_HERE / "student/requirements.txt", homework)


def gradescope_requirements(homework: Homework) -> str:
    """The same environment and the grader's own few needs, as `.ci/pin` pinned them."""
    return _with_packages(_HERE / "gradescope/requirements.txt", homework)


def _with_packages(path: Path, homework: Homework) -> str:
    return path.read_text(encoding="utf-8") + "".join(f"{each}\n" for each in homework.packages)
