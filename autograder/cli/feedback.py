"""`linmod feedback`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import CourseDir, Name

commands = typer.Typer()


@commands.command()
def feedback(
    name: Name,
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write.")],
    course: CourseDir = Path(),
) -> None:
    """Write a page for each student, and a zip of them for the LMS."""
    from rich.console import Console

    from autograder.cli.progress import progress_bar
    from autograder.output.feedback import write_feedback

    with progress_bar(Console(stderr=True)) as bar:
        task = bar.add_task("Looking for the lines of slips", total=None)
        written = write_feedback(
            *(course, name, out),
            lambda done, total: bar.update(task, completed=done, total=total, refresh=True),
        )
    typer.echo(f"Pages written to {written.folder}: {len(written.pages):,}")
    for system, path in written.zips.items():
        typer.echo(f"Upload {path} to {system.title()}.")
    if written.by_hand:
        typer.echo(f"Not in the zip, so send these by hand: {', '.join(written.by_hand)}")
    for reason, students in written.withheld.items():
        typer.echo(f"No page ({reason}): {', '.join(students)}")
