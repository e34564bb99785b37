"""The audit of a whole assignment, and the part of it that guards a release."""

import time
from collections.abc import Iterator

from autograder.answers.personal import Numbers
from autograder.audit.fairness import Examination
from autograder.audit.findings import Findings, Row
from autograder.audit.leaks import leaks
from autograder.audit.rehearsal import Rehearsal, rehearse
from autograder.catalog import Paper, load_solution, solved_cells
from autograder.catalog.checks import in_checks
from autograder.catalog.places import ROOT, solution_path, stub_path
from autograder.demo.students import simulate
from autograder.errors import LinmodError
from autograder.grading import Job, grade_all
from autograder.questions.personal import flaw
from autograder.release.folders import Files, student_folder

LEAST_MISTAKES = 10
SIMULATED = 12


def vetted_student_folder(paper: Paper) -> Files:
    """Refuses an assignment that leaks or whose solution fails."""
    student = student_folder(paper)
    with rehearse(paper, student) as rehearsal:
        problems = [*_solution_faults(rehearsal), *leaks(paper, student), *_free_marks(rehearsal)]
    if problems:
        raise LinmodError("\n  ".join([f"{paper.assignment.name} was not released:", *problems]))
    return student


def audit(paper: Paper) -> Findings:
    started = time.perf_counter()
    findings = Findings(paper.assignment.name)
    try:
        _audit(paper, findings)
    except LinmodError as error:
        findings.general.append(str(error))
    findings.seconds = time.perf_counter() - started
    return findings


def _audit(paper: Paper, findings: Findings) -> None:
    assignment = paper.assignment
    solution, student = load_solution(assignment.name), student_folder(paper)
    with rehearse(paper, student) as rehearsal:
        findings.general += _solution_faults(rehearsal)
        if findings.general:
            return
        findings.general += [*leaks(paper, student), *_free_marks(rehearsal)]
        for question in assignment.questions:
            try:
                findings.rows.append(
                    Row(question.name, question.kind, question.points)
                    if question.manual
                    else Examination(rehearsal, question, solution[question.name]).run()
                )
            except Exception as error:
                raise in_checks(assignment.name, error, f"auditing `{question.name}`: ") from error
    named = sum(len(step.hints) for step in assignment.steps.values() if step.kind != "choice")
    if named < LEAST_MISTAKES:
        findings.general.append(f"it names {named} mistakes, and needs {LEAST_MISTAKES}")
    for found in filter(None, (flaw(assignment, Numbers(row)) for row in paper.table.rows)):
        findings.general.append(f"some released personal numbers are unfair: {found}")
        break
    findings.general += _confined_faults(paper)


def _solution_faults(rehearsal: Rehearsal) -> Iterator[str]:
    name, take = rehearsal.paper.assignment.name, rehearsal.solution
    solution, path = load_solution(name), solution_path(name).relative_to(ROOT)
    stub = stub_path(name).relative_to(ROOT)
    for step, verdict in take.marker.verdicts.items():
        if verdict.bug:
            raise in_checks(name, verdict.bug, f"marking `{step}`: ")
    for label, cause in take.errors.items():
        where = f"{path}:{solution[label].line}" if label in solution else stub
        yield f"{where}: the cell `{label}` fails at its {cause}"
    for result in () if take.errors else take.marker.results.values():
        if result.status != "correct":
            where = f"{path}:{solution[result.name].line}"
            yield f"{where}: the solution of `{result.name}` loses marks: {result.feedback}"


def _free_marks(rehearsal: Rehearsal) -> Iterator[str]:
    for cell in rehearsal.paper.handout.cells:
        if cell.role == "answer" and cell.kind == "code":
            take = rehearsal.answer(cell.question, cell.source)
            if any(verdict.score for verdict in take.marker.verdicts.values()):
                yield f"the stub's own code earns marks for `{cell.question}`"


def _confined_faults(paper: Paper) -> Iterator[str]:
    """Grades the solution, the untouched stub and a simulated class as `linmod grade` does."""
    jobs = [Job("the solution", solved_cells(paper)), Job("the stub", paper.handout.cells)]
    jobs += [Job("a simulated student", each.cells) for each in simulate(paper, SIMULATED)]
    allowed = {"the solution": {"correct", "unmarked"}, "the stub": {"blank"}}
    for who, result in grade_all(paper, jobs, workers=1):
        for question in result.questions:
            if question.status not in allowed.get(who, {question.status} - {"grader_error"}):
                got = f"{question.status} for `{question.name}`"
                yield f"graded confined, {who} gets {got}: {question.feedback}"
