"""Charges a slip once, by running what uses it again with the right answer in its place.

Such a run is confined like the first, and holds nothing of the answers that it marks. Only a score
comes out of it.
"""

from __future__ import annotations

import inspect
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from autograder.course.solved import solved_cells
from autograder.grading import stand_ins
from autograder.grading.inheritance import Inheritance
from autograder.grading.statements import needed, statements
from autograder.notebook.cells import Cell
from autograder.questions import Assignment, Marker
from autograder.questions.answer_sheet import AnswerSheet
from autograder.questions.compared import Compared
from autograder.questions.credit import listed
from autograder.questions.question import Verdict
from autograder.sandbox.run import Sandbox
from autograder.sandbox.work import Reading
from autograder.selfcheck.personal import Numbers

if TYPE_CHECKING:
    from autograder.course.homework import Homework
    from autograder.grading.marking import Job

MAX_RUNS = 4
STEP_SECONDS = 5.0

_STAND_INS = "_linmod_stand_ins"
_PREAMBLE = f"{_STAND_INS} = {{}}\nexec({inspect.getsource(stand_ins)!r}, {_STAND_INS})"


def charged_once(
    homework: Homework,
    sandbox: Sandbox,
    job: Job[Any],
    marker: Marker,
    readings: Mapping[str, Reading],
) -> dict[str, Verdict]:
    """New verdicts for the answers that lost marks by what they inherited."""
    found = Inheritance(homework, job.cells, marker, readings)
    waiting, my = found.heirs(), homework.table.numbers(marker.claimed_id)
    limits = replace(sandbox.limits, step=min(sandbox.limits.step, STEP_SECONDS))
    better: dict[str, Verdict] = {}
    for _ in range(MAX_RUNS):
        if not waiting:
            break
        slips = next(iter(waiting.values()))
        # An answer that comes before a mended one might be found in the code that mends it.
        later = found.order[found.order.index(slips[-1]) + 1 :]
        names = [name for name in waiting if name in later and {*waiting[name]} & {*slips}]
        steps = [found.wrong[name] for name in names]
        right = {name: _right(homework, found.wrong[name], my) for name in slips}
        sheet = partial(AnswerSheet, Assignment(steps, personal=homework.assignment.personal))
        run = replace(sandbox, limits=limits).run(_cells(found, right, names), job.files, sheet)
        for step in steps:
            entries = [each for each in run.observer.entries(step) if not each.bug]
            score = max((step.verdict(each.response, my).score for each in entries), default=0)
            if score > better.get(step.name, marker.verdicts[step.name]).score:
                causes = listed([each for each in slips if each in waiting[step.name]])
                better[step.name] = _raised(marker.verdicts[step.name], score, step.points, causes)
            if score == step.points or {*waiting[step.name]} <= {*slips}:
                del waiting[step.name]
    for name, earlier in found.repeats().items():
        note = f"This shares its working and its slip with your `{earlier}`, so it keeps its marks."
        kept = Verdict("correct", found.wrong[name].points, note, marker.verdicts[name].answer)
        better.setdefault(name, kept)
    return better


def _raised(old: Verdict, score: float, points: float, causes: str) -> Verdict:
    if score == points:
        note = f"With your {causes} put right, this is right too, so it keeps its marks."
        return Verdict("correct", score, note, old.answer)
    note = f"The parts that are right with your {causes} put right are credited."
    return replace(old, status="partial", score=score, feedback=f"{old.feedback}\n{note}")


def _cells(found: Inheritance, right: Mapping[str, str], names: Collection[str]) -> list[Cell]:
    """No more of the notebook than those answers need, with their checks and the mends."""
    places = {place for name in names for place in found.behind(name)}
    texts = [_PREAMBLE]
    for place, each in enumerate(found.program):
        if each.checks:
            texts += [f"grader.check({n!r})" for n in names if found.question[n] == each.checks]
        elif place in places and (slip := found.mends.get(each, "")) in right:
            texts.append(f"{slip} = {right[slip]}")
            texts += [f"{each.copies} = {slip}"] if each.copies else []
        elif place in places and each.text:
            texts.append(each.text)
    return [Cell("code", text) for text in texts]


def _right(homework: Homework, step: Compared, my: Numbers | None) -> str:
    """An expression for the right answer."""
    if step.kind != "number":
        return f"{_STAND_INS}['defined_by']({_solution_of(homework, step.name)!r}, {step.name!r})"
    parts = [part.tolist() for part in step.scheme(my).reference[0]]
    return f"{_STAND_INS}['number'](globals().get({step.name!r}), {parts!r})"


@cache
def _solution_of(homework: Homework, name: str) -> str:
    """No more of the solution than defines that answer."""
    program = statements(solved_cells(homework))
    question = next(each for each in homework.assignment.questions if name in each.variables)
    end = next(at for at, each in enumerate(program) if each.checks == question.name)
    return "\n".join(program[place].text for place in sorted(needed(program[:end], name)))
