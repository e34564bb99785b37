"""The releases that a course folder holds."""

from dataclasses import dataclass

from autograder.course.homework import Homework, load_homework
from autograder.course.settings import Course


@dataclass(frozen=True)
class Release:
    """Every version of one homework that was handed out."""

    latest: Homework

    def version(self, id: str) -> Homework:
        """The homework as it is marked for students who were given that version."""
        return self.latest


def load_release(course: Course, name: str) -> Release:
    return Release(load_homework(name, course))
