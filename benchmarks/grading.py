"""`linmod grade` against stock Otter, on the same simulated submissions and the same cores."""

import contextlib
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.course.homework import load_homework
from autograder.course.settings import load_course
from autograder.course.sources import names
from autograder.demo.students import simulate
from autograder.grading.batch import cores
from autograder.notebook.writing import notebook_json
from autograder.release.files import zipped
from autograder.release.staff_folders import autograder_folder
from autograder.release.student_folder import student_folder
from benchmarks.gradebook import NAME
from benchmarks.stock_otter import by_otter, one_statement_per_cell
from benchmarks.timing import ENVIRONMENT, SCRIPTS, Row, timed

CLASS = 200
OTTER_PER_WORKER = 6


@dataclass(frozen=True)
class Class:
    name: str
    folder: Path
    notebooks: list[Path]

    def grade_command(self, notebooks: Sequence[Path]) -> list[str | Path]:
        """Each command gets a new gradebook, so that nothing is skipped as already graded."""
        course = tempfile.mkdtemp(dir=self.folder)
        return [SCRIPTS / "linmod", "grade", self.name, *notebooks, "--json", "--course", course]


def measure(quick: bool = False) -> Iterator[Row]:
    for name in [NAME] if quick else names():
        yield throughput(name, 20 if quick else CLASS, 1 if quick else OTTER_PER_WORKER)
    size = 4 if quick else CLASS
    with _simulated(NAME, 10 * size) as work:
        yield _cold_start(work, 1 if quick else 3)
        for count in (size, 10 * size):
            yield _time_and_memory(work, count)


def throughput(name: str, count: int, per_worker: int) -> Row:
    with _simulated(name, count) as work:
        # Fills the disk cache for both.
        timed(work.folder, work.grade_command(work.notebooks[:1]))
        ours, printed = timed(work.folder, work.grade_command(work.notebooks))
        sample = work.notebooks[: per_worker * cores()]
        start_up, grading, scores = by_otter(work.folder, sample)
        graded = {student["student"]: student for student in json.loads(printed)}
        statuses = {each["status"] for student in graded.values() for each in student["questions"]}
        if len(graded) != count or statuses & {"grader_error", "timeout"}:
            raise RuntimeError(f"{name}: {len(graded)} of {count} graded, with {sorted(statuses)}")
        # After an error Otter drops the rest of the cell, and we drop only the statement.
        faulty = [path for path in sample if graded[path.stem]["notices"]]
        apart = [path for path in faulty if scores[path.stem] != graded[path.stem]["score"]]
        if apart:
            scores |= by_otter(work.folder, [*map(one_statement_per_cell, apart)])[2]
    if unequal := [key for key, score in scores.items() if score != graded[key]["score"]]:
        raise RuntimeError(f"{name}: Otter and linmod disagree on {unequal}")
    # Otter's own start-up is counted once, as ours is, and not once for each sample's worth.
    theirs = start_up + grading * count / len(sample)
    return (
        f"`linmod grade {name}`",
        f"{count} students",
        f"{ours:.1f} s, **{theirs / ours:.0f} times** Otter's throughput ({theirs:.0f} s;"
        f" {len(apart)} of {len(sample)} split)",
    )


def _cold_start(work: Class, repeats: int) -> Row:
    one = work.notebooks[:1]
    ours = min(timed(work.folder, work.grade_command(one))[0] for _ in range(repeats))
    otter_run: list[str | Path] = [SCRIPTS / "otter", "run", "-a", "autograder.zip", *one]
    theirs = min(timed(work.folder, otter_run)[0] for _ in range(repeats))
    return "`linmod grade`, from cold", "1 student", f"{ours:.1f} s; `otter run` {theirs:.1f} s"


def _time_and_memory(work: Class, count: int) -> Row:
    """Memory is summed over all our processes, with shared pages counted once."""
    peak, began = 0, time.perf_counter()
    command, quiet = work.grade_command(work.notebooks[:count]), subprocess.DEVNULL
    with psutil.Popen(command, env=ENVIRONMENT, stdout=quiet, stderr=quiet) as run:
        while True:
            with contextlib.suppress(psutil.Error):
                family = [each.memory_full_info() for each in (run, *run.children(recursive=True))]
                peak = max(peak, sum(getattr(each, "pss", each.rss) for each in family))
            with contextlib.suppress(psutil.TimeoutExpired):
                if run.wait(0.5):
                    raise RuntimeError("linmod grade failed")
                break
    figure = f"{time.perf_counter() - began:.1f} s; peak {peak / 2**20:.0f} MB"
    return "`linmod grade`, watching memory", f"{count:,} students", figure


@contextlib.contextmanager
def _simulated(name: str, count: int) -> Iterator[Class]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        homework = load_homework(name, load_course(folder))
        bundle = autograder_folder(homework, student_folder(homework))
        (folder / "autograder.zip").write_bytes(zipped(bundle))
        notebooks = []
        for student in simulate(homework, count, seed=1):
            notebooks.append(folder / f"{student.id}.ipynb")
            notebooks[-1].write_text(notebook_json(student.cells))
        yield Class(name, folder, notebooks)
