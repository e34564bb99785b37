import json
import os
import site
import subprocess
import sys
import venv
from functools import cache
from pathlib import Path

import pytest

OURS = ("autograder", "linmod", "solutions", "assignments", "_editable", "__editable__", "_linmod")


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Gives the folder of an assignment, released by the real command."""
    course = tmp_path_factory.mktemp("course")

    @cache
    def release(name):
        command = [sys.executable, "-m", "autograder", "release", name, "--out", "release"]
        subprocess.run(command, cwd=course, check=True, capture_output=True)
        return course / "release" / name

    return release


@pytest.fixture(scope="session")
def student_environment(tmp_path_factory):
    """Environment variables under which `python` has every installed package except this one."""
    home = tmp_path_factory.mktemp("student")
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/python*/site-packages")
    for entry in Path(site.getsitepackages()[0]).iterdir():
        if not entry.name.startswith(OURS):
            (packages / entry.name).symlink_to(entry)
    kernel = home / "share/jupyter/kernels/python3"
    kernel.mkdir(parents=True)
    argv = [str(home / "bin/python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": argv, "display_name": "Python 3", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec))
    environment = os.environ | {
        "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": "",
        "JUPYTER_PATH": str(home / "share/jupyter"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    found = subprocess.run(
        ["python", "-c", "import autograder"],
        env=environment,
        cwd=home,
        check=False,
        capture_output=True,
    )
    assert found.returncode != 0
    return environment
