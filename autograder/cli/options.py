"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Name = Annotated[str, typer.Argument(help="The assignment, as `linmod list` names it.")]
Names = Annotated[
    list[str] | None, typer.Argument(help="Assignments, as `linmod list` names them.")
]
All = Annotated[bool, typer.Option("--all", help="Every assignment.")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
As = Annotated[
    str | None,
    typer.Option("--as", metavar="NAME", help="Record changes under this name, not your login."),
]
CourseDir = Annotated[
    Path,
    typer.Option("--course", file_okay=False, help="The folder of course.toml and the gradebook."),
]
