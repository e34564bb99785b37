"""The gradebook: every attempt, result, mark and change, in one SQLite file.

    with open_gradebook(course_directory) as book:
        everyone = standings(book, "cholesky_ridge")
        for concern in concerns(book, "cholesky_ridge", everyone):
            print(concern.students, concern.message)

Only `update.grade_downloads` runs students' code, so it is not imported here.
"""

from autograder.gradebook.attempts import (
    Answer,
    Attempt,
    attempt_answers,
    attempt_cells,
    attempt_files,
    list_attempts,
)
from autograder.gradebook.attention import Concern, concerns
from autograder.gradebook.marks import (
    TOTAL,
    Entry,
    save_comment,
    save_mark,
    save_override,
    used_comments,
)
from autograder.gradebook.rubric import Conflict, Item, add_item, edit_item, rubric_items
from autograder.gradebook.standing import (
    Hold,
    Mark,
    Standing,
    Written,
    standings,
    student_marks,
    written_queue,
)
from autograder.gradebook.store import Change, Gradebook, Question, open_gradebook

__all__ = [
    "TOTAL",
    "Answer",
    "Attempt",
    "Change",
    "Concern",
    "Conflict",
    "Entry",
    "Gradebook",
    "Hold",
    "Item",
    "Mark",
    "Question",
    "Standing",
    "Written",
    "add_item",
    "attempt_answers",
    "attempt_cells",
    "attempt_files",
    "concerns",
    "edit_item",
    "list_attempts",
    "open_gradebook",
    "rubric_items",
    "save_comment",
    "save_mark",
    "save_override",
    "standings",
    "student_marks",
    "used_comments",
    "written_queue",
]
