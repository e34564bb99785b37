from tests.classroom import room  # noqa: F401
