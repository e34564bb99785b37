"""`linmod report`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import CourseDir, Name

commands = typer.Typer()


@commands.command()
def report(
    name: Name,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The HTML file to write.")],
    course: CourseDir = Path(),
) -> None:
    """Write one page on the class: scores, hard questions, common mistakes and leads."""
    from autograder.output.report import write_report

    write_report(course, name, out)
    typer.echo(f"Wrote {out}")
