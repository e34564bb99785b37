"""Grades for upload: a plain CSV, or the TA's own Canvas gradebook or Moodle worksheet."""

import os
from pathlib import Path
from typing import Literal

from autograder.errors import LinmodError
from autograder.gradebook import concerns, open_gradebook, standings
from autograder.gradebook.rosters import save_roster
from autograder.output.export.plain import FIRST_HEADER, plain_csv
from autograder.output.export.record import Export
from autograder.output.export.templates import fill_template
from autograder.submissions.classlists import ClassList, read_class_list, read_class_sheet

__all__ = ["Export", "export_grades"]


def export_grades(
    directory: Path,
    name: str,
    to: Literal["csv", "canvas", "moodle"],
    out: Path,
    *,
    template: Path | None = None,
    column: str | None = None,
) -> Export:
    """Write `out`, or raise LinmodError and change nothing."""
    if (to == "csv") != (template is None):
        raise LinmodError(
            "--template goes with --to canvas or --to moodle"
            if template
            else f"--to {to} fills in your own download: name it with --template"
        )
    if column and to != "canvas":
        raise LinmodError("--column goes with --to canvas")
    class_list = read_class_list(template) if template else None
    if class_list and class_list.source != to:
        kind = "Canvas gradebook" if to == "canvas" else "Moodle grading worksheet"
        raise LinmodError(f"{template} is not a {kind}")
    _check_destination(out, class_list)
    with open_gradebook(directory) as book, book.transaction(write=bool(class_list)):
        book.questions(name)
        if class_list and to == "moodle":
            save_roster(book, name, class_list.roster)  # for its groups and times of submission
        everyone = standings(book, name)
        if class_list:
            export = fill_template(book, name, everyone, class_list, column)
        else:
            export = plain_csv(everyone)
        export.concerns = [c for c in concerns(book, name, everyone) if not c.holds]
        _write(out, export.data)
    return export


def _check_destination(out: Path, template: ClassList | None) -> None:
    """An earlier export of the same kind may be replaced, but not a download or the gradebook."""
    if not out.is_file():
        return
    if template and out.samefile(template.sheet.path):
        raise LinmodError(f"{out} is the template: keep it, and give --out another name")
    with out.open("rb") as file:
        start = file.read(100)
    ours = start.startswith(FIRST_HEADER.encode("utf-8-sig"))
    if start and not ours and not (template and _is_like(out, template)):
        raise LinmodError(f"{out} exists and is not an earlier export: give --out another name")


def _is_like(out: Path, template: ClassList) -> bool:
    try:
        return read_class_sheet(out)[1] == template.source
    except LinmodError:
        return False


def _write(out: Path, data: bytes) -> None:
    """A half-written file of grades must never be there to be uploaded."""
    draft = out.with_name(f".{out.name}.{os.getpid()}")
    try:
        if out.exists() and not out.is_file():
            out.write_bytes(data)
            return
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(out)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise LinmodError(f"{out} cannot be written ({error.strerror})") from None
