"""Grades notebooks by `otter.api`, for its speed and as a second opinion on the scores."""

import ast
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from autograder.grading.batch import cores
from autograder.notebook.cells import Cell
from autograder.notebook.reading import read_cells
from autograder.notebook.writing import notebook_json
from benchmarks.timing import timed

_OTTER = """
import json, multiprocessing, os, pathlib, sys, time
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in our own workers: it makes Otter faster.
from concurrent.futures import ProcessPoolExecutor
from otter.api import grade_submission

def score(path):
    return pathlib.Path(path).stem, grade_submission(path, "autograder.zip", quiet=True).total

began = time.perf_counter()
with ProcessPoolExecutor(int(sys.argv[1]), multiprocessing.get_context("fork")) as pool:
    scores = dict(pool.map(score, sys.argv[2:]))
pathlib.Path("otter.json").write_text(json.dumps([time.perf_counter() - began, scores]))
"""


def by_otter(folder: Path, notebooks: Sequence[Path]) -> tuple[float, float, dict[str, float]]:
    """Seconds to start, seconds to grade by the folder's `autograder.zip`, and the scores."""
    whole, _ = timed(folder, [sys.executable, "-c", _OTTER, str(cores()), *notebooks])
    grading, scores = json.loads((folder / "otter.json").read_text())
    return whole - grading, grading, scores


def one_statement_per_cell(notebook: Path) -> Path:
    """Rewrites it, so that an error costs as little under Otter as under `linmod grade`."""
    cells = read_cells(notebook.name, notebook.read_bytes())
    code = [cell.source for cell in cells if cell.kind == "code"]
    statements = [ast.unparse(each) for source in code for each in ast.parse(source).body]
    notebook.write_text(notebook_json([Cell("code", each) for each in statements]), "utf-8")
    return notebook
