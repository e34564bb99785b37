"""A student's whole session, in real JupyterLab in Chromium."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.jupyterlab import jupyterlab
from tests.shipped import shipped

NAME = "cholesky_ridge"
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
PATIENCE = 120_000


@pytest.fixture
def lab(released, student_environment, tmp_path):
    """The folder of a renamed notebook, and the address at which it opens."""
    folder = shutil.copytree(released(NAME) / "student", tmp_path / "homework")
    (folder / f"{NAME}.ipynb").rename(folder / "hw (1).ipynb")
    with jupyterlab(folder / "hw (1).ipynb", student_environment, tmp_path) as address:
        yield folder, address


def test_a_student_gets_a_hint_mends_the_answer_and_is_graded(lab, tmp_path):
    folder, address = lab
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(address)

        def cell(text):
            return page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=text))

        def run(text, source=None):
            editor = cell(text).locator(".cm-content")
            editor.click()
            if source:
                page.keyboard.press("ControlOrMeta+a")
                page.keyboard.insert_text(source)
            page.keyboard.press("ControlOrMeta+Enter")
            return cell(text).locator(".jp-OutputArea")

        expect(page.locator("mjx-container").first).to_be_visible(timeout=PATIENCE)
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=PATIENCE)
        assert page.locator("mjx-merror").count() == 0
        page.screenshot(path=tmp_path / "top.png")
        run("import otter")
        run("import numpy")
        answer = shipped(NAME).solution["cholesky_factor"].answer.strip()
        run("def cholesky_factor", answer + ".T")
        expect(run('check("cholesky_factor")')).to_contain_text("upper factor", timeout=PATIENCE)
        page.screenshot(path=tmp_path / "hint.png")
        run("def cholesky_factor", answer)
        expect(run('check("cholesky_factor")')).to_contain_text("passed!", timeout=PATIENCE)
        with page.expect_response(lambda r: r.request.method == "PUT" and "contents" in r.url):
            page.keyboard.press("ControlOrMeta+s")
        last = run('check("before_you_submit")')
        expect(last).to_contain_text("`w_ridge` is not answered", timeout=PATIENCE)
        expect(last).to_contain_text("hw (1).ipynb")
        expect(last).not_to_contain_text("cholesky_factor")

    command = [sys.executable, "-m", "autograder", "grade", NAME, folder / "hw (1).ipynb", "--json"]
    (graded,) = json.loads(subprocess.check_output(command, cwd=tmp_path))
    marked = {q["name"]: q["score"] for q in graded["questions"] if q["status"] != "blank"}
    assert marked == {"cholesky_factor": 3}
