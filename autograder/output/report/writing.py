"""Gather the class's results into the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from autograder.course.releases import load_release
from autograder.errors import LinmodError
from autograder.gradebook import Question, Standing, concerns, open_gradebook, standings
from autograder.output.pages.layout import check_replaceable, templates
from autograder.output.report import patterns
from autograder.output.report.statistics import Array, difficulty, discrimination, histogram

UNSETTLED = ("unmarked", "grader_error")
# With one of these holds, a student's marks say more about the grader than about the student.
UNSOUND = ("unreadable", "ungraded", "package", "grader_error")


class Row(NamedTuple):
    question: Question
    difficulty: float | None
    discrimination: float | None
    statuses: Counter[str]


def write_report(course: Path, assignment: str, out: Path) -> None:
    with open_gradebook(course) as book, book.transaction(write=False):
        questions = book.questions(assignment)
        everyone = standings(book, assignment)
        shared_ids = [c for c in concerns(book, assignment, everyone) if c.kind == "shared_id"]
    graded = [standing for standing in everyone if _is_graded(standing)]
    if not graded:
        raise LinmodError(f"no submission of {assignment} has been graded, so there is no report")
    scores = np.array(
        [[np.nan if m.status in UNSETTLED else m.score for m in s.marks] for s in graded]
    )
    # Totals leave out a question until it is marked for everyone, so that they stay comparable.
    waiting = np.isnan(scores).any(axis=0)
    kept = np.array([not question.dropped for question in questions])
    counted = kept & ~waiting
    totals = scores[:, counted].sum(axis=1)
    most = float(np.array([question.points for question in questions])[counted].sum())
    asked = load_release(book.course, assignment).latest.assignment.questions
    groups = patterns.unexplained_groups(graded)
    rare = patterns.rare_limit(len(graded))
    page = templates("autograder.output.report").get_template("report.html")
    text = page.render(
        handout=load_release(book.course, assignment).latest.handout,
        size=len(graded),
        left_out=len(everyone) - len(graded),
        waiting=[questions[column].name for column in np.flatnonzero(kept & waiting)],
        most=most,
        mean=float(totals.mean()),
        quartiles=np.percentile(totals, [25, 50, 75]).tolist(),
        bins=histogram(totals, most),
        rows=list(_rows(questions, graded, scores, np.flatnonzero(counted).tolist())),
        mistakes=patterns.named_mistakes(graded),
        hints={question.name: question.hints for question in asked},
        groups=groups,
        rare=rare,
        leads=patterns.leads(groups, rare, {q.name for q in asked if q.kind == "choice"}),
        shared_ids=shared_ids,
        names={s.student: f"{s.name} ({s.student})" if s.name else s.student for s in everyone},
    )
    try:
        check_replaceable(out)
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, "utf-8", errors="replace")
    except OSError as error:
        raise LinmodError(f"{out}: {error.strerror}") from None


def _is_graded(standing: Standing) -> bool:
    unsound = any(hold.kind in UNSOUND for hold in standing.holds)
    return bool(standing.result) and not standing.excused and not unsound


def _rows(
    questions: Sequence[Question], graded: Sequence[Standing], scores: Array, counted: list[int]
) -> Iterator[Row]:
    for column, question in enumerate(questions):
        others = scores[:, [other for other in counted if other != column]]
        yield Row(
            question,
            difficulty(scores[:, column], question.points),
            discrimination(scores[:, column], others),
            Counter(standing.marks[column].status for standing in graded),
        )
