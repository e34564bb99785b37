"""How late an attempt is. It is worked out afresh each time, so no penalty is ever stored."""

from collections.abc import Iterable
from datetime import timedelta

from autograder.course.settings import Course
from autograder.gradebook.attempts import Attempt
from autograder.gradebook.students import Student


def as_uploaded(current: Attempt, attempts: Iterable[Attempt]) -> Attempt:
    """The attempt whose lateness and LMS name count: a TA's mended copy keeps the upload's."""
    uploads = [attempt for attempt in attempts if attempt.source != "file"]
    if current.source != "file" or not uploads:
        return current
    return max(uploads, key=lambda attempt: (attempt.upload_order, attempt.id))


def days_late(course: Course, assignment: str, student: Student, attempt: Attempt) -> int | None:
    """After any extension. None if there is a sign that it was late, but not by how much."""
    due = course.due.get(assignment)
    extra = timedelta(days=student.extra_days)
    submitted = attempt.submitted
    if attempt.days_late is not None:
        supplied = timedelta(days=attempt.days_late)
        if not due or not supplied:
            return course.late.days(supplied - extra)
        # Counted from the due date of that time, so that moving the date forgives them.
        submitted = (attempt.days_late_from or due).astimezone(due.tzinfo) + supplied
    elif due and not submitted and student.people and attempt.source == "moodle":
        person = student.people[0]
        if person.submitted_text and not person.submitted:
            return None
        submitted = person.submitted and person.submitted.replace(tzinfo=due.tzinfo)
    if not (due and submitted):
        return None if attempt.flagged_late else 0
    # Within one zone Python subtracts clock times, so a day stays a day when the clocks change.
    deadline = max(due + extra, (student.due or due).astimezone(due.tzinfo))
    return course.late.days(submitted.astimezone(due.tzinfo) - deadline)
