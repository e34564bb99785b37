"""The cells of an .ipynb or .py file. Outputs, ids and metadata are never read."""

import ast
import json
import re
import warnings
from collections.abc import Iterator

import msgspec

from autograder.errors import LinmodError
from autograder.notebook.cells import Cell
from autograder.text import decode

SUFFIXES = (".ipynb", ".py")
MOST_CELLS = 5_000
MOST_CHARACTERS = 20_000_000
"""Of cell text. Colab writes pasted photographs into Markdown cells."""
MOST_CODE = 1_000_000
_MOST_SYNTAX_ERRORS = 50

# Jupytext, VS Code and Spyder write "# %%"; nbconvert writes "# In[3]:". Jupytext's "# %%time" is
# a magic that was commented out.
_CELL_MARK = re.compile(r"^(# ?%%(?: .*)?|# In\[[\d ]*\]:)$\n?", re.MULTILINE)
_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_cells(filename: str, data: bytes) -> list[Cell]:
    """Raises LinmodError, naming the file, if it is not a notebook or script within the limits."""
    text, _ = decode(data)
    if not text.strip():
        raise LinmodError(f"{filename} is empty")
    script = filename.lower().endswith(".py") and not re.match(r'\s*\{\s*"', text)
    cells = list(_script(_unix(text)) if script else _notebook(filename, text))
    for size, most, what in (
        (len(cells), MOST_CELLS, "cells"),
        (sum(len(cell.source) for cell in cells), MOST_CHARACTERS, "characters of text"),
        (sum(len(c.source) for c in cells if c.kind == "code"), MOST_CODE, "characters of code"),
    ):
        if size > most:
            raise LinmodError(f"{filename} has more than {most:,} {what}")
    if script:
        return [piece for cell in cells for piece in _split_at_syntax_errors(cell)]
    return cells


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _notebook(filename: str, text: str) -> Iterator[Cell]:
    try:
        # Jupyter writes NaN into outputs, which only the standard library's reader takes.
        notebook = msgspec.convert(json.loads(text), _Notebook)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise LinmodError(f"{filename} is damaged or is not a notebook ({error})") from None
    for cell in notebook.cells:
        source = _unix("".join(cell.source or "")).encode(errors="replace").decode()
        match cell.cell_type:
            case "code" | "markdown" as kind:
                yield Cell(kind, source)
            case _:
                yield Cell("raw", source)


def _script(text: str) -> Iterator[Cell]:
    pieces = ["", *_CELL_MARK.split(text, maxsplit=MOST_CELLS + 1)]
    for mark, body in zip(pieces[::2], pieces[1::2], strict=True):
        if "[markdown]" in mark or "[md]" in mark:
            lines = body.strip("\n").split("\n")
            prose = [re.sub(r"^# ?", "", line) for line in lines if line.startswith("#")]
            yield Cell("markdown", "\n".join(prose))
            # Python would run whatever was typed here without a "#".
            body = "\n".join(line for line in lines if not line.startswith("#"))
        if body.strip():
            yield Cell("code", body.rstrip("\n") if not mark else body.strip("\n"))


def _split_at_syntax_errors(cell: Cell) -> Iterator[Cell]:
    """A syntax error costs its cell, and a script may be all one cell: set the statement apart."""
    lines = cell.source.split("\n")
    start = end = len(lines)
    for _ in range(2 * _MOST_SYNTAX_ERRORS if cell.kind == "code" else 0):
        # After an unclosed quote Python blames a later line, so go back until the top part parses.
        if (bad := _first_bad_line(lines[:start])) is not None:
            starts = [
                number
                for number, line in enumerate(lines)
                if number and _STATEMENT.match(line) and not lines[number - 1].startswith("@")
            ]
            bad = min(bad, start - 1)
            start = max((number for number in starts if number <= bad), default=0)
            end = min((number for number in starts if number > bad), default=len(lines))
            continue
        for piece in (lines[:start], lines[start:end]):
            if piece:
                yield Cell("code", "\n".join(piece))
        lines = lines[end:]
        start = end = len(lines)
        if not lines:
            break
    if lines:
        yield Cell(cell.kind, "\n".join(lines))


def _first_bad_line(lines: list[str]) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        return (error.lineno or 1) - 1
    except (ValueError, RecursionError, MemoryError):
        return None
    return None
