"""`python -m benchmarks.copies NAME FOLDER`: how well the report finds disguised copies.

FOLDER holds independent solutions to the homework NAME, as notebooks or scripts. Each in turn gets
a copier, in a class of all the honest solutions. A copy counts as found if the two are a lead, and
as ranked first if that lead is also stronger than any between honest solutions.
"""

import argparse
import ast
import random
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from autograder.course.homework import Homework
from autograder.course.releases import load_release
from autograder.course.settings import load_course
from autograder.notebook.cells import Cell
from autograder.notebook.reading import read_cells
from autograder.output.report.leads.finding import model_cells
from autograder.output.report.leads.similar_work import OwnedCells, similar_work

Disguise = Callable[[list[Cell], random.Random], list[Cell]]
_REMARKS = ("check the shapes", "as in the notes", "main step", "tidy this later", "see lecture")


def _rewritten(cells: list[Cell], change: Callable[[ast.Module], ast.Module]) -> list[Cell]:
    """Through Python's own parser, which also drops the comments and redoes spacing and quotes."""
    result = []
    for cell in cells:
        source = cell.source
        if cell.kind == "code":
            with suppress(SyntaxError):
                source = ast.unparse(change(ast.parse(source)))
        result.append(Cell(cell.kind, source))
    return result


def renamed(cells: list[Cell], rng: random.Random) -> list[Cell]:
    """Every variable and parameter that the notebook binds."""
    names: dict[str, str] = {}

    def collect(tree: ast.Module) -> ast.Module:
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names[node.id] = f"v{rng.getrandbits(20):x}"
            elif isinstance(node, ast.arg):
                names[node.arg] = f"p{rng.getrandbits(20):x}"
        return tree

    def rename(tree: ast.Module) -> ast.Module:
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = names.get(node.id, node.id)
            elif isinstance(node, ast.arg):
                node.arg = names[node.arg]
        return tree

    _rewritten(cells, collect)
    names.pop("student_id", None)
    return _rewritten(cells, rename)


def recommented(cells: list[Cell], rng: random.Random) -> list[Cell]:
    def remark(line: re.Match[str]) -> str:
        return f"{line[0]}  # {rng.choice(_REMARKS)}" if rng.random() < 0.4 else line[0]

    return [
        Cell("code", re.sub(r".+", remark, cell.source)) if cell.kind == "code" else cell
        for cell in _rewritten(cells, lambda tree: tree)
    ]


def reordered(cells: list[Cell], rng: random.Random) -> list[Cell]:
    return rng.sample(cells, len(cells))


def all_three(cells: list[Cell], rng: random.Random) -> list[Cell]:
    return reordered(recommented(renamed(cells, rng), rng), rng)


def code_only(cells: list[Cell], rng: random.Random) -> list[Cell]:
    return all_three([cell for cell in cells if cell.kind == "code"], rng)


def half_the_code(cells: list[Cell], rng: random.Random) -> list[Cell]:
    return [cell for cell in code_only(cells, rng) if rng.random() < 0.5]


DISGUISES: dict[str, Disguise] = {
    "Renamed variables": renamed,
    "New comments": recommented,
    "Reordered cells": reordered,
    "All three": all_three,
    "All three, and no prose copied": code_only,
    "All three, no prose and half the cells": half_the_code,
}


def trial(homework: Homework, honest: Sequence[OwnedCells], disguise: Disguise) -> tuple[int, int]:
    """How many of the copies were found, and how many were ranked above every honest pair."""
    found = first = 0
    for source in honest:
        copy = OwnedCells("copier", disguise(list(source.cells), random.Random(source.whose)))
        leads = similar_work([*honest, copy], homework.handout.cells, model_cells(homework))
        pairs = [set(lead.students) for lead in leads if len(lead.students) > 1]
        wanted = {source.whose, copy.whose}
        found += any(wanted <= pair for pair in pairs)
        first += bool(pairs and wanted <= pairs[0])
    return found, first


def large_class(homework: Homework, honest: Sequence[OwnedCells], size: int) -> list[OwnedCells]:
    """Each has the handout and one honest solution, with some of its numbers and words changed."""
    rng, work = random.Random(0), []
    words = re.findall(r"[a-z]{4,}", " ".join(cell.source for cell in homework.handout.cells))

    def vary(found: re.Match[str]) -> str:
        other = str(rng.randrange(40)) if found[0].isdigit() else rng.choice(words)
        return other if rng.random() < 0.4 else found[0]

    for number in range(size):
        own = [
            Cell(cell.kind, re.sub(r"\d+|[a-z]{4,}", vary, cell.source))
            for cell in rng.choice(honest).cells
        ]
        work.append(OwnedCells(str(number), [*homework.handout.cells, *own]))
    return work


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.copies", description=__doc__)
    parser.add_argument("name")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--course", type=Path, default=Path())
    parser.add_argument("--time", type=int, metavar="N", help="also time a class of this size")
    options = parser.parse_args()
    homework = load_release(load_course(options.course), options.name).latest
    honest = [
        OwnedCells(str(path.relative_to(options.folder)), read_cells(path.name, path.read_bytes()))
        for path in sorted(options.folder.rglob("*"))
        if path.suffix in (".ipynb", ".py") and path.parent.name not in ("selfcheck", "tests")
    ]
    if len(honest) < 3:
        parser.error(f"{options.folder} must hold at least three .ipynb or .py files")
    print("| Disguise | Copies | Found | Above every honest pair |\n|---|---|---|---|")
    for label, disguise in DISGUISES.items():
        found, first = (count / len(honest) for count in trial(homework, honest, disguise))
        print(f"| {label} | {len(honest)} | {found:.0%} | {first:.0%} |", flush=True)
    leads = similar_work(honest, homework.handout.cells, model_cells(homework))
    print(f"\nLeads among the {len(honest)} honest solutions alone: {len(leads)}")
    for lead in leads[:5]:
        print(f"  {', '.join(lead.students)} ({lead.strength:.0f}): {lead.why}")
    if options.time:
        work, start = large_class(homework, honest, options.time), time.process_time()
        similar_work(work, homework.handout.cells, model_cells(homework))
        print(f"\n{options.time:,} notebooks: {time.process_time() - start:.1f} s of CPU")


if __name__ == "__main__":
    main()
