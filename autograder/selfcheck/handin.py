"""The last check before handing in: runs the saved notebook from the top, as grading will."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from . import public
from .namespace import Namespace

NAME = "before_you_submit"
MAX_SECONDS = 300
_REHEARSING = "SELFCHECK_REHEARSING"


def verify(variables: dict[str, Any]) -> None:
    """What the Otter test calls."""
    if os.environ.get(_REHEARSING):
        return
    saved = [path for path in Path.cwd().glob("*.ipynb") if NAME.encode() in path.read_bytes()]
    if saved:
        notebook = max(saved, key=lambda path: path.stat().st_mtime)
        print(f"Running {notebook.name}, as last saved, from the top.")
        problems = _rehearse_elsewhere(notebook)
    else:
        print("No saved notebook is in this folder, so only the variables in memory are checked.")
        print("Restart, run all cells, and look over your written answers yourself.")
        problems = _unfinished(variables)
    if problems:
        public.fail("\n".join(["Before you hand in:", *(f"- {line}" for line in problems)]))


def _rehearse_elsewhere(notebook: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "problems.json")
        try:
            subprocess.run(
                [sys.executable, "-m", __name__, str(notebook), str(report)],
                env={**os.environ, _REHEARSING: "1", "MPLBACKEND": "agg"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=MAX_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return [f"It was still running after {MAX_SECONDS} seconds. Is a loop endless?"]
        if not report.exists():
            return ["Python stopped before the end of the notebook."]
        return list(json.loads(report.read_bytes()))


def _rehearse(notebook: Path) -> list[str]:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell: Any = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.enable_gui = lambda gui=None: None
    shell.system = lambda command: None  # Grading installs nothing and runs no command.
    problems, heading = [], "the top"
    for cell in json.loads(notebook.read_bytes())["cells"]:
        source = "".join(cell["source"]).strip()
        if source in public.published()["placeholders"]:
            problems.append(f'Under "{heading}", the answer cell is still untouched.')
        elif cell["cell_type"] == "markdown":
            heading = [heading, *re.findall(r"(?m)^#+ (.*)", source)][-1]
        elif cell["cell_type"] == "code":
            ran = shell.run_cell(source)
            if error := ran.error_before_exec or ran.error_in_exec:
                cause = f"{type(error).__name__}: {str(error)[:200]}"
                problems.append(f'Under "{heading}", a cell fails when run from the top: {cause}')
    return _unfinished(shell.user_ns) + problems


def _unfinished(variables: dict[str, Any]) -> list[str]:
    problems = []
    for name in public.published()["questions"]:
        passed_at_its_check = public.last_seen.get(name, "not run") is None
        if not passed_at_its_check and (problem := public.check(name, Namespace(variables))):
            problems.append(f"{name}: {problem.splitlines()[0]}")
    return problems


if __name__ == "__main__":
    destination = Path(sys.argv[2])
    destination.write_text(json.dumps(_rehearse(Path(sys.argv[1]))), encoding="ascii")
