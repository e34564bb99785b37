"""What staff keep: the worked solution, and the zip for Gradescope."""

import json
from collections.abc import Iterator
from pathlib import Path

from autograder.course.homework import Homework
from autograder.course.solved import solved_cells
from autograder.course.sources import ROOT, checks_path, files_under, names, stub_path
from autograder.notebook.cells import Cell
from autograder.notebook.writing import notebook_json
from autograder.release.files import EXECUTABLE, Files, encoded
from autograder.release.otter_tests import hidden_tests

_HERE = Path(__file__).parent


def solution_folder(homework: Homework, student: Files) -> Files:
    return {
        **student,
        **encoded({f"{homework.name}.ipynb": notebook_json(_worked(homework))}),
    }


def _worked(homework: Homework) -> Iterator[Cell]:
    solution = homework.solution
    for cell in solved_cells(homework):
        worked = solution[cell.question] if cell.role == "answer" else None
        if worked and worked.explanation:
            yield Cell("markdown", f"**Solution.** {worked.explanation}")
        yield cell
        if worked and worked.rubric:
            items = "\n".join(f"- ({item.points:g}) {item.text}" for item in worked.rubric)
            yield Cell("markdown", f"**Rubric.**\n\n{items}")


def autograder_folder(homework: Homework, student: Files) -> Files:
    """For Gradescope, and for stock `otter run`, which can import only what is under `files/`."""
    name = homework.name
    others = {checks_path(other) for other in names() if other != name}
    shipped = {
        **{
            path: data
            for path, data in files_under(ROOT / "autograder", ROOT).items()
            if ROOT / path not in others
        },
        **files_under(ROOT / "linmod_ref", ROOT),
        **files_under(checks_path(name).parent, ROOT),
        **files_under(stub_path(name).parent, ROOT),
        **{
            path: data for path, data in student.items() if path.startswith(("selfcheck/", "data/"))
        },
    }
    return {
        **{script: (_HERE / "gradescope" / script).read_bytes() for script in EXECUTABLE},
        "requirements.txt": (_HERE / "requirements.txt").read_bytes(),
        "otter_config.json": json.dumps({"lang": "python", "show_hidden": True}).encode(),
        **encoded(hidden_tests(homework.assignment)),
        **{f"files/{path}": data for path, data in shipped.items()},
    }
