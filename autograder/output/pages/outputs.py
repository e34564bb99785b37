"""What a saved notebook holds besides its source: pictures, printed text and pasted images.

HTML and JavaScript outputs are never read. Their plain-text form stands in for them.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from autograder.gradebook import Attempt, Gradebook, attempt_files
from autograder.output.pages.markup import IMAGE_TYPES, data_address
from autograder.submissions.archives import unpack
from autograder.text import decode

MAX_PRINTED = 4_000
COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Outputs:
    """One cell's. Images are data: addresses."""

    images: list[str] = field(default_factory=list)
    printed: str = ""
    attachments: dict[str, str] = field(default_factory=dict)


class _Output(msgspec.Struct):
    data: dict[str, Any] = {}
    text: str | list[str] = ""
    ename: str = ""
    evalue: str = ""


class _Cell(msgspec.Struct):
    outputs: list[_Output] = []
    attachments: dict[str, dict[str, Any]] | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def attempt_outputs(book: Gradebook, attempt: Attempt) -> dict[int, Outputs]:
    """Those of the file that was graded."""
    return saved_outputs(unpack(attempt_files(book, attempt.id))[0].get(attempt.notebook, b""))


def gathered(outputs: Mapping[int, Outputs], cells: Iterable[int]) -> Outputs:
    """The outputs of the cells that make up one answer."""
    chosen = [outputs[cell] for cell in cells if cell in outputs]
    return Outputs(
        images=[image for each in chosen for image in each.images],
        printed="\n".join(each.printed for each in chosen if each.printed),
        attachments={name: image for each in chosen for name, image in each.attachments.items()},
    )


def saved_outputs(notebook: bytes) -> dict[int, Outputs]:
    """By the index of the cell. A script, or a notebook whose outputs are damaged, has none."""
    try:
        cells = msgspec.json.decode(decode(notebook)[0], type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError):
        return {}
    return {i: _outputs(cell) for i, cell in enumerate(cells) if cell.outputs or cell.attachments}


def _outputs(cell: _Cell) -> Outputs:
    images, printed = [], ""
    for output in cell.outputs:
        if image := _image(output.data):
            images.append(image)
        elif output.ename:
            printed += f"{output.ename}: {output.evalue}\n"
        else:
            printed += _joined(output.text or output.data.get("text/plain")).rstrip("\n") + "\n"
    if len(printed) > MAX_PRINTED:
        printed = printed[:MAX_PRINTED] + "\n[cut short]"
    pasted = {name: _image(bundle) for name, bundle in (cell.attachments or {}).items()}
    return Outputs(images, COLOUR.sub("", printed).strip("\n"), pasted)


def _image(bundle: dict[str, Any]) -> str:
    for kind in IMAGE_TYPES:
        if content := _joined(bundle.get(kind)):
            # Notebooks keep SVG as text, and every other picture in base 64.
            if "<" in content:
                return data_address(content.encode(), kind)
            return f"data:{kind};base64,{''.join(content.split())}"
    return ""


def _joined(text: object) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
