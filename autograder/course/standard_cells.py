"""The cells that every handout has, besides its author's."""

from autograder.notebook.handout import HandoutCell
from autograder.questions import Question
from autograder.selfcheck.handin import NAME as LAST_CHECK
from autograder.selfcheck.personal import CODE_VARIABLE, ID_VARIABLE

PLACEHOLDER = "*Your answer here.*"
SET_UP = "import otter\n\ngrader = otter.Notebook()"
BLANK_ID = f"{ID_VARIABLE} = ..."

_INSTRUCTIONS = """\
**How this notebook works.** Replace each `...` with your work, keep the names that are given, \
and run the `grader.check` cell below it. The check of a function or a formula tries it on a \
published example. The check of a number or a choice looks only at its form; its value is judged \
after you hand in. Compute a number or type it: four significant figures are enough. If a later \
answer follows rightly from an earlier error of yours, it keeps its marks. A question in \
passing, with no cell for its answer, is not marked. `README.md` says how to start, also on \
Colab."""

_IDENTIFY = """\
from selfcheck.personal import my_numbers

{blank_id}  # Your student id, in quotes. It picks your numbers.
{variable} = "{code}"  # Leave this as it is.

my = my_numbers({id_variable})
my"""

_HAND_IN = """\
## Before you hand in

Save the notebook, then run the cell below. It runs what you saved from the top, as grading will, \
and lists anything that is blank or fails. Then hand in this `.ipynb` file, with its plots \
showing."""


def opening(id_line: str) -> list[HandoutCell]:
    """`id_line` is a comment that must stay in a code cell, where no editor drops it."""
    return [
        HandoutCell("markdown", _INSTRUCTIONS, "text"),
        HandoutCell("code", f"{SET_UP}\n{id_line}".strip(), "given"),
    ]


def identification(numbers_code: str) -> list[HandoutCell]:
    """After the prompt of the first question that has personal numbers."""
    source = _IDENTIFY.format(
        blank_id=BLANK_ID, variable=CODE_VARIABLE, code=numbers_code, id_variable=ID_VARIABLE
    )
    return [HandoutCell("code", source, "given")]


def after_answer(question: Question) -> list[HandoutCell]:
    if question.manual:
        return []
    return [HandoutCell("code", f'grader.check("{question.name}")', "check", question.name)]


def closing() -> list[HandoutCell]:
    return [
        HandoutCell("markdown", _HAND_IN, "text"),
        HandoutCell("code", f'grader.check("{LAST_CHECK}")', "check"),
    ]
