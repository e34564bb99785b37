"""The `linmod` command. Each command imports what it needs when it runs, so `--help` is instant."""

import importlib
import pkgutil
import sys

import typer

from autograder.errors import LinmodError

app = typer.Typer(
    help="Autograded homework for a course on linear models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(__path__):
    if commands := getattr(importlib.import_module(f"{__name__}.{module.name}"), "commands", None):
        app.add_typer(commands)


def main() -> None:
    try:
        app(prog_name="linmod")
    except LinmodError as error:
        sys.exit(f"Error: {error}")
