"""The student's notebook: the stub, with its numbering, points, checks and instructions added."""

import re
from collections.abc import Iterator
from functools import cache

from autograder.course.blocks import Block, check_signatures, check_syntax, read_blocks
from autograder.course.checks import load_assignment
from autograder.course.sources import fault, stub_path
from autograder.notebook.handout import Handout, HandoutCell
from autograder.questions import Question
from autograder.selfcheck.handin import NAME as LAST_CHECK
from autograder.selfcheck.personal import CODE_VARIABLE, ID_VARIABLE

PLACEHOLDER = "*Your answer here.*"
SET_UP = "import otter\n\ngrader = otter.Notebook()"
BLANK_ID = f"{ID_VARIABLE} = ..."

_QUESTION = re.compile(r"(#+) +(.*?) *\{#(\w+)\} *(?:\n|$)")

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


@cache
def load_handout(name: str, numbers_code: str = "") -> Handout:
    path = stub_path(name)
    builder = _Builder(name, numbers_code)
    blocks = read_blocks(path)
    if not blocks or not (title := re.match(r"# +(.+)", blocks[0].text)):
        raise fault(path, 1, "it must start with a title, `# ...`")
    cells = [
        HandoutCell("markdown", blocks[0].text, "text"),
        HandoutCell("markdown", _INSTRUCTIONS, "text"),
        HandoutCell("code", SET_UP, "given"),
        *(cell for block in blocks[1:] for cell in builder.cells(block)),
        HandoutCell("markdown", _HAND_IN, "text"),
        HandoutCell("code", f'grader.check("{LAST_CHECK}")', "check"),
    ]
    builder.expect_answered(None)
    if builder.waiting:
        raise fault(path, None, f"no heading ends in {{#{builder.waiting[0].name}}}")
    return Handout(title[1], tuple(cells), builder.titles, builder.prompts)


class _Builder:
    def __init__(self, name: str, numbers_code: str) -> None:
        self.path = stub_path(name)
        self.numbers_code = numbers_code
        self.waiting = list(load_assignment(name).questions)
        self.open: Question | None = None
        self.identified = False
        self.titles: dict[str, str] = {}
        self.prompts: dict[str, str] = {}

    def cells(self, block: Block) -> Iterator[HandoutCell]:
        if block.language == "python":
            check_syntax(self.path, block)
        if block.role == "answer":
            yield from self.answer(block)
        elif block.role:
            raise fault(self.path, block.line, f"a stub has no `{block.role}` blocks")
        elif block.language:
            yield HandoutCell("code", block.text, "given")
        elif heading := _QUESTION.match(block.text):
            yield from self.prompt(block, heading)
        else:
            yield HandoutCell("markdown", block.text, "text")

    def expect_answered(self, line: int | None) -> None:
        if self.open:
            raise fault(self.path, line, f"`{self.open.name}` has no `answer` block")

    def prompt(self, block: Block, heading: re.Match[str]) -> Iterator[HandoutCell]:
        self.expect_answered(block.line)
        level, title, name = heading.groups()
        if not self.waiting or self.waiting[0].name != name:
            expected = f"`{self.waiting[0].name}`" if self.waiting else "no more questions"
            raise fault(self.path, block.line, f"the checks have {expected} here, not `{name}`")
        self.open = question = self.waiting.pop(0)
        self.titles[name], self.prompts[name] = title, block.text[heading.end() :].strip()
        points = f"{question.points:g} point{'' if question.points == 1 else 's'}"
        text = f"{level} Question {len(self.titles)}. {title} ({points})\n\n{self.prompts[name]}"
        yield HandoutCell("markdown", text, "prompt", name)
        if question.personal and not self.identified:
            self.identified = True
            source = _IDENTIFY.format(
                blank_id=BLANK_ID,
                variable=CODE_VARIABLE,
                code=self.numbers_code,
                id_variable=ID_VARIABLE,
            )
            yield HandoutCell("code", source, "given")

    def answer(self, block: Block) -> Iterator[HandoutCell]:
        question, self.open = self.open, None
        if not question:
            raise fault(self.path, block.line, "this answer follows no heading ending in {#name}")
        language = "markdown" if question.kind == "written" else "python"
        if block.language != language:
            raise fault(self.path, block.line, f"`{question.name}` needs ```{language} answer")
        for variable in question.variables:
            if not re.search(rf"(?m)^(def {variable}\(|{variable} = )", block.text):
                raise fault(
                    self.path, block.line, f"this block must have `{variable} = ...` or its `def`"
                )
        check_signatures(self.path, block, question)
        if question.kind == "written":
            yield HandoutCell("markdown", PLACEHOLDER, "answer", question.name)
        else:
            yield HandoutCell("code", block.text, "answer", question.name)
        if not question.manual:
            yield HandoutCell("code", f'grader.check("{question.name}")', "check", question.name)
