"""The pages in real Chromium, against `linmod review` as a real process."""

import csv
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from autograder.course.solution import load_solution
from autograder.gradebook import open_gradebook, standings
from autograder.output.feedback import write_feedback
from autograder.output.report import write_report
from autograder.review.desk import alias
from tests.output.pages.classroom import NAME, PLOT, WRITTEN, mark_all

CHROMIUM = shutil.which("chromium")
LINMOD = [sys.executable, "-m", "autograder"]
POINTS = [item.points for item in load_solution(NAME)[WRITTEN].rubric]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs `chromium` on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert errors == []


@contextmanager
def serving(course):
    command = [*LINMOD, "review", NAME, "--course", course]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


@pytest.fixture(scope="module")
def served(graded, tmp_path_factory):
    """One server for the tests that need no restart. Each changes a different student."""
    course = shutil.copytree(graded, tmp_path_factory.mktemp("served") / "course")
    with serving(course) as url:
        yield course, url


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def open_answer(page, url, question, student=None):
    page.goto("about:blank")
    page.goto(f"{url}mark/{question}/" + (f"#{alias(NAME, student)}" if student else ""))
    press(page)


def written_mark(course, student):
    with open_gradebook(course) as book:
        return next(m for m in standings(book, NAME, student)[0].marks if m.name == WRITTEN)


def test_a_class_marked_by_keyboard_survives_a_restart_and_reaches_the_export(course, page):
    keys = {"TWIN": "12", "ALONE": "132", "MOVED": "1221", "HOSTILE": "0"}
    with serving(course) as url:
        open_answer(page, url, WRITTEN)
        for turn in range(len(keys)):
            assert page.locator(".name:visible").count() == 0
            shown = page.inner_text("#answer")
            press(page, *keys.pop(next(word for word in keys if word in shown)))
            if turn == 0:
                page.keyboard.type("cSay why, in 2 lines.\n")
            press(page, "Shift+Digit1")
            if keys:
                press(page, "Enter")
        expect(page.locator("#finished")).to_be_visible()
    with serving(course) as url:
        open_answer(page, url, WRITTEN, "bo")
        expect(page.locator(".choose[aria-pressed=true]")).to_have_count(2)
        press(page, "n")
        expect(page.locator("#student")).to_have_text("bo", use_inner_text=True)
        open_answer(page, url, PLOT)
        press(page, "t", *["a", "Enter"] * 4, "a")
        expect(page.locator("#finished")).to_be_visible()
    out = course / "grades.csv"
    export = ["export", NAME, "--to", "csv", "--out", out, "--course", course]
    subprocess.run([*LINMOD, *export], capture_output=True)
    rows = {row["student"]: row for row in csv.DictReader(out.read_text("utf-8-sig").splitlines())}
    two = sum(POINTS[:2])
    expected = {"ada": two, "bo": two, "cy": sum(POINTS[:3]), "dee": 0, "eli": 0}
    assert {student: float(rows[student][WRITTEN]) for student in expected} == expected
    assert all(rows[student]["total"] for student in expected)
    comments = {written_mark(course, student).entry.comment for student in ("ada", "bo", "cy")}
    assert comments == {"Say why, in 2 lines."}


def test_a_second_tab_is_told_of_the_first_ones_mark_and_overwrites_nothing(served, page):
    course, url = served
    other = page.context.new_page()
    for tab in (page, other):
        open_answer(tab, url, WRITTEN, "cy")
    press(page, "2")
    press(other, "3")
    expect(other.locator("#problem")).to_contain_text("changed elsewhere")
    expect(other.locator(".choose[aria-pressed=true] kbd")).to_have_text("2")
    assert written_mark(course, "cy").score == POINTS[1]


def test_new_points_for_an_item_reach_everyone_who_has_it(served, page):
    course, url = served
    open_answer(page, url, WRITTEN, "ada")
    press(page, "1")
    page.locator(".edit").first.click()
    page.get_by_label("Points").fill("0.25")
    press(page, "Enter")
    expect(page.locator("#score")).to_have_text("0.25")
    assert written_mark(course, "bo").score == 0.25


def test_an_unsure_answer_shows_the_whole_notebook(served, page):
    open_answer(page, served[1], WRITTEN, "eli")
    expect(page.locator("#answer .elsewhere")).to_contain_text("MOVED to the very end.")
    expect(page.locator("#saved")).to_have_text("Not marked")


def test_a_plot_that_was_not_saved_is_drawn_beside_the_models(served, page):
    open_answer(page, served[1], PLOT, "cy")
    for place in ("#answer img", "#model img"):
        page.wait_for_selector(place)
        assert page.eval_on_selector(place, "i => i.decode().then(() => i.naturalWidth)") > 100


def test_an_unreadable_submission_is_reached_from_the_overview_and_overridden(served, page):
    page.goto(served[1])
    page.locator(".concern", has_text="damaged").locator("a").click()
    page.get_by_text("Override or comment on the total").click()
    page.get_by_label("Points").fill("7")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#problem")).to_contain_text("needs a reason")
    page.get_by_label("Reason").fill("marked on paper")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".figure")).to_contain_text("7 /")
    expect(page.get_by_text("Not exported")).to_have_count(0)


@pytest.mark.parametrize("policy_enforced", [True, False])
def test_hostile_work_runs_nothing_and_loads_nothing(
    served, course, browser, listener, policy_enforced
):
    """The markup must be harmless even in a viewer that ignores the content policy."""
    url = served[1]
    mark_all(course)
    pages = write_feedback(course, NAME, course / "out").pages
    (student,) = (student for student in pages if student.startswith("<img"))
    write_report(course, NAME, course / "report.html")
    key = alias(NAME, student)
    addresses = {
        url: "onerror",
        f"{url}mark/{WRITTEN}/#{key}": "HOSTILE",
        f"{url}mark/{PLOT}/#{key}": "<script>",
        f"{url}student/{key}": "HOSTILE",
        pages[student].as_uri(): "HOSTILE",
        (course / "report.html").as_uri(): "Class report",
    }
    listener.heard.clear()
    with browser.new_context(bypass_csp=not policy_enforced) as context:
        page = context.new_page()
        for address, text in addresses.items():
            page.goto(address)
            expect(page.locator("body")).to_contain_text(text)
            page.evaluate("Promise.allSettled([...document.images].map(image => image.decode()))")
            assert page.title() != "RAN"
        page.goto(f"{listener.url}/control")
    assert [path for path in listener.heard if path != "/favicon.ico"] == ["/control"]
