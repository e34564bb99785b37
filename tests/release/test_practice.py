import shutil
import zipfile
from datetime import date, timedelta

import numpy as np
import pytest

from autograder.release.published import published
from tests.course_folder import CourseFolder
from tests.release.student import COURSE, NAME, sample


@pytest.fixture
def course(tmp_path):
    return CourseFolder(shutil.copytree(COURSE, tmp_path / "course"))


def due(course, days, more=""):
    day = date.today() + timedelta(days)
    plan = f'homework.hw.questions = ["{NAME}.halving"]'
    course.write("course.toml", f'timezone = "UTC"\n{plan}\ndue.hw = {day}\n{more}')


def test_practice_numbers_are_no_students_own_and_nor_are_their_answers():
    sets = published(sample(), answers=False)["practice"]
    variances = {round(float(np.var(row["x"], ddof=1)), 3) for row in sample().table.rows}
    assert len({str(each["numbers"]) for each in sets}) == 5
    for each in sets:
        assert each["numbers"] not in sample().table.rows
        [[expected]] = each["keys"]["my_variance"]["expected"]
        assert expected == pytest.approx(np.var(each["numbers"]["x"], ddof=1))
        assert round(float(expected), 3) not in variances


def test_a_handout_is_the_same_whichever_choice_is_right(course):
    """So nothing that a student does with it, such as timing a check, can find the key."""
    course.release(NAME)
    before = course.handed_out(NAME)
    course.edit(f"solutions/{NAME}/checks.py", 'right="b", wrong={"a"', 'right="a", wrong={"b"')
    course.edit(f"solutions/{NAME}/solution.md", 'halving = "b"', 'halving = "a"')
    course.release(NAME)
    assert course.handed_out(NAME) == before


def test_the_zip_says_that_it_holds_the_answers_and_no_release_is_stored(course):
    due(course, -2)
    assert "holds the answers" in course.run("release", NAME, "--practice")
    assert [path.name for path in (course.path / "release" / NAME).iterdir()] == ["practice.zip"]
    assert not (course.path / "releases").exists()
    with zipfile.ZipFile(course.path / "release" / NAME / "practice.zip") as archive:
        notebook = archive.read(f"{NAME}.ipynb").decode()
        assert "holds the answers" in archive.read("README.md").decode()
    assert "holds the answers" in notebook
    assert "before_you_submit" not in notebook


@pytest.mark.parametrize(("days", "more"), [(2, ""), (-2, "late.slip_days = 4")])
def test_it_is_refused_while_other_homework_with_one_of_its_questions_is_due(course, days, more):
    due(course, days, more)
    said = course.linmod("release", NAME, "--practice").stderr
    assert "the answers to `halving`, and hw is still due" in said
    assert not (course.path / "release").exists()


def test_one_students_extension_keeps_it_due(course):
    due(course, -2)
    course.grade("hw", course.hand_in("ada", course.release("hw")))
    course.run("extend", "hw", "ada", "--days", "5")
    assert "still due" in course.linmod("release", NAME, "--practice").stderr
