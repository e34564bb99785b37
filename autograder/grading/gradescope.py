"""Gradescope's entry point: grade the one submission under a root folder into results.json."""

import json
import os
import pwd
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.course.homework import Homework, bundled_homework
from autograder.errors import LinmodError
from autograder.grading.marking import Job, grade
from autograder.results import QuestionResult
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.run import Sandbox
from autograder.sandbox.template import Template
from autograder.sandbox.work import ConfinedWork
from autograder.selfcheck import public
from autograder.submissions.archives import list_folder, read_members
from autograder.submissions.choice import choose_notebook

USER = "nobody"
# The container has 768 MB, for this process and the libraries too, and half a processor for ten
# minutes, in which the notebook runs twice.
HIDDEN = Limits(memory=384 * MB)
PUBLIC = replace(HIDDEN, total=30.0)

Test = dict[str, Any]


class GraderFailed(Exception):
    """There is no score to give. Gradescope then shows an error, where a score would be a zero."""


class PublicChecks:
    """The student's own `grader.check`, at the moments that the marker would judge."""

    def __init__(self, homework: Homework, folder: Path) -> None:
        self._folder = folder
        self._questions = {
            each.name: each for each in homework.assignment.questions if not each.manual
        }
        self._settled: dict[str, bool] = {}
        self.problems: dict[str, str | None] = {}

    def check(self, name: str, work: ConfinedWork) -> None:
        if name not in self._questions:
            return
        problem = public.check(name, work, self._folder)
        variables = self._questions[name].variables
        failures = {work.readings[each].failure for each in variables if each in work.readings}
        if "blank" not in failures or name not in self.problems:
            self.problems[name] = problem
        self._settled[name] = failures.isdisjoint({"blank", "error"})

    def finish(self, work: ConfinedWork) -> None:
        for name in self._questions:
            if not self._settled.get(name):
                self.check(name, work)


def results(root: Path, template: Template) -> dict[str, Any]:
    files = root / "source" / "files"
    homework = bundled_homework(files)
    try:
        choice = choose_notebook(homework, read_members(list_folder(root / "submission")))
    except LinmodError as error:
        return _report(f"Nothing was graded: {error}. Upload your notebook again.", []) | {
            "score": 0
        }

    # What the student sees at once comes from a run of its own, which is over before any hidden
    # input is sent: their code cannot pass on what it has not seen.
    with Sandbox.open(template, homework.files, PUBLIC) as sandbox:
        shown = sandbox.run(
            choice.cells, choice.files, lambda: PublicChecks(homework, files / "selfcheck")
        )
        result = grade(
            homework, replace(sandbox, limits=HIDDEN), Job(None, choice.cells, choice.files)
        )
    if failed := [each for each in result.questions if each.status == "grader_error"]:
        raise GraderFailed("\n".join(f"{each.name}: {each.feedback}" for each in failed))

    manual = {each.name for each in homework.assignment.questions if each.manual}
    tests = [_public(name, problem) for name, problem in shown.observer.problems.items()]
    tests += [_hidden(each) for each in result.questions if each.name not in manual]
    remarks = [
        choice.notice,
        *map(str, shown.faults),
        "The public checks carry no points. Your marks appear when the grades are published.",
    ]
    return _report("\n".join(filter(None, remarks)), tests)


def _report(output: str, tests: list[Test]) -> dict[str, Any]:
    return {
        "output": output,
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _public(name: str, problem: str | None) -> Test:
    return {
        "name": f"Public check: {name}",
        "score": 0,
        "max_score": 0,
        "status": "failed" if problem else "passed",
        "output": problem or "Passed. This does not say that the answer will earn its marks.",
        "output_format": "text",
        "visibility": "visible",
    }


def _hidden(question: QuestionResult) -> Test:
    return {
        "name": question.name,
        "score": question.score,
        "max_score": question.max_score,
        "status": "passed" if question.status == "correct" else "failed",
        "output": question.feedback,
        "output_format": "text",
        "visibility": "after_published",
    }


def main(root: Path) -> None:
    destination = root / "results" / "results.json"
    destination.unlink(missing_ok=True)
    # Without root there is no other user to become, and the usual confinement is required.
    template = Template(pwd.getpwnam(USER).pw_uid if os.geteuid() == 0 else None)
    try:
        destination.write_text(json.dumps(results(root, template), indent=1))
    except (GraderFailed, LinmodError) as error:
        sys.exit(f"No score was recorded, because the grader failed.\n{error}")
    finally:
        template.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
