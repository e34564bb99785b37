import pytest
from bs4 import BeautifulSoup

from autograder.course.handout import load_handout
from autograder.errors import LinmodError
from autograder.output.report import write_report
from autograder.output.report.patterns import Group, leads
from autograder.results import QuestionResult
from tests.output.pages.classroom import NAME, QUESTIONS, grade, mark_all, notebook

CHOICE = next(question for question in QUESTIONS if question.kind == "choice")
LETTER = next(iter(CHOICE.wrong))
ODD = {"w_ols": "w_ols = [123.0, -7.0]"}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Before and after the written answers are marked."""
    course = tmp_path_factory.mktemp("course")
    slip = {CHOICE.name: f"{CHOICE.name} = '{LETTER}'"}
    files = {
        "ada.ipynb": notebook("1", ODD | slip),
        "<i>bo.ipynb": notebook("2", ODD | slip),
        "cy.ipynb": notebook("3", slip),
        "dee.ipynb": notebook("4"),
        "eli.ipynb": notebook("4"),
        "fen.ipynb": "{",
    }
    grade(course, files)
    write_report(course, NAME, course / "before.html")
    mark_all(course)
    write_report(course, NAME, course / "after.html")
    paths = (course / "before.html", course / "after.html")
    return [BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in paths]


def test_a_report_replaces_an_earlier_one_but_not_the_gradebook(tmp_path):
    grade(tmp_path, {"ada.ipynb": notebook("1")})
    write_report(tmp_path, NAME, tmp_path / "report.html")
    with pytest.raises(LinmodError, match="did not write it"):
        write_report(tmp_path, NAME, tmp_path / "gradebook.sqlite")
    write_report(tmp_path, NAME, tmp_path / "report.html")


def rows(page, heading):
    table = page.find("h2", string=heading).find_next("tbody")
    return [[" ".join(cell.get_text().split()) for cell in row("td")] for row in table("tr")]


def test_totals_leave_out_a_question_until_it_is_marked_for_everyone(reports):
    automatic = sum(question.points for question in QUESTIONS if not question.manual)
    everything = sum(question.points for question in QUESTIONS)
    maxima = [page.select(".tiles small")[0].string for page in reports]
    assert maxima == [f"/ {automatic:g}", f"/ {everything:g}"]


def test_an_unreadable_submission_is_not_counted_as_a_zero(reports):
    assert reports[1].select_one(".tiles .figure").string == "5"
    assert "leaves out 1 student:" in reports[1].get_text()
    row = rows(reports[1], "Questions")[QUESTIONS.index(CHOICE)]
    assert load_handout(NAME).titles[CHOICE.name] in row[0]
    assert row[2] == "40%"


def test_a_named_mistake_is_counted_and_is_no_unexplained_group(reports):
    ((students, _, mistake),) = rows(reports[1], "What to teach again")
    assert students.startswith("3 ") and mistake.startswith(f"option {LETTER}")
    ((students, _, answer),) = rows(reports[1], "Equal wrong answers with no hint")
    assert students.startswith("2 ") and "123" in answer


def test_shared_ids_and_rare_wrong_answers_are_leads(reports):
    assert "dee; eli: these notebooks give the same id, 4" in reports[1].get_text()
    ((shared, students, _),) = rows(reports[1], "Leads for a person to look at")
    assert (shared, students) == ("1", "<i>bo; ada")


def test_leads_rank_by_how_much_is_shared_and_skip_common_answers_and_choices():
    def group(question, students):
        return Group(QuestionResult(question, "wrong", 0, 1), tuple(students))

    groups = [group("q1", "abc"), group("q2", "ab"), group("q3", "wxyz"), group("pick", "de")]
    found = [(lead.students, len(lead.answers)) for lead in leads(groups, 3, {"pick"})]
    assert found == [(("a", "b"), 2), (("a", "b", "c"), 1)]


def test_a_class_with_nothing_graded_is_refused(tmp_path):
    grade(tmp_path, {"ada.ipynb": "{"})
    with pytest.raises(LinmodError, match="no submission"):
        write_report(tmp_path, NAME, tmp_path / "report.html")
