from tests.classroom import room  # noqa: F401
from tests.small_course import course, released  # noqa: F401
