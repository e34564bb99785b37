"""The progress bar of commands that run students' code."""

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def progress_bar(errors: Console) -> Progress:
    """It has no thread of its own, since workers are forked while it is showing."""
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    return Progress(
        *columns, console=errors, transient=True, auto_refresh=False, disable=not errors.is_terminal
    )
