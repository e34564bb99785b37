"""Works out which of a release's questions a changed homework's checks may mark."""

from collections.abc import Iterator
from dataclasses import replace

from autograder.course.composing import words
from autograder.course.homework import Homework
from autograder.course.release_index import Version
from autograder.course.releases import Release, marked_by
from autograder.course.solved import solved_cells
from autograder.errors import LinmodError
from autograder.grading.batch import grade_all
from autograder.grading.marking import Job
from autograder.questions import Function, Question


def mended(release: Release, homework: Homework, sources: str) -> Release:
    """The release with `homework` as its latest version, and its points and checks in the others.

    A check reaches an earlier version where the question is the same: the student was shown the
    same thing, or every answer that was right for them is still right.
    """
    added = release.with_version(homework)
    *earlier, latest = added.index.versions
    versions = [_mended(added.as_given(v.folder), v, homework, latest) for v in earlier]
    return added.with_index(versions=(*versions, latest), sources=sources, baseline=latest.id)


def _mended(given: Homework, version: Version, new: Homework, latest: Version) -> Version:
    by_origin = {pick.origin: pick for pick in new.picks}
    twins = {pick.name: by_origin[pick.origin] for pick in given.picks if pick.origin in by_origin}
    before = {each.name: each for each in given.assignment.questions}
    after = {each.name: each for each in new.assignment.questions}
    same: set[str] = set()
    in_doubt: set[str] = set()
    for pick in (pick for pick in given.picks if pick.name in twins):
        old, twin = before[pick.name], twins[pick.name]
        if _terms(given, old) == _terms(new, after[twin.name]):
            (same if old.manual or pick.shown == twin.shown else in_doubt).add(pick.name)
    if in_doubt:
        trial = {name: new.sources[twins[name].name] for name in same | in_doubt}
        same |= in_doubt - set(_losing(replace(given, sources={**given.sources, **trial})))
    checks = version.checks | dict.fromkeys(same, latest.folder)
    points = version.points | {name: twin.points for name, twin in twins.items()}
    return marked_by(version.id, version.folder, checks, points)


def _terms(homework: Homework, question: Question) -> object:
    """What a check holds students to besides their answers' values."""
    kinds = [step.kind for step in question.steps] or question.kind
    barred = [sorted(step.barred) for step in question.steps if isinstance(step, Function)]
    # A letter means only what the text says that it does.
    lettered = any(step.kind in ("choice", "proof") for step in question.steps)
    return kinds, barred, lettered and words(homework.handout.prompts[question.name])


def _losing(homework: Homework) -> Iterator[str]:
    """The questions on which one of the solution's right answers is not plainly right."""
    solution = homework.solution
    jobs = [Job(None, solved_cells(homework))]
    for turn in range(max(len(worked.alternatives) for worked in solution.values())):
        answers = {n: b.text for n, w in solution.items() for b in w.alternatives[turn : turn + 1]}
        jobs.append(Job(None, solved_cells(homework, answers)))
    try:
        homework.assignment  # noqa: B018
    except (ValueError, LinmodError):
        yield from solution  # The new checks do not even fit together with the old.
        return
    for _, result in grade_all(homework, jobs):
        # A right answer has feedback only when it is credited for following from a wrong one.
        yield from (q.name for q in result.questions if q.status != "correct" or q.feedback)
