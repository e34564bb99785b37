import os

import pytest
from hypothesis import settings

# The tests run side by side, and their matrices are tiny.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def checkout(tmp_path):
    """A course folder with `spread`, whose checks spell out every reference and mistake."""
    from tests.course_folder import CourseFolder

    return CourseFolder(tmp_path / "course").add("spread")
