"""Grades notebooks by `otter.api`, for its speed and as a second opinion on the scores."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from autograder.grading.batch import cores
from benchmarks.timing import timed

_OTTER = """
import json, multiprocessing, os, pathlib, sys, time
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in our own workers: it makes Otter faster.
os.environ.pop("PYTHONPATH", None)  # Its kernels must import the zip's copy of the checks.
from concurrent.futures import ProcessPoolExecutor
from otter.api import grade_submission

def score(path):
    began = time.perf_counter()
    total = grade_submission(path, "autograder.zip", quiet=True).total
    return pathlib.Path(path).stem, total, time.perf_counter() - began

began = time.perf_counter()
with ProcessPoolExecutor(int(sys.argv[1]), multiprocessing.get_context("fork")) as pool:
    graded = list(pool.map(score, sys.argv[2:]))
pathlib.Path("otter.json").write_text(json.dumps([time.perf_counter() - began, graded]))
"""


def by_otter(folder: Path, notebooks: Sequence[Path]) -> tuple[float, float, dict[str, float]]:
    """Seconds to start, seconds that a warm worker takes over one notebook, and the scores."""
    whole, _ = timed(folder, [sys.executable, "-c", _OTTER, str(cores()), *notebooks])
    grading, graded = json.loads((folder / "otter.json").read_text())
    # Each worker's first notebook pays for late imports, which a large class would not notice.
    warm = mean(seconds for _, _, seconds in graded[cores() :])
    return whole - grading, warm, {student: score for student, score, _ in graded}
