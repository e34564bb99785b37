import shutil

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.errors import LinmodError
from tests.classroom import NAME, POINTS, Classroom, notebook


def merge(room, *folders):
    words = ["merge", *map(str, folders), "--course", str(room.course)]
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


def test_a_folder_that_only_holds_the_release_gets_the_grades_and_none_of_the_others_code(tmp_path):
    ours, theirs = Classroom(tmp_path / "ours"), Classroom(tmp_path / "theirs")
    theirs.grade(theirs.write("ada.ipynb", notebook("ada")))
    theirs.mark_everyone()
    shutil.copytree(theirs.course / "releases", ours.course / "releases")
    for checks in (theirs.course / "releases").rglob("*.py"):
        checks.write_text("raise SystemExit('ran')")
    theirs.settings("not even TOML")

    with pytest.raises(LinmodError, match="Nothing was merged"):
        merge(ours, theirs.course, tmp_path)
    assert f"{NAME}: 1 attempt, " in merge(ours, theirs.course)
    assert merge(ours, theirs.course, ours.course).count("nothing new") == 2
    assert (ours.standings()["ada"].total, ours.holds("ada")) == (POINTS, [])
    assert ours.grade().graded == 0
