"""New names for the variables that two assignments of one homework both use."""

import ast
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence

from autograder.course.checks import declared_checks
from autograder.course.selection import Selection
from autograder.course.variables import Renaming, variables


def renamings(selections: Sequence[Selection]) -> list[Renaming]:
    """One for each. Answers keep their names before given variables do, and the first to come."""
    if len(selections) == 1:
        return [Renaming({}, {})]
    ranked = [_ranked(selection) for selection in selections]
    in_use = {name for ranks in ranked for rank in ranks for name in rank}
    holders: dict[str, tuple[int, str]] = {}
    new: list[dict[str, str]] = [{} for _ in selections]
    for rank, (index, selection) in itertools.product(range(4), enumerate(selections)):
        for name, meaning in sorted(ranked[index][rank].items()):
            holder, held_as = holders.get(name, (index, meaning))
            if holder != index and not (meaning and meaning == held_as) and name not in new[index]:
                new[index][name] = _unused(name, selection, in_use)
            elif rank < 3:
                holders.setdefault(name, (index, meaning))
    personal = _personal(selections)
    return [Renaming(names, my) for names, my in zip(new, personal, strict=True)]


def _ranked(selection: Selection) -> list[dict[str, str]]:
    """Answers; given variables; the solution's own that outlast their cell; and those that do not.

    Each has its meaning, if that is the same wherever it stands, as an import's is.
    """
    questions = [selection.questions[name] for name in selection.taken]
    pieces = {at for name in selection.taken for at in selection.brought(name)[0]}
    given = [p.text for at in sorted(pieces) if (p := selection.pieces[at]).role == "given"]
    worked = [selection.worked(each.name) for each in questions if each.kind != "written"]
    solved = [each.answer for each in worked]
    solved += [block.text for each in worked for block in (*each.alternatives, *each.wrong)]
    answers = {name: "" for each in questions for name in (each.name, *each.variables)}
    scratch = _meanings(solved)
    lasting = {name for code in solved for name in variables(code).reads}
    return [answers, _meanings(given), {n: scratch[n] for n in lasting & scratch.keys()}, scratch]


def _meanings(cells: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, meaning in (pair for cell in cells for pair in _bindings(cell)):
        found[name] = meaning if found.get(name, meaning) == meaning else ""
    return found


def _bindings(cell: str) -> Iterator[tuple[str, str]]:
    for statement in ast.parse(cell).body:
        code = ast.unparse(statement)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                name = alias.asname or alias.name.partition(".")[0]
                yield name, f"{getattr(statement, 'module', '')} {alias.asname and alias.name}"
            continue
        used = variables(code)
        # SymPy's symbols, and a helper that uses no given value, can be shared. An array cannot.
        shareable = used.reads == {"sp"} or (code.startswith("def ") and used.reads <= {"np"})
        yield from ((name, code * shareable) for name in used.binds)


def _unused(name: str, selection: Selection, in_use: set[str]) -> str:
    """`X` of bayes_posterior becomes `X_bayes`. A number would read as a subscript or a power."""
    source = selection.source.name
    endings = [source.partition("_")[0], source]
    options = itertools.chain(endings, (f"{source}{number}" for number in itertools.count(2)))
    new = next(f"{name}_{end}" for end in options if f"{name}_{end}" not in in_use)
    in_use.add(new)
    return new


def _personal(selections: Sequence[Selection]) -> Iterator[dict[str, str]]:
    in_use: set[str] = set()
    for selection in selections:
        draw = declared_checks(selection.source).personal
        names = list(draw(random.Random(0))) if draw and selection.personal else []
        yield {name: _unused(name, selection, in_use) for name in names if name in in_use}
        in_use.update(names)
