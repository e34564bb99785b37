"""Audits several assignments side by side."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from autograder.audit.findings import Findings
from autograder.course.settings import Course
from autograder.errors import LinmodError


def audit_each(names: Sequence[str], course: Course) -> Iterator[Findings]:
    if len(names) == 1:
        yield _audit(course, names[0])
        return
    workers = min(len(names), os.cpu_count() or 1)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(partial(_audit, course), names)


def _audit(course: Course, name: str) -> Findings:
    from autograder.audit.auditing import audit
    from autograder.course.composing import compose

    try:
        return audit(compose(course, name, extras=True))
    except LinmodError as error:
        return Findings(name, general=[str(error)])
