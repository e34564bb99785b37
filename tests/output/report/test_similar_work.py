"""The solutions in independent/ are model-written, each in its own way."""

import random
from pathlib import Path

import pytest

from autograder.notebook.cells import Cell
from autograder.notebook.reading import read_cells
from autograder.output.report.leads.finding import model_cells
from autograder.output.report.leads.similar_work import OwnedCells, similar_work
from benchmarks import copies
from tests.classroom import HOMEWORK

GIVEN = [Cell(cell.kind, cell.source) for cell in HOMEWORK.handout.cells]
HONEST = [
    OwnedCells(path.stem, read_cells(path.name, path.read_bytes()))
    for path in sorted(Path(__file__).with_name("independent").glob("*.py"))
]


def leads(*others):
    return similar_work([*HONEST, *others], GIVEN, model_cells(HOMEWORK))


@pytest.mark.parametrize("disguise", [copies.all_three, copies.code_only])
def test_a_disguised_copy_ranks_above_every_honest_pair(disguise):
    assert copies.trial(HOMEWORK, HONEST, disguise) == (len(HONEST), len(HONEST))


def test_one_copied_answer_is_shown_beside_its_source():
    (source,) = [cell for cell in HONEST[3].cells if "def cholesky_factor" in cell.source]
    (copy,) = copies.renamed([source], random.Random(0))
    (lead,) = [lead for lead in leads(OwnedCells("x", [copy])) if "x" in lead.students]
    ((left, right),) = lead.excerpts
    assert (lead.students, left.whose, right.whose) == (("d", "x"), "d", "x")
    assert "".join(text for text, _ in right.runs) == copy.source
    assert "out[row][col]" in "".join(text for text, shared in left.runs if shared)


def test_copied_prose_is_a_lead():
    (lead,) = [
        lead for lead in leads(OwnedCells("x", HONEST[1].cells[-1:])) if "x" in lead.students
    ]
    assert lead.students == ("b", "x") and "prose" in lead.why


def test_a_copy_of_the_model_solution_is_a_lead():
    first, *_ = leads(OwnedCells("x", copies.all_three(model_cells(HOMEWORK), random.Random(0))))
    assert first.students == ("x",) and "the model solution" in first.why


def test_given_code_and_short_answers_count_for_nothing():
    short = [Cell("code", "w = np.linalg.solve(A, b)"), Cell("markdown", "Both go to zero.")]
    edited = [Cell(cell.kind, f"{cell.source}\n# mine") for cell in GIVEN]
    work = [
        OwnedCells("x", GIVEN + short),
        OwnedCells("y", edited + short),
        OwnedCells("z", edited),
    ]
    assert similar_work(work, GIVEN) == []


def test_an_exact_copy_is_found_though_each_of_its_answers_is_common():
    def student(name, remark):
        return OwnedCells(name, [*HONEST[0].cells, Cell("code", f"# {remark}")])

    work = [student(f"s{number}", number) for number in range(20)] + [student("copier", 7)]
    assert similar_work(work, GIVEN)[0].students == ("s7", "copier")


@pytest.mark.parametrize("source", ["'''", '"\\', "(" * 5000, "$" * 9000, "\0\ud800 é = 1", ""])
def test_broken_cells_are_read_like_any_others(source):
    cells = [Cell("code", source), Cell("markdown", source)]
    assert similar_work([OwnedCells("x", cells), OwnedCells("y", [])], GIVEN) == []
