import json

import pytest

from autograder.notebook.cells import Cell
from autograder.notebook.handout import Handout, HandoutCell
from autograder.notebook.outputs import saved_outputs
from autograder.notebook.pictures import data_address
from autograder.notebook.saved import SavedNotebook

CELLS = (
    HandoutCell("markdown", "### Question 1. Fit", "prompt", "w"),
    HandoutCell("code", "w = ...", "answer", "w"),
    HandoutCell("code", 'grader.check("w")', "check", "w"),
    HandoutCell("markdown", "### Question 2. Draw", "prompt", "plot"),
    HandoutCell("code", "...", "answer", "plot"),
    HandoutCell("markdown", "### Question 3. Say why", "prompt", "why"),
    HandoutCell("markdown", "*Your answer here.*", "answer", "why"),
    HandoutCell("markdown", "## Handing in", "text"),
)
HANDOUT = Handout("Ridge", CELLS, {}, {})


def saved(w="w = 1", figure=None, why=({"source": "Because."},), files=None, printed=""):
    cells = [{"cell_type": cell.kind, "source": cell.source} for cell in CELLS]
    cells[1]["source"], cells[4]["source"] = w, "plt.plot(w)"
    cells[4]["outputs"] = [{"data": {"image/png": figure}}] if figure else []
    cells[4]["outputs"] += [{"data": {"text/plain": printed}}]
    cells[6:7] = [{"cell_type": "markdown"} | cell for cell in why]
    plain = [Cell(cell["cell_type"], cell["source"]) for cell in cells]
    return SavedNotebook(plain, json.dumps({"cells": cells}).encode(), files or {})


def digest(question, **changes):
    notebook = saved(**changes)
    return notebook.digest(notebook.answers(HANDOUT)[question])


def photo(content, source="![image.png](attachment:image.png)"):
    return {"source": source, "attachments": {"image.png": {"image/png": content}}}


def test_a_saved_plot_changes_with_its_figure_and_not_with_other_code():
    first = digest("plot", figure="AAAA", printed="[<matplotlib.lines.Line2D at 0x1>]")
    assert first == digest("plot", figure="AAAA", w="w = 2  # mended by hand")
    assert first not in (digest("plot", figure="BBBB"), digest("plot"))


@pytest.mark.parametrize("more", ["  # a new comment", "\nother = 2", "\nprint(w)"])
def test_an_unsaved_plot_is_unchanged_by_code_that_it_does_not_use(more):
    assert digest("plot", w="k = 1\nw = [k]") == digest("plot", w=f"k = 1\nw = [k]{more}")


@pytest.mark.parametrize(
    "code",
    [
        "k = {}\ndef fit():\n    return k\nw = fit()",
        "w = [0]\nw[0] = {}",
        "w = []\nfor _ in range({}):\n    w.append(1)",
        "w = 1\nw *= {}",
        "np.random.seed({})\nw = draw()",
        "w = (\n{}",
    ],
)
def test_an_unsaved_plot_changes_with_the_code_behind_it(code):
    assert digest("plot", w=code.format(1)) != digest("plot", w=code.format(2))


def test_a_plot_in_a_script_changes_with_the_code_above_it():
    def of_script(w):
        lines = (("# " if c.kind == "markdown" else "") + c.source for c in saved(w).cells)
        script = SavedNotebook([Cell("code", "\n".join(lines))], b"", {})
        return script.digest(script.answers(HANDOUT)["plot"])

    assert of_script("w = 1") == of_script("w = 1  # one") != of_script("w = 2")


def test_an_unsaved_plot_changes_with_a_module_that_it_uses():
    mine = {"w": "from mine import w"}
    assert len({digest("plot", files={"mine.py": text}, **mine) for text in (b"1", b"2")}) == 2


def test_prose_changes_with_its_photo_and_with_a_second_part_but_not_with_code():
    assert digest("why", why=[photo("AAAA")]) == digest("why", why=[photo("AAAA")], w="w = 2")
    assert digest("why", why=[photo("AAAA")]) != digest("why", why=[photo("BBBB")])
    assert digest("why") != digest("why", files={"more.pdf": b"%PDF"})


def test_two_photos_of_one_name_are_each_shown():
    why = saved(why=[photo("AAAA"), photo("BBBB", '<img width=9 src="attachment:image.png">')])
    assert [part.text[-5:-1] for part in why.answers(HANDOUT)["why"].parts] == ["AAAA", "BBBB"]


@pytest.mark.parametrize(
    "source",
    ["![](scans/my%20page.webp)", "![](my page.webp)", r"<IMG src='C:\Me\My Page.webp' />"],
)
def test_a_picture_beside_the_notebook_is_shown_once_where_it_is_named(source):
    notebook = saved(why=[{"source": source}], files={"scans/my page.webp": b"RIFF"})
    why = notebook.answers(HANDOUT)["why"]
    assert (why.parts[0].text, why.files) == (f"![]({data_address(b'RIFF', 'image/webp')})", {})


def test_saved_html_is_replaced_by_its_plain_text_and_svg_becomes_an_image():
    outputs = [
        {"data": {"text/html": "<script></script>", "text/plain": ["a ", "table"]}},
        {"data": {"image/svg+xml": ["<svg/>"], "application/json": float("nan")}},
        {"ename": "NameError", "evalue": "\x1b[31mw"},
    ]
    saved = saved_outputs(json.dumps({"cells": [{}, {"outputs": outputs}]}).encode())
    assert saved[1].printed == "a table\nNameError: w"
    assert saved[1].figures == ("data:image/svg+xml;base64,PHN2Zy8+",)
