"""Starts a new assignment from the three files here, which hold one question of each kind."""

import keyword
import re
from pathlib import Path

from autograder.course.sources import ROOT, checks_path, solution_path, stub_path
from autograder.errors import LinmodError


def start(name: str) -> list[Path]:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name) or keyword.iskeyword(name):
        raise LinmodError(
            f"{name!r} cannot name a Python module. Use up to 60 lower-case letters, digits and"
            " underscores, starting with a letter."
        )
    if not (ROOT / "pyproject.toml").exists():
        raise LinmodError(
            "This linmod is an installed copy, and an upgrade would erase a new assignment."
            " Clone the repository and run `pip install -e .` there."
        )
    files = {
        stub_path(name): "notebook.md",
        checks_path(name): "checks.py",
        solution_path(name): "solution.md",
    }
    for path in files:
        if path.exists():
            raise LinmodError(f"{path} already exists. Nothing was written.")
    for path, source in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(Path(__file__).with_name(source).read_bytes())
    return list(files)
