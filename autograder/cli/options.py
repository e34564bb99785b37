"""Arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.errors import LinmodError

if TYPE_CHECKING:
    from autograder.course.settings import Course

Name = Annotated[str, typer.Argument(help="The homework or assignment, as `linmod list` names it.")]
Names = Annotated[
    list[str] | None, typer.Argument(help="Assignments, as `linmod list` names them.")
]
All = Annotated[
    bool,
    typer.Option(
        "--all", help="All of course.toml's homework or, if it has none, every assignment."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
As = Annotated[
    str | None,
    typer.Option("--as", metavar="NAME", help="Record changes under this name, not your login."),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, help="Submissions at once.", show_default="the cores")
]
Timeout = Annotated[
    float | None,
    typer.Option(min=0.01, max=86_400, metavar="SECONDS", help="For one statement or call."),
]
CourseDir = Annotated[
    Path,
    typer.Option("--course", file_okay=False, help="The folder of course.toml and the gradebook."),
]


def chosen_names(course: "Course", names: list[str] | None, every: bool) -> list[str]:
    from autograder.course.sources import SHIPPED, no_such, source_names

    if bool(names) == every:
        raise LinmodError("Name the assignments, or pass --all.")
    for name in names or ():
        if name not in course.names:
            raise no_such("assignment", name, course.names)
    return names or list(course.homework) or source_names(course.directory, SHIPPED)
