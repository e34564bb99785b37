"""What works on the student's machine, and will not under grading."""

import ast
import contextlib
import hashlib
import importlib.metadata
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

from . import public
from .slips.program import parse

OLDEST_GRADER = (3, 11)
_STARTS_PROGRAMS = "starts other processes, which grading does not allow."


class Lookout:
    """Notes the files and the network that the running cell reaches for."""

    def __init__(self, code: str) -> None:
        self.seen: list[str] = []
        self._code = code
        self._supplied = {Path(path).name for path in public.published()["data"]}
        sys.addaudithook(self._hear)

    def _hear(self, event: str, details: tuple[Any, ...]) -> None:
        if event in ("socket.getaddrinfo", "socket.connect"):
            raise OSError("grading has no network")
        if event == "os.system":
            self.seen.append(_STARTS_PROGRAMS)
        if event == "open" and isinstance(details[0], str | os.PathLike):
            name = PureWindowsPath(details[0]).name
            # Libraries open files of their own, whose names the notebook does not quote.
            if name in self._supplied or not re.search(
                rf"[\"'/\\]{re.escape(name)}[\"']", self._code
            ):
                return
            if details[2] & (os.O_WRONLY | os.O_RDWR):
                self._supplied.add(name)
            elif Path(details[0]).is_file():
                self.seen.append(f"reads `{name}`, which grading will not have.")


def in_source(source: str) -> Iterator[str]:
    """Of a cell that has run. Each is said of the cell."""
    tree = ast.Module(parse(source), [])
    try:
        ast.parse(ast.unparse(tree), feature_version=OLDEST_GRADER)
    except SyntaxError as error:
        yield f"uses syntax that the grader's Python may not have: {error.msg}."
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from filter(None, (_import(each.name) for each in names))
            case ast.ImportFrom(module=str(module)):
                yield from filter(None, [_import(module)])


def _import(module: str) -> str:
    top = module.partition(".")[0]
    if top in ("subprocess", "multiprocessing"):
        return _STARTS_PROGRAMS
    if top in (*sys.stdlib_module_names, "selfcheck", "google") or top not in sys.modules:
        return ""
    if top in _required_modules():
        return ""
    if "-packages" in repr(sys.modules[top]):
        return f"imports `{top}`, which is not in `requirements.txt`, so grading may not have it."
    return f"imports `{top}`, which grading will not have. Put its code in the notebook."


@cache
def _required_modules() -> set[str]:
    """Those of the course's packages, and of all that they bring. The grader has no editor."""
    modules: set[str] = set()
    seen, waiting = {"jupyterlab"}, list(public.published()["requirements"])
    while waiting:
        name = re.split(r"[^\w.-]", waiting.pop())[0].lower()
        if name and name not in seen:
            seen.add(name)
            modules.add(name.replace("-", "_"))
            with contextlib.suppress(importlib.metadata.PackageNotFoundError):
                package = importlib.metadata.distribution(name)
                modules.update(re.findall(r"(?m)^\w+", package.read_text("RECORD") or ""))
                needs = package.requires or []
                waiting += [each for each in needs if "extra" not in each.partition(";")[2]]
    return modules


def changed_data() -> Iterator[str]:
    for path, digest in public.published()["data"].items():
        file = public.HERE.parent / path
        if file.is_file() and fingerprint(file.read_bytes()) != digest:
            yield f"`{path}` has been changed, and grading uses the original. Unzip it again."


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]
