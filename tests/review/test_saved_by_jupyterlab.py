"""A notebook that real JupyterLab ran and saved, with pasted photos, on every page."""

import base64
import io
import os
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from autograder.output.feedback import write_feedback
from tests.course_folder import CourseFolder
from tests.jupyterlab import jupyterlab
from tests.output.pages.classroom import NAME, PLOT, WRITTEN
from tests.review.driving import open_question, press, serving

PATIENCE = 120_000
PASTE = """([editor, content]) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
    clipboardData.items.add(new File([bytes], "image.png", {type: "image/png"}));
    editor.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""
SIZES = "images => Promise.all(images.map(i => i.decode().then(() => i.naturalWidth)))"


def photo(width):
    """Of a page of handwriting, as tall as one."""
    file = io.BytesIO()
    Image.new("RGB", (width, 2200), "ivory").save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def run_and_paste(page, address):
    def command(name):
        page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)

    def paste(width):
        editor = page.locator(".jp-mod-active.jp-MarkdownCell .cm-content")
        page.evaluate(PASTE, [editor.element_handle(), photo(width)])
        expect(editor).to_contain_text("attachment:")

    page.set_default_timeout(PATIENCE)
    page.goto(address)
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=PATIENCE)
    page.locator(".jp-RenderedMarkdown", has_text="See my working").click()
    command("notebook:run-all-above")
    expect(page.locator(".jp-OutputArea img")).to_be_visible(timeout=PATIENCE)
    page.locator(".jp-RenderedMarkdown", has_text="See my working").dblclick()
    paste(1700)
    command("notebook:insert-cell-below")
    command("notebook:change-cell-to-markdown")
    command("notebook:enter-edit-mode")
    paste(1600)
    command("docmanager:save")


def test_a_saved_figure_and_two_pasted_photos_reach_the_marker_and_the_feedback(page, tmp_path):
    course = CourseFolder(tmp_path / "course")
    work = course.hand_in("ada", course.release(NAME), **{WRITTEN: "See my working."})
    notebook = work.replace(course.path / "release" / NAME / "student" / f"{NAME}.ipynb")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "IPYTHONDIR": str(tmp_path / "ipython")}
    with (
        jupyterlab(notebook, environment, tmp_path) as address,
        page.context.browser.new_page() as lab,
    ):
        run_and_paste(lab, address)
    course.grade(NAME, notebook.replace(work))

    with serving(course.path) as url:
        open_question(page, url, PLOT)
        expect(page.locator("#answers img")).to_have_count(1)
        expect(page.locator("#answers [data-draw]")).to_have_count(0)
        press(page, "a")
        open_question(page, url, WRITTEN)
        photos = page.locator("#answers img")
        assert photos.evaluate_all(SIZES) == [1700, 1600]
        press(page, "1", "e")
        assert photos.first.bounding_box()["width"] > 1000
        photos.last.click()
        page.click("#enlarged img")
        assert page.locator("#enlarged img").bounding_box()["width"] >= 1600
    page.goto(write_feedback(course.path, NAME, tmp_path / "out").pages["ada"].as_uri())
    assert page.locator(".theirs img").evaluate_all(SIZES)[1:] == [1700, 1600]
