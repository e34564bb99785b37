import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# The tests run side by side, and their matrices are tiny.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


class Checkout:
    """A copy of the project with no assignments, to write and break one in."""

    def __init__(self, path):
        self.path = path
        skipped = shutil.ignore_patterns("__pycache__")
        for package in ("autograder", "linmod_ref"):
            shutil.copytree(ROOT / package, path / package, ignore=skipped)
        shutil.copy(ROOT / "pyproject.toml", path)

    def linmod(self, *words):
        command = [sys.executable, "-m", "autograder", *map(str, words)]
        return subprocess.run(command, cwd=self.path, capture_output=True, text=True, check=False)

    def edit(self, file, old, new):
        """Returns the number of the line that changed."""
        text = (self.path / file).read_text()
        assert old in text
        (self.path / file).write_text(text.replace(old, new, 1))
        return text[: text.index(old)].count("\n") + 1


@pytest.fixture
def checkout(tmp_path):
    """Holds one assignment, `spread`, as `linmod new` writes it."""
    made = Checkout(tmp_path / "checkout")
    assert made.linmod("new", "spread").returncode == 0
    return made
