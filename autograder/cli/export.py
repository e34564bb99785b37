"""`linmod export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from autograder.cli.options import CourseDir, Name

commands = typer.Typer()


@commands.command()
def export(
    name: Name,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The file to write.")],
    to: Annotated[Literal["csv", "canvas", "moodle"], typer.Option(help="Its format.")] = "csv",
    template: Annotated[
        Path | None, typer.Option(help="Your download of the gradebook or grading worksheet.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The assignment's title or id in Canvas. It is remembered.")
    ] = None,
    course: CourseDir = Path(),
) -> None:
    """Write grades for upload. A grade that is not final is left out, and the student is named."""
    from rich.console import Console

    from autograder.output.export import export_grades
    from autograder.output.terminal import plain, print_concerns, print_groups

    done = export_grades(course, name, to, out, template=template, column=column)
    console = Console(highlight=False)
    summary = f"Wrote {done.written} grade{'s' * (done.written != 1)} to {out}"
    summary += f", under {done.where}." if done.where else "."
    summary += f" {done.replaced} of them replace a different grade." * bool(done.replaced)
    console.print(plain(summary), soft_wrap=True)
    title = "Left as they were" if template else "Left without a total"
    print_groups(console, title, list(done.left.items()), most=None)
    print_concerns(console, done.concerns)
