"""The two ways to grant files agree. On Linux, nono-py carries out Seatbelt's calls by Landlock."""

import subprocess
import sys

import pytest

PROGRAM = """
import os, sys
from pathlib import Path
from autograder.sandbox.confined import grants

rules = getattr(grants, sys.argv[1])()
rules.allow(Path("library").resolve())
rules.allow(Path("single").resolve())
rules.allow(Path("scratch").resolve(), write=True)
rules.apply()
for attempt in sys.argv[2:]:
    try: exec(attempt)
    except PermissionError: continue
    print(attempt)
"""
ALLOWED = [
    "os.listdir('library'); open('library/file').read()",
    "open('single').read()",
    "os.mkdir('scratch/inner'); open('scratch/file', 'w').close()",
    "open('scratch/file', 'w').close(); open('scratch/file').read()",
    "os.rename('scratch/file', 'scratch/inner/file')",
    "os.unlink('scratch/inner/file'); os.rmdir('scratch/inner')",
]
REFUSED = [
    "open('private').read()",
    "os.listdir()",
    "open('single', 'a')",
    "open('library/file', 'a')",
    "open('library/new', 'w')",
    "os.unlink('library/file')",
]


@pytest.mark.parametrize(("way", "library"), [("Landlock", "py_landlock"), ("Seatbelt", "nono_py")])
def test_exactly_what_is_granted_can_be_done(tmp_path, way, library):
    pytest.importorskip(library)
    for folder in ("library", "scratch"):
        (tmp_path / folder).mkdir()
    for file in ("library/file", "single", "private"):
        (tmp_path / file).touch()
    command = [sys.executable, "-c", PROGRAM, way, *ALLOWED, *REFUSED]
    done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True)
    assert done.stdout.splitlines() == ALLOWED
