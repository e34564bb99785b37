"""The contents of a release, by path. Nothing here touches the disk but to read."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.answers import public
from autograder.catalog import SAMPLE_ID, Paper, load_solution, notebook_json, solved_cells
from autograder.catalog.checks import in_checks
from autograder.catalog.places import ROOT, checks_path, files_under, names, stub_path
from autograder.cells import Cell
from autograder.release.otter_tests import hidden_tests, public_tests

Files = dict[str, bytes]

_HERE = Path(__file__).parent
_EXECUTABLE = ("run_autograder", "setup.sh")


def student_folder(paper: Paper) -> Files:
    name = paper.assignment.name
    readme = (_HERE / "student/README.md").read_text(encoding="utf-8")
    texts = {
        f"{name}.ipynb": notebook_json(paper.handout.cells),
        "README.md": readme.format(name=name, title=paper.handout.title),
        "requirements.txt": (_HERE / "student/requirements.txt").read_text(encoding="utf-8"),
        f"selfcheck/{public.EXAMPLES_FILE}": public.dumps(_published(paper)),
        **public_tests(paper.assignment),
    }
    return {**paper.files, **selfcheck_code(), **_encoded(texts)}


def selfcheck_code() -> Files:
    return {
        f"selfcheck/{path}": data for path, data in files_under(public.HERE, public.HERE).items()
    }


def _published(paper: Paper) -> dict[str, object]:
    assignment, my = paper.assignment, paper.table.numbers(SAMPLE_ID)
    steps = {}
    for name, step in assignment.steps.items():
        try:
            steps[name] = step.publish(my)
        except Exception as error:
            raise in_checks(assignment.name, error, f"working out `{name}`: ") from error
    manual = {question.name for question in assignment.questions if question.manual}
    return {
        "questions": {
            question.name: [steps[name] for name in question.variables]
            for question in assignment.questions
            if not question.manual
        },
        "placeholders": [
            cell.source
            for cell in paper.handout.cells
            if cell.role == "answer" and cell.question in manual
        ],
    }


def solution_folder(paper: Paper, student: Files) -> Files:
    return {
        **student,
        **_encoded({f"{paper.assignment.name}.ipynb": notebook_json(_worked(paper))}),
    }


def _worked(paper: Paper) -> Iterator[Cell]:
    solution = load_solution(paper.assignment.name)
    for cell in solved_cells(paper):
        worked = solution[cell.question] if cell.role == "answer" else None
        if worked and worked.explanation:
            yield Cell("markdown", f"**Solution.** {worked.explanation}")
        yield cell
        if worked and worked.rubric:
            items = "\n".join(f"- ({item.points:g}) {item.text}" for item in worked.rubric)
            yield Cell("markdown", f"**Rubric.**\n\n{items}")


def autograder_folder(paper: Paper, student: Files) -> Files:
    """For Gradescope, and for stock `otter run`, which can import only what is under `files/`."""
    name = paper.assignment.name
    others = {checks_path(other) for other in names() if other != name}
    shipped = {
        **{
            path: data
            for path, data in files_under(ROOT / "autograder", ROOT).items()
            if ROOT / path not in others
        },
        **files_under(ROOT / "linmod_ref", ROOT),
        **files_under(stub_path(name).parent, ROOT),
        **{
            path: data for path, data in student.items() if path.startswith(("selfcheck/", "data/"))
        },
    }
    return {
        **{script: (_HERE / "gradescope" / script).read_bytes() for script in _EXECUTABLE},
        "requirements.txt": (_HERE / "requirements.txt").read_bytes(),
        "otter_config.json": json.dumps({"lang": "python", "show_hidden": True}).encode(),
        **_encoded(hidden_tests(paper.assignment)),
        **{f"files/{path}": data for path, data in shipped.items()},
    }


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no timestamps, so that releasing twice gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in sorted(files.items()):
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path in _EXECUTABLE else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _encoded(texts: Mapping[str, str]) -> Files:
    return {path: text.encode() for path, text in texts.items()}
