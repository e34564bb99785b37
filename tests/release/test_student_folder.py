import json
import re
import zipfile

import pytest

from autograder.course.sources import SHIPPED, source_names
from tests.shipped import shipped


@pytest.mark.parametrize("name", source_names(SHIPPED))
def test_no_student_file_holds_a_secret(name, released):
    with zipfile.ZipFile(released(name) / "student.zip") as archive:
        files = {path: archive.read(path).decode(errors="replace") for path in archive.namelist()}
    assert all(text.isascii() for path, text in files.items() if path.startswith("tests/"))
    cells = json.loads(files[f"{name}.ipynb"])["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells)
    everything = prose + "\n".join(files.values())
    assert not re.search(r"linmod_ref|autograder\.|hidden=True|points=0\.", everything)
    for worked in shipped(name).solution.values():
        assert len(worked.answer) < 30 or worked.answer not in everything
    for step in shipped(name).assignment.steps.values():
        if step.kind == "number" and not step.personal:
            for value in (abs(part.flat[0]) for part in step.scheme(None).reference[0]):
                if len(digits := f"{value:.12g}") > 10:
                    assert digits[:10] not in everything
