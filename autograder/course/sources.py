"""Where an assignment's files are: the same in a checkout, a wheel and an autograder zip."""

import difflib
from pathlib import Path

from autograder.errors import LinmodError

ROOT = Path(__file__).resolve().parents[2]


def checks_path(name: str) -> Path:
    return ROOT / "solutions" / name / "checks.py"


def stub_path(name: str) -> Path:
    return ROOT / "assignments" / name / "notebook.md"


def solution_path(name: str) -> Path:
    return ROOT / "solutions" / name / "solution.md"


def names() -> list[str]:
    return sorted(path.parent.name for path in ROOT.glob("solutions/*/checks.py"))


def require(name: str) -> None:
    if name not in names():
        if name.isidentifier() and stub_path(name).exists():
            raise fault(checks_path(name), None, "the stub is there, but this file is missing")
        near = difflib.get_close_matches(name, names(), n=1)
        advice = f"Did you mean {near[0]}?" if near else "`linmod list` shows them."
        raise LinmodError(f"There is no assignment named {name!r}. {advice}")


def files_under(folder: Path, base: Path) -> dict[str, bytes]:
    """What is worth shipping of a folder, by path from `base`."""
    return {
        path.relative_to(base).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(base).parts)
    }


def fault(path: Path, line: int | None, cause: str) -> LinmodError:
    """A mistake in an assignment's source."""
    return LinmodError(f"{path.relative_to(ROOT)}{f':{line}' if line else ''}: {cause}")
