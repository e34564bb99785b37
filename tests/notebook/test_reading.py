import json

import pytest

from autograder.errors import LinmodError
from autograder.notebook.cells import Cell
from autograder.notebook.reading import MOST_CELLS, read_cells


def test_only_each_cells_kind_and_source_are_read():
    cells = [
        {"cell_type": "code", "source": ["λ = 1\r\n", "x = 2"], "id": 5, "outputs": [float("nan")]},
        {"cell_type": "markdown", "source": "β"},
        {"cell_type": "heading"},
    ]
    data = json.dumps({"cells": cells}, ensure_ascii=False).encode("utf-8-sig")
    expected = [Cell("code", "λ = 1\nx = 2"), Cell("markdown", "β"), Cell("raw", "")]
    assert read_cells("hw.ipynb", data) == read_cells("renamed.py", data) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_script_reads_alike_however_notepad_saved_it(encoding):
    data = "# déjà vu\r\nµ = 1\r\n".encode(encoding)
    assert read_cells("HW.PY", data) == [Cell("code", "# déjà vu\nµ = 1")]


def test_a_script_is_split_where_its_exporter_marked_cells():
    text = (
        "import os\n# %% [markdown]\n# Why?\n#\n# So.\n\n# %%\n# %%time\nx = 1\n# In[3]:\n\ny = 2"
    )
    assert read_cells("hw.py", text.encode()) == [
        Cell("code", "import os"),
        Cell("markdown", "Why?\n\nSo."),
        Cell("code", "# %%time\nx = 1"),
        Cell("code", "y = 2"),
    ]


def test_a_syntax_error_in_a_script_is_set_apart_from_the_other_statements():
    parts = ["a = 1", "@wrap\ndef f():\n    return 1 +\n", "b = 2", "c = (3,", "d = 4"]
    assert [cell.source for cell in read_cells("hw.py", "\n".join(parts).encode())] == parts


@pytest.mark.parametrize("later", range(4))
def test_an_unclosed_docstring_costs_only_its_function(later):
    rest = "\n".join(['def g():\n    """Some words."""'] * later + ["b = 2"])
    parts = ["a = 1", 'def f():\n    """Unclosed\n    return 1', rest]
    assert [cell.source for cell in read_cells("hw.py", "\n".join(parts).encode())] == parts


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'{"cells": [{"cell_type": "co', "damaged"),
        (b"%PDF-1.7 \xe2\x81\xff", "not a notebook"),
        (b'{"worksheets": []}', "cells"),
        (b'{"cells": [], "metadata": ' + b"[" * 10**6, "damaged"),
        (json.dumps({"cells": [{"cell_type": "code"}] * (MOST_CELLS + 1)}).encode(), "5,000 cells"),
    ],
    ids=range(6),
)
def test_what_is_not_a_notebook_is_refused_by_name(data, cause):
    with pytest.raises(LinmodError, match=f"hw.ipynb .*{cause}"):
        read_cells("hw.ipynb", data)
