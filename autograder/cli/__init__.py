"""The `linmod` command. Each command imports what it needs when it runs, so `--help` is instant."""

import io
import os
import sys

import typer

from autograder.cli import adjust, assignments, demo, export, feedback, grade, report, review
from autograder.errors import LinmodError

app = typer.Typer(
    help="Autograded homework for a course on linear models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (demo, assignments, grade, review, export, feedback, report, adjust):
    app.add_typer(module.commands)


def main() -> None:
    # The matrices are tiny and the work is spread over processes: BLAS's threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A terminal that cannot show a student's name is no reason to stop.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="linmod")
    except LinmodError as error:
        sys.exit(f"Error: {error}")
