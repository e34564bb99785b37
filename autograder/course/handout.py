"""The student's notebook: the stub, with its numbering, points, checks and instructions added."""

import re
from collections.abc import Iterator
from functools import cache

from autograder.course import standard_cells
from autograder.course.blocks import Block, check_signatures, check_syntax, read_blocks
from autograder.course.checks import load_assignment
from autograder.course.sources import fault, stub_path
from autograder.notebook.handout import Handout, HandoutCell
from autograder.questions import Question

_QUESTION = re.compile(r"(#+) +(.*?) *\{#(\w+)\} *(?:\n|$)")


@cache
def load_handout(name: str, numbers_code: str = "") -> Handout:
    path = stub_path(name)
    builder = _Builder(name, numbers_code)
    blocks = read_blocks(path)
    if not blocks or not (title := re.match(r"# +(.+)", blocks[0].text)):
        raise fault(path, 1, "it must start with a title, `# ...`")
    cells = [
        HandoutCell("markdown", blocks[0].text, "text"),
        *standard_cells.opening(""),
        *(cell for block in blocks[1:] for cell in builder.cells(block)),
        *standard_cells.closing(),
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
            yield from standard_cells.identification(self.numbers_code)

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
            yield HandoutCell("markdown", standard_cells.PLACEHOLDER, "answer", question.name)
        else:
            yield HandoutCell("code", block.text, "answer", question.name)
        yield from standard_cells.after_answer(question)
