"""Grade many submissions at once, or draw the figures of one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from autograder.errors import LinmodError
from autograder.grading.marking import Job, grade, not_graded
from autograder.grading.pool import in_workers
from autograder.results import Result
from autograder.sandbox.faults import Fault
from autograder.sandbox.limits import Limits
from autograder.sandbox.run import Sandbox
from autograder.sandbox.template import SandboxFailed, shared_template

if TYPE_CHECKING:
    from autograder.course.homework import Homework

Key = TypeVar("Key")


def grade_all(
    homework: Homework,
    jobs: Iterable[Job[Key]],
    *,
    workers: int | None = None,
    timeout: float | None = None,
) -> Iterator[tuple[Key, Result]]:
    """Each job's result, in order of finishing. Jobs are read only as workers become free.

    `timeout` is the seconds for one statement or call. Raises LinmodError, before any student's
    code has run, if this system cannot confine it.
    """
    limits = _limits(timeout)
    if workers is not None and workers < 1:
        raise LinmodError(f"the number of jobs must be at least 1, not {workers}")
    waiting = iter(jobs)
    if (first := next(waiting, None)) is None:
        return
    with Sandbox.open(shared_template(), homework.files, limits) as sandbox:
        tasks = ((job.key, Job(None, job.cells, job.files)) for job in chain([first], waiting))
        lost = not_graded(homework, "the process that was marking it died")
        yield from in_workers(partial(grade, homework, sandbox), tasks, workers or cores(), lost)


class Figures(NamedTuple):
    pictures: dict[int, list[bytes]]
    """PNG files, by the index of the cell."""
    faults: Sequence[Fault]


def render_figures(homework: Homework, job: Job[Key]) -> Figures:
    """Run the submission again, confined."""
    with Sandbox.open(shared_template(), homework.files, Limits()) as sandbox:
        try:
            run = sandbox.run(job.cells, job.files, _Onlooker, draw=True)
        except SandboxFailed as error:
            raise LinmodError(f"The grader failed to draw the figures. {error}") from error
    # No figures would read as a student who drew none.
    if run.abandoned:
        raise LinmodError(f"The figures cannot be drawn: the notebook {run.abandoned.reason}.")
    return Figures(run.pictures, run.faults)


class _Onlooker:
    def check(self, name: str, work: object) -> None:
        pass

    def finish(self, work: object) -> None:
        pass


def _limits(timeout: float | None) -> Limits:
    if timeout is None:
        return Limits()
    if not timeout > 0:
        raise LinmodError(f"the time-out must be above 0 seconds, not {timeout}")
    return Limits(step=timeout, total=max(Limits().total, 3 * timeout))


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
