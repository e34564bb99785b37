import http.server
import json
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.classroom import HOMEWORK
from tests.output.pages.classroom import PIXEL, PLOT, WRITTEN, grade, notebook

STUB = {cell.question: cell.source for cell in HOMEWORK.handout.cells if cell.role == "answer"}


@pytest.fixture(scope="session")
def listener():
    """A server of the test's own, which hostile work tries to reach."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.heard.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def hostile(url):
    script = f"document.title='RAN';fetch('{url}/ran')"
    html = f'<script>{script}</script><img src="{url}/img" onerror="{script}">'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{script}"><image href="{url}/s"/></svg>'
    text = (
        f"HOSTILE {html} {svg} ![]({url}/md) ![](attachment:a.svg)"
        f" <style>@import '{url}/css';</style>"
        rf" $\href{{{url}/href}}{{x}} \text{{</math>{html}}}$ <iframe src='{url}/frame'></iframe>"
    )
    outputs = [
        {"image/svg+xml": svg},
        {"text/html": html, "application/javascript": script, "text/plain": html},
        {"image/png": f'{PIXEL}" onload="{script}'},
    ]
    answers = {WRITTEN: text, "w_ols": f"raise ValueError({html!r})", "z": f"z = {html!r}"}
    return notebook(html, answers, outputs, {"a.svg": {"image/svg+xml": svg}})


@pytest.fixture(scope="session")
def graded(tmp_path_factory, listener):
    course = tmp_path_factory.mktemp("course")
    moved = json.loads(notebook("5", {WRITTEN: STUB[WRITTEN]}))
    moved["cells"].append({"cell_type": "markdown", "source": "MOVED to the very end."})
    name = "<img src=x onerror=document.title='RAN'>"
    files = {
        "ada.ipynb": notebook("1", {WRITTEN: r"TWIN: $\lambda$ shrinks them."}),
        "bo.ipynb": notebook("2", {WRITTEN: r"TWIN: $\lambda$ shrinks them."}),
        "cy.ipynb": notebook("3", {WRITTEN: "ALONE in saying so."}, outputs=()),
        "dee.ipynb": notebook("4", {WRITTEN: STUB[WRITTEN], PLOT: STUB[PLOT]}, outputs=()),
        "eli.ipynb": json.dumps(moved),
        f"{name}.ipynb": hostile(listener.url),
        f"fen{name}.ipynb": "<svg onload=\"document.title='RAN'\"/>",
    }
    grade(course, files)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs `chromium` on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert errors == []
