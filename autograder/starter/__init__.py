"""Puts an assignment's sources in a course folder: a new one, or a copy of a shipped one."""

import re
from pathlib import Path

from autograder.course.sources import SHIPPED, Source, no_such, source_names, source_paths
from autograder.errors import LinmodError
from autograder.files import Files, write_files


def start(course: Path, name: str) -> list[Path]:
    """From the three files beside this one, which hold one question of each kind."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name):
        raise LinmodError(
            f"{name!r} cannot name an assignment. Use up to 60 lower-case letters, digits and"
            " underscores, starting with a letter."
        )
    if name in source_names(SHIPPED) and name not in source_names(course):
        raise LinmodError(
            f"{name} already exists among the shipped assignments: see `linmod copy`."
        )
    paths = source_paths(Path(), name)
    return _write({str(p): Path(__file__).with_name(p.name).read_bytes() for p in paths}, course)


def copy_shipped(course: Path, name: str) -> list[Path]:
    if name not in source_names(SHIPPED):
        raise no_such("shipped assignment", name, source_names(SHIPPED))
    source = Source(name, SHIPPED)
    drawing = {
        f"solutions/{name}/{p.name}": p.read_bytes() for p in source.checks.parent.glob("*.py")
    }
    return _write(source.files() | drawing, course)


def _write(files: Files, course: Path) -> list[Path]:
    paths = [course / path for path in files]
    for path in paths:
        if path.exists():
            raise LinmodError(f"{path} already exists. Nothing was written.")
    write_files(files, course)
    return paths
