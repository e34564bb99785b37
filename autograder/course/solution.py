"""The solution: each question's answer and working, with what the audit and the TAs need."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from autograder.course.blocks import Block, check_signatures, check_syntax, read_blocks
from autograder.course.checks import load_assignment
from autograder.course.sources import fault, solution_path
from autograder.questions import Question

_ROLES = ("", "answer", "alternative", "wrong", "rubric", "equivalent")


@dataclass(frozen=True)
class RubricItem:
    text: str
    points: float


@dataclass(frozen=True)
class Worked:
    answer: str
    line: int
    place: str
    """The file and line of the answer."""
    explanation: str
    rubric: tuple[RubricItem, ...]
    alternatives: tuple[Block, ...]
    wrong: tuple[Block, ...]
    """Each has, as its `argument`, the name of the declared mistake that it makes, if any."""
    equivalent: Mapping[str, str]
    """Mutants of the answer that are right too, and why."""


@cache
def load_solution(name: str) -> dict[str, Worked]:
    path = solution_path(name)
    questions = {question.name: question for question in load_assignment(name).questions}
    sections: dict[str, list[Block]] = {}
    current: list[Block] = []
    for block in read_blocks(path):
        if block.role not in _ROLES:
            raise fault(path, block.line, f"`{block.role}` is not one of {', '.join(_ROLES[1:])}")
        if block.language == "python":
            check_syntax(path, block)
        if not block.language and (heading := re.match(r"## +(.*)", block.text)):
            title = heading[1].strip("` ")
            if title not in questions or title in sections:
                raise fault(path, block.line, f"`{title}` is not a question, or comes twice")
            current = sections[title] = []
            block = Block(block.line, block.text[heading.end() :].strip())
        current.append(block)
    for missing in questions.keys() - sections.keys():
        raise fault(path, None, f"there is no heading `## {missing}`")
    return {name: _worked(path, question, sections[name]) for name, question in questions.items()}


def _worked(path: Path, question: Question, blocks: list[Block]) -> Worked:
    by_role = {role: [block for block in blocks if block.role == role] for role in _ROLES}
    if len(by_role["answer"]) != 1:
        raise fault(path, blocks[0].line, f"`{question.name}` needs exactly one `answer` block")
    check_signatures(path, by_role["answer"][0], question)
    mistakes = {title.partition(": ")[2] for title in question.hints}
    for block in by_role["wrong"]:
        if block.argument and block.argument not in mistakes:
            raise fault(path, block.line, f'the checks name no mistake "{block.argument}" here')
    rubric = tuple(
        RubricItem(text, float(points))
        for points, text in _lines(
            path, by_role["rubric"], r"(\d+(?:\.\d+)?): (.+)", "POINTS: text"
        )
    )
    total, wanted = sum(item.points for item in rubric), question.points * question.manual
    if abs(total - wanted) > 1e-9:
        cause = f"the rubric of `{question.name}` adds up to {total:g}, not {wanted:g}"
        raise fault(path, blocks[0].line, cause)
    prose = [f"```python\n{b.text}\n```" if b.language else b.text for b in by_role[""]]
    return Worked(
        answer=by_role["answer"][0].text,
        line=by_role["answer"][0].line,
        place=f"{path}:{by_role['answer'][0].line}",
        explanation="\n\n".join(prose).strip(),
        rubric=rubric,
        alternatives=tuple(by_role["alternative"]),
        wrong=tuple(by_role["wrong"]),
        equivalent=dict(_lines(path, by_role["equivalent"], r"(.+?) +# (.+)", "MUTANT  # reason")),
    )


def _lines(path: Path, blocks: list[Block], pattern: str, shape: str) -> list[tuple[str, str]]:
    pairs = []
    for block in blocks:
        for number, line in enumerate(block.text.splitlines(), block.line + 1):
            if match := re.fullmatch(pattern, line.strip()):
                pairs.append((match[1], match[2]))
            elif line.strip():
                raise fault(path, number, f"each line of this block must read `{shape}`")
    return pairs
