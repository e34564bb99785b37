"""`linmod merge`: other folders' gradebooks, read against this folder's own releases."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from autograder.course.releases import stored_release
from autograder.gradebook.merging import merge
from autograder.gradebook.opening import open_copy
from autograder.gradebook.store import FILENAME, Gradebook
from autograder.grading.recording import register


def merge_folders(book: Gradebook, folders: Sequence[Path]) -> dict[Path, dict[str, Counter[str]]]:
    """All of them or none. Counts what each brought, by assignment and kind."""
    brought: dict[Path, dict[str, Counter[str]]] = {folder: {} for folder in folders}
    with book.transaction():
        for folder in brought:
            if not (folder / FILENAME).samefile(book.course.directory / FILENAME):
                with open_copy(book.course, folder) as other:
                    brought[folder] = _merge_one(book, other)
    return brought


def _merge_one(book: Gradebook, other: Gradebook) -> dict[str, Counter[str]]:
    releases = [r for name in other.assignments() if (r := stored_release(book.course, name))]
    for release in releases:
        sql = "SELECT DISTINCT version FROM attempts WHERE assignment = ?"
        answered = {id for (id,) in other.run(sql, release.name)}
        # Nobody here may have answered a version yet.
        for id in [each.id for each in release.index.versions if each.id in answered] or [""]:
            register(book, release, arriving=id)
    brought = merge(book, other)
    for release in releases:
        register(book, release)
    return brought
