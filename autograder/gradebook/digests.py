"""When two written answers or plots are the same, so that one mark serves for both."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence

from autograder.notebook.cells import Cell
from autograder.notebook.written_answers import Found

_PICTURE = re.compile(r"attachment:|<img\b|!\[[^\]\n]{0,200}\]\((?!data:)")
_ASSIGNED = re.compile(r"^(?:def +(\w+)|(\w[\w, ]{0,200})=(?!=))", re.MULTILINE)


def answer_digest(found: Found, cells: Sequence[Cell], upload: str, *, plot: bool) -> str:
    """Of all that a TA judges. `upload` is the digest of the files that were handed in."""
    parts = [found.text]
    if not found.sure:
        parts = [cell.source for cell in cells]
    elif plot and not found.blank:
        parts += _code_behind(found, cells)
    if any(_PICTURE.search(part) for part in parts):
        parts.append(upload)  # The text is the same whatever the picture.
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def _code_behind(found: Found, cells: Sequence[Cell]) -> list[str]:
    """The earlier cells that a plot draws on: mending one of them changes the figure."""
    defining: dict[str, list[int]] = defaultdict(list)
    for index, cell in enumerate(cells[: min(found.cells, default=0)]):
        for function, targets in _ASSIGNED.findall(cell.source) if cell.kind == "code" else ():
            for name in re.findall(r"\w+", function or targets):
                defining[name].append(index)
    used: set[int] = set()
    unread = [found.text]
    while unread:
        for name in set(re.findall(r"\w+", re.sub(r"#.*", "", unread.pop()))):
            new = set(defining.pop(name, ())) - used
            used |= new
            unread += [cells[index].source for index in new]
    return [cells[index].source for index in sorted(used)]
