"""Exactly the files that are granted can be used."""

import re
import subprocess
import sys

import pytest

from autograder.sandbox.confined.grants import Seatbelt

PROGRAM = """
import os, sys
from pathlib import Path
from autograder.sandbox.confined import grants

if sys.argv[1] == "first Landlock":
    import py_landlock
    py_landlock.get_abi_version = py_landlock.landlock.get_abi_version = lambda: 1
rules = grants.Seatbelt() if sys.argv[1] == "Seatbelt" else grants.Landlock()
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
    "os.mkdir('scratch/d'); os.replace('scratch/d', 'scratch/inner/d')",
    "os.rmdir('scratch/inner/d')",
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


WAYS = ["Landlock", "first Landlock"] if sys.platform == "linux" else ["Seatbelt"]


@pytest.mark.parametrize("way", WAYS)
def test_exactly_what_is_granted_can_be_done(tmp_path, way):
    for folder in ("library", "scratch"):
        (tmp_path / folder).mkdir()
    for file in ("library/file", "single", "private"):
        (tmp_path / file).touch()
    command = [sys.executable, "-c", PROGRAM, way, *ALLOWED, *REFUSED]
    done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True)
    assert done.stdout.splitlines() == ALLOWED


def test_the_profile_for_macos_allows_only_files_and_a_path_stays_text(tmp_path):
    odd = tmp_path / 'a")) (allow network*) ;\\'
    odd.mkdir()
    rules = Seatbelt()
    rules.allow(odd, write=True)
    outside_strings = re.sub(r'"(\\.|[^"\\])*"', "", "\n".join(rules.profile))
    assert "(deny default)" in outside_strings
    assert outside_strings.count("(") == outside_strings.count(")")
    assert not re.search("network|mach|exec|fork|socket|ipc", outside_strings)
