"""`linmod report`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import CourseDir, Json, Name
from autograder.errors import LinmodError

commands = typer.Typer()


@commands.command()
def report(
    name: Name,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The HTML file to write.")
    ] = None,
    as_json: Json = False,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="An earlier course's folder, to look for copies in."),
    ] = None,
    course: CourseDir = Path(),
) -> None:
    """Report on the class: grades, hard questions, markers, mistakes and leads to copied work."""
    from autograder.output.report import class_report

    if not (out or as_json):
        raise LinmodError("give --out FILE for the page, or --json for its figures")
    found = class_report(course, name, earlier or ())
    if out:
        found.write(out)
        typer.echo(f"Wrote {out}", err=as_json)
    if as_json:
        typer.echo(json.dumps(found.as_json(), indent=2))
