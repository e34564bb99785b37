from autograder.files import EXECUTABLE, Files, encoded, write_files, zipped  # noqa: F401  TEMPORARY
