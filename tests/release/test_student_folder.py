import json
import re
import shutil
import subprocess
import zipfile

import pytest

from autograder.course.solution import load_solution
from autograder.course.sources import names
from tests.shipped import shipped

NAME = "cholesky_ridge"


def run_checks(folder, environment, given=""):
    """What each `grader.check` prints, with the notebook run by IPython in an ASCII locale."""
    script = """
import glob, json, sys, IPython
shell, said = IPython.InteractiveShell.instance(), {}
shell.run_cell(sys.argv[1])
for cell in json.load(open(glob.glob("*.ipynb")[0], "rb"))["cells"]:
    source = "".join(cell["source"])
    if cell["cell_type"] == "code":
        ran = shell.run_cell(source)
        ran.raise_error()
        if source.startswith("grader.check"):
            said[ran.result.name] = " ".join(ran.result.summary().split())
json.dump(said, open("said.json", "w"))
"""
    plain = {"MPLBACKEND": "agg", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = environment | plain | {"PYTHONIOENCODING": "utf-8"}
    subprocess.run(["python", "-c", script, given], cwd=folder, env=environment, check=True)
    return json.loads((folder / "said.json").read_text())


def test_public_checks_pass_on_the_solution_and_say_what_they_checked(
    released, student_environment, tmp_path
):
    said = run_checks(
        shutil.copytree(released(NAME) / "solution", tmp_path / "work"), student_environment
    )
    assert [text for text in said.values() if "All test cases passed" not in text] == []
    assert "value has NOT been checked" in said["w_ridge"]
    assert "right on the published examples" in said["ridge_cholesky"]


def test_public_checks_and_the_last_check_help_with_the_stub(
    released, student_environment, tmp_path
):
    with zipfile.ZipFile(released(NAME) / "student.zip") as archive:
        archive.extractall(tmp_path)
    notebook = tmp_path / f"{NAME}.ipynb"
    # This works in the session that defined `later`, but not from the top.
    notebook.write_text(notebook.read_text().replace('"z = ..."', '"z = later"'))
    said = run_checks(tmp_path, student_environment, given="later = [1.0, 2.0]")
    last = said.pop("before_you_submit")
    assert "passed" in said.pop("z")
    assert "Set `student_id`" in said.pop("my_w")
    assert [text for text in said.values() if "is not answered yet" not in text] == []
    assert "fails when run from the top: NameError" in last
    assert 'Reading the path (3 points)", the answer cell is still untouched' in last
    assert "w_ridge: `w_ridge` is not answered yet" in last


@pytest.mark.parametrize("name", names())
def test_no_student_file_holds_a_secret(name, released):
    with zipfile.ZipFile(released(name) / "student.zip") as archive:
        files = {path: archive.read(path).decode() for path in archive.namelist()}
    assert all(text.isascii() for path, text in files.items() if path.startswith("tests/"))
    cells = json.loads(files[f"{name}.ipynb"])["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells)
    everything = prose + "\n".join(files.values())
    assert not re.search(r"linmod_ref|autograder\.|hidden=True|points=0\.", everything)
    for worked in load_solution(name).values():
        assert len(worked.answer) < 30 or worked.answer not in everything
    for step in shipped(name).assignment.steps.values():
        if step.kind == "number" and not step.personal:
            for value in (abs(part.flat[0]) for part in step.scheme(None).reference[0]):
                if len(digits := f"{value:.12g}") > 10:
                    assert digits[:10] not in everything


def test_releasing_again_keeps_the_numbers_even_after_the_checks_change(checkout):
    def release(*options):
        assert checkout.linmod("release", "spread", *options).returncode == 0
        return (checkout.path / "release/spread/student.zip").read_bytes()

    first = release()
    checkout.edit("autograder/checks/spread.py", "randint(1, 12)", "randint(1, 20)")
    assert release() == first
    (checkout.path / "course.toml").write_text("seed = 7")
    assert release() != first
    checkout.edit("autograder/checks/spread.py", 'rng: {"x": [', 'rng: {"k": 2, "x": [')
    assert "spread-seed-7.json holds other numbers" in checkout.linmod("release", "spread").stderr
