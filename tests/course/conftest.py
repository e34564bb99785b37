import pytest

from tests.course_folder import CourseFolder


@pytest.fixture
def course(tmp_path):
    """Holds `line`, whose checks take their references from its solution."""
    return CourseFolder(tmp_path / "course").add("line")
