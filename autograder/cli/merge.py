"""`linmod merge`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import CourseDir
from autograder.errors import LinmodError

commands = typer.Typer()


@commands.command()
def merge(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Other copies of the course folder.")
    ],
    course: CourseDir = Path(),
) -> None:
    """Bring in the marks, decisions and attempts of other copies. They are only read."""
    from rich.console import Console

    from autograder.course.releases import stored_release
    from autograder.gradebook import merging, open_gradebook
    from autograder.gradebook.opening import open_copy
    from autograder.gradebook.store import FILENAME
    from autograder.grading.whole_class import register
    from autograder.output.terminal import print_merge

    own = course / FILENAME
    for folder in folders:
        if not (folder / FILENAME).is_file():
            raise LinmodError(f"there is no {FILENAME} in {folder.resolve()}. Nothing was merged.")
    others = [f for f in folders if not (own.exists() and own.samefile(f / FILENAME))]
    console = Console(highlight=False)
    if not own.exists():
        console.print(
            f"Starting a new gradebook in {course.resolve()}", markup=False, soft_wrap=True
        )
    with open_gradebook(course, create=True) as book:
        brought = {}
        with book.transaction():
            for folder in dict.fromkeys(others):
                with open_copy(book.course, folder) as other:
                    # This folder's own release says what the marks are out of, not the other's.
                    for name in other.assignments():
                        release = stored_release(book.course, name)
                        if release and name not in book.assignments():
                            register(book, release.latest)
                    brought[folder] = merging.merge(book, other)
        print_merge(console, book, brought)
