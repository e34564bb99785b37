"""The instructor's commands: list, release, audit and new."""

import json
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import All, CourseDir, Json, Names
from autograder.errors import LinmodError

commands = typer.Typer()


def _chosen(names: list[str] | None, every: bool) -> list[str]:
    from autograder.course import sources

    if bool(names) == every:
        raise LinmodError("Name the assignments, or pass --all.")
    for name in names or ():
        sources.require(name)
    return names or sources.names()


@commands.command("list")
def list_assignments(names: Names = None, as_json: Json = False) -> None:
    """Show the assignments, their questions and their points."""
    from autograder.course.checks import load_assignment

    assignments = [load_assignment(name) for name in _chosen(names, not names)]
    if as_json:
        listing = [
            {
                "name": each.name,
                "points": each.points,
                "questions": [
                    {"name": q.name, "kind": q.kind, "points": q.points} for q in each.questions
                ],
            }
            for each in assignments
        ]
        print(json.dumps(listing, indent=1))
        return

    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    points = Column("Points", justify="right")
    table = Table(Column("Assignment", no_wrap=True), points, "Questions", box=box.HORIZONTALS)
    table.show_lines = True
    for each in assignments:
        questions = ", ".join(f"{q.name}\N{NO-BREAK SPACE}({q.points:g})" for q in each.questions)
        table.add_row(each.name, f"{each.points:g}", questions)
    Console().print(table)


@commands.command()
def release(
    names: Names = None,
    every: All = False,
    out: Annotated[Path, typer.Option(file_okay=False, help="Where to write.")] = Path("release"),
    course: CourseDir = Path(),
) -> None:
    """Build the student's folder, the solution and the autograder zip."""
    from autograder.audit.whole import vetted_student_folder
    from autograder.course.homework import keep_table, kept_table, load_homework
    from autograder.course.settings import load_course
    from autograder.release.writing import write_release

    settings = load_course(course)
    for name in _chosen(names, every):
        homework = load_homework(name, settings)
        folder = write_release(homework, vetted_student_folder(homework), out)
        if (kept := kept_table(name, settings)).exists():
            print(f"The personal numbers are those of the first release, in {kept}.")
        keep_table(homework, settings)
        print(f"Released {name}. Hand out {folder / 'student.zip'}; keep the rest private.")


@commands.command()
def audit(names: Names = None, every: All = False, course: CourseDir = Path()) -> None:
    """Prove the checks fair, by marking right and wrong work. Exits with 1 if they are not."""
    from rich.console import Console

    from autograder.audit.batch import audit_each
    from autograder.audit.table import show
    from autograder.course.settings import load_course

    console, failed = Console(), []
    for findings in audit_each(_chosen(names, every), load_course(course)):
        show(findings, console)
        failed += [findings.name] * bool(findings.problems)
    if failed:
        raise LinmodError(f"The audit failed for {', '.join(failed)}.")


@commands.command()
def new(name: Annotated[str, typer.Argument(help="Such as weighted_least_squares.")]) -> None:
    """Start an assignment, with one question of each kind."""
    from autograder.starter import start

    print("Wrote", *start(name), sep="\n  ")
    print(f"Edit them as docs/authoring.md describes, and run `linmod audit {name}`.")
