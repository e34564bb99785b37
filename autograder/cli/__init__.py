"""The `linmod` command. Each command imports what it needs when it runs, so `--help` is instant."""

import io
import sys
from typing import Annotated

import typer

from autograder.cli import (
    adjust,
    assignments,
    demo,
    export,
    feedback,
    grade,
    merge,
    release,
    report,
    review,
    update,
)
from autograder.errors import LinmodError
from autograder.sandbox.forking import prepare_to_fork
from autograder.version import VERSION

app = typer.Typer(
    help="Autograded homework for a course on linear models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (
    demo,
    assignments,
    release,
    grade,
    review,
    update,
    export,
    feedback,
    report,
    adjust,
    merge,
):
    app.add_typer(module.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"linmod {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    prepare_to_fork()
    # A terminal that cannot show a student's name is no reason to stop.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="linmod")
    except LinmodError as error:
        sys.exit(f"Error: {error}")
