"""Find the written answers and plots in a submission, by the handout's own words around them.

The first line of each handout cell is a landmark. An answer is whatever the student added between
a question's prompt and the next landmark, so cell boundaries, ids and metadata play no part.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from autograder.notebook.cells import Cell
from autograder.notebook.handout import Handout, HandoutCell

PLACEHOLDER = re.compile(r"[*_]{0,3}Your answer here\.?[*_]{0,3}")
# What Jupytext and nbconvert put between cells when they write a .py file.
CELL_MARKER = re.compile(r"(%%|In\[[\d ]*\]:)")
DRAWING = re.compile(r"\b(plt|sns|ax\w*)(\[.{0,20}\])?\.\w+\(|\.plot\b")
MAX_LINES = 100_000
"""A longer notebook is not searched, and is left to a person."""
WORDS_IN_A_REMARK = 15
"""A run of comments that is longer than this may be a written answer in the wrong place."""


@dataclass(frozen=True)
class Found:
    cells: tuple[int, ...]
    """The indices of the cells that hold the answer."""
    text: str
    """The answer as Markdown, with code fenced."""
    sure: bool
    """False when some of the answer may be elsewhere: a person must see the whole notebook."""
    blank: bool
    """Only ever true when `sure` is."""


class _Line(NamedTuple):
    cell: int
    code: bool
    text: str


@dataclass
class _Stretch:
    """All that lies between one landmark and the next."""

    landmark: int
    lines: list[_Line] = field(default_factory=list)


@dataclass(frozen=True)
class _Question:
    prompt: int
    following: int
    """The landmark that ends the answer; the number of cells if there is none."""
    plot: bool
    stub: frozenset[str]


@dataclass(frozen=True)
class _Layout:
    size: int
    by_source: dict[str, int]
    by_first_line: dict[str, int]
    code: frozenset[int]
    lines: dict[int, Counter[str]]
    ours: frozenset[str]
    questions: dict[str, _Question]


def find_answers(handout: Handout, cells: Sequence[Cell]) -> dict[str, Found]:
    """The answer to each question that a person marks."""
    layout = _layout(tuple(handout.cells))
    if sum(cell.source.count("\n") for cell in cells) > MAX_LINES:
        return dict.fromkeys(layout.questions, Found((), "", sure=False, blank=False))
    stretches = _stretches(layout, cells)
    landmarks = [stretch.landmark for stretch in stretches] + [layout.size]
    prompts = {question.prompt for question in layout.questions.values()}
    stray = [
        line
        for stretch in stretches
        if stretch.landmark not in prompts
        for line in stretch.lines
        if _key(line.text) not in layout.ours and not CELL_MARKER.match(_key(line.text))
    ]
    stray_prose = _has_prose(stray)
    stray_plot = any(DRAWING.search(line.text) for line in stray if line.code)
    in_order = all(before <= after for before, after in pairwise(landmarks))

    regions: dict[int, list[_Line]] = defaultdict(list)
    for stretch in stretches:
        regions[stretch.landmark] += stretch.lines
    # An answer cell that is gone from its place may be lying in another question's.
    displaced = any(
        not any(_key(line.text) for line in regions[question.prompt])
        for question in layout.questions.values()
        if question.stub
    )

    found = {}
    for name, question in layout.questions.items():
        lines = [line for line in regions[question.prompt] if not _is_marker(line)]
        added = [line for line in lines if (key := _key(line.text)) and key not in question.stub]
        ends = {after for at, after in pairwise(landmarks) if at == question.prompt}
        elsewhere = stray_plot if question.plot else stray_prose
        sure = (
            ends - {question.prompt} == {question.following}
            and not displaced
            and not (elsewhere and not (added and in_order))
        )
        found[name] = Found(
            cells=tuple(sorted({line.cell for line in lines if line.text.strip()})),
            text=_markdown(lines, question.plot) if added else "",
            sure=sure,
            blank=sure and not added,
        )
    return found


def _key(line: str) -> str:
    """A line without the marks that a .py file puts round Markdown."""
    return line.strip('#" \t')


def _is_marker(line: _Line) -> bool:
    return line.code and line.text.startswith("#") and bool(CELL_MARKER.match(_key(line.text)))


def _keys(source: str) -> list[str]:
    return [key for line in source.split("\n") if (key := _key(line))]


@lru_cache(maxsize=32)
def _layout(cells: tuple[HandoutCell, ...]) -> _Layout:
    checked = {cell.question for cell in cells if cell.role == "check"}
    lines = {
        index: keys
        for index, cell in enumerate(cells)
        if cell.role != "answer" and (keys := _keys(cell.source))
    }
    starts = Counter(keys[0] for keys in lines.values())
    starts.update(key for cell in cells if cell.role == "answer" for key in _keys(cell.source))
    landmarks = [index for index, keys in lines.items() if starts[keys[0]] == 1]
    questions = {}
    for index, cell in enumerate(cells):
        if cell.role == "answer" and cell.question not in checked:
            questions[cell.question] = _Question(
                prompt=max(at for at in landmarks if at < index),
                following=min((at for at in landmarks if at > index), default=len(cells)),
                plot=cell.kind == "code",
                stub=frozenset(_keys(cell.source)),
            )
    # A cell that starts like another is no landmark, and counts as more of the one before it.
    owned: dict[int, Counter[str]] = defaultdict(Counter)
    for index, keys in lines.items():
        owned[max((at for at in landmarks if at <= index), default=-1)].update(keys)
    return _Layout(
        size=len(cells),
        by_source={cells[index].source: index for index in landmarks},
        by_first_line={lines[index][0]: index for index in landmarks},
        code=frozenset(index for index in landmarks if cells[index].kind == "code"),
        lines=dict(owned),
        ours=frozenset(key for cell in cells for key in _keys(cell.source)),
        questions=questions,
    )


def _stretches(layout: _Layout, cells: Sequence[Cell]) -> list[_Stretch]:
    """Cut the notebook at the landmarks, leaving out the lines of the landmarks' own cells."""
    stretches = [_Stretch(-1)]
    unseen: dict[str, int] = {}
    for index, cell in enumerate(cells):
        here = stretches[-1]
        if (landmark := layout.by_source.get(cell.source)) is not None:
            stretches.append(_Stretch(landmark))
            unseen = dict(layout.lines[landmark])
            for key in _keys(cell.source):
                unseen[key] -= 1
            continue
        for text in cell.source.replace("\r", "").split("\n"):
            key = _key(text)
            landmark = layout.by_first_line.get(key)
            # An earlier line of our code, such as an import, is often typed again in an answer.
            if landmark is not None and (landmark > here.landmark or landmark not in layout.code):
                here = _Stretch(landmark)
                stretches.append(here)
                unseen = dict(layout.lines[landmark])
            if unseen.get(key):
                unseen[key] -= 1
            else:
                here.lines.append(_Line(index, cell.kind == "code", text))
    return stretches


def _has_prose(lines: list[_Line]) -> bool:
    words = 0
    for line in lines:
        if not line.code and line.text.strip():
            return True
        is_code = not line.text.lstrip().startswith(("#", '"""'))
        words = 0 if is_code else words + len(_key(line.text).split())
        if words > WORDS_IN_A_REMARK:
            return True
    return False


def _markdown(lines: list[_Line], plot: bool) -> str:
    blocks = []
    for (_, code), group in groupby(lines, lambda line: (line.cell, line.code)):
        texts = [PLACEHOLDER.sub("", line.text) for line in group]
        if code and not plot and all(text.lstrip()[:1] in ("#", "") for text in texts):
            code, texts = False, [text.lstrip().removeprefix("#").strip() for text in texts]
        block = "\n".join(texts).strip("\n").rstrip()
        if block:
            blocks.append(f"````python\n{block}\n````" if code else block.removeprefix(" "))
    return "\n\n".join(blocks)
