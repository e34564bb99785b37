"""What a notebook expects around it: IPython's syntax and magics, `grader`, somewhere to print."""

import ast
import asyncio
import builtins
import codeop
import importlib.machinery
import inspect
import io
import linecache
import re
import sys
import types
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import IPython.core.display_functions
import IPython.display
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from autograder.notebook import fstrings
from autograder.sandbox.confined import older_libraries
from autograder.sandbox.limits import OUTPUT_CHARACTERS

# These act on the student's own machine or screen, and no value depends on them.
_IDLE_MAGICS = "pip conda mamba micromamba uv cd matplotlib config load_ext reload_ext autoreload"
_IDLE_CELL_MAGICS = "timeit bash sh script html HTML javascript js latex markdown svg"
# The body of such a cell is ordinary code, and gets run a statement at a time like any other.
_WRAPPER = re.compile(r"\A(\s*)%%(time|capture|prun)\b.*")
_TIMED_LINE = re.compile(r"^([ \t]*)%time +(?=\w)", re.MULTILINE)


def filename(cell: int) -> str:
    return f"<cell {cell + 1}>"


class Output(io.TextIOBase):
    """Keeps the start of what is printed."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.cut = False

    def write(self, text: str) -> int:
        if not self.cut:
            self.text += text[: OUTPUT_CHARACTERS + 1]
            self.cut = len(self.text) > OUTPUT_CHARACTERS
        return len(text)

    def writable(self) -> bool:
        return True


def _nothing(*_: object, **__: object) -> None:
    pass


def _display(*_: object, display_id: object = None, **__: object) -> object:
    handle: Callable[[], object] = IPython.display.DisplayHandle
    return handle() if display_id else None


class Grader:
    """Stands in for `otter.Notebook`, which takes a second to import and would run no check."""

    checking: Callable[[str], None] = staticmethod(_nothing)
    questions: Sequence[str] = ()
    __init__ = export = to_pdf = run_tests = practice = _nothing

    def check(self, question: object, *_: object, **__: object) -> None:
        Grader.checking(str(question))

    def check_all(self) -> None:
        for question in Grader.questions:
            self.check(question)


class Shell:
    def __init__(self, folder: Path) -> None:
        config = Config(HistoryManager={"enabled": False})
        shell: Any = InteractiveShell.instance(config=config, ipython_dir=str(folder))
        shell.system = shell.enable_gui = _nothing
        shell.getoutput = lambda *_, **__: SList()
        timeit = shell.find_line_magic("timeit")
        magics = shell.magics_manager.magics
        magics["line"].update(dict.fromkeys(_IDLE_MAGICS.split(), _nothing))
        magics["cell"].update(dict.fromkeys(_IDLE_CELL_MAGICS.split(), _nothing))
        # Timing repeats a statement for seconds, and matters only if the timings are kept.
        magics["line"]["timeit"] = lambda line: timeit(line) if "-o" in line.split() else None
        for module in (IPython.display, IPython.core.display_functions, builtins):
            vars(module)["display"] = _display
        vars(IPython.display)["clear_output"] = _nothing

        for name in ("selfcheck.notebook", "otter"):
            sys.modules[name] = otter = types.ModuleType(name)
            otter.__spec__ = importlib.machinery.ModuleSpec(name, None)
            vars(otter).update(Notebook=Grader, __version__="7.0.0")
        # As built-in names, these outlast a deleted set-up cell and `%reset`.
        vars(builtins).update(otter=otter, grader=Grader(), get_ipython=lambda: shell)

        self.variables: dict[str, Any] = shell.user_ns
        self.variables.update(exit=sys.exit, quit=sys.exit)
        self._transform: Callable[[str], str] = shell.transform_cell
        # Remembers `from __future__` imports from one statement to the next.
        self._compile: Any = codeop.Compile()
        self._compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._shown: list[object] = ["", "", ""]
        self._runner = asyncio.Runner()

    def parse(self, cell: int, source: str) -> list[ast.stmt]:
        name = filename(cell)
        linecache.cache[name] = (0, None, source.splitlines(keepends=True), name)
        try:
            tree = fstrings.parse(source, name)
        except SyntaxError:
            source = _TIMED_LINE.sub(r"\1", _WRAPPER.sub(r"\1", source))
            # IPython drops blank lines from the top, which would shift the line numbers.
            blank = source[: len(source) - len(source.lstrip())].count("\n")
            tree = fstrings.parse("\n" * blank + self._transform(source), name)
        if "copy" in source:
            older_libraries.copy_if_needed(tree)
        return [part for statement in tree.body for part in _parts(statement)]

    def execute(self, cell: int, statement: ast.stmt, *, last: bool) -> None:
        name = filename(cell)
        if last and isinstance(statement, ast.Expr):
            shown = self._run(self._compile(ast.Expression(statement.value), name, "eval"))
            if shown is not None and not _is_silenced(name, statement):
                self._shown = [shown, *self._shown[:2]]
                self.variables.update(zip(("_", "__", "___"), self._shown, strict=True))
        else:
            self._run(self._compile(ast.Module([statement], []), name, "exec"))

    def _run(self, code: types.CodeType) -> Any:
        value = eval(code, self.variables)
        return self._runner.run(value) if code.co_flags & inspect.CO_COROUTINE else value


def _is_silenced(name: str, statement: ast.stmt) -> bool:
    line = linecache.getline(name, statement.end_lineno or 0)
    return line.encode()[statement.end_col_offset :].lstrip().startswith(b";")


def _parts(statement: ast.stmt) -> list[ast.stmt]:
    """What can fail alone: each name of `import seaborn, numpy`, each statement of a main block."""
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return [part for inner in statement.body for part in _parts(inner)]
    if not isinstance(statement, ast.Import):
        return [statement]
    return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]
