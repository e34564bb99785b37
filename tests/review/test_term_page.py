from bs4 import BeautifulSoup

from autograder.review import create_app
from tests.course_folder import CourseFolder


def test_a_mistake_made_in_two_assignments_recurs_and_missing_work_is_counted(tmp_path):
    course = CourseFolder(tmp_path)
    for week, students in (("week1", ["ada", "bo"]), ("week2", ["ada"])):
        homework = course.add("line", week).release(week)
        question, slip = next(
            (name, block)
            for name, worked in homework.solution.items()
            for block in worked.wrong
            if block.argument
        )
        answers = {"ada": {question: slip.text}, "bo": {}}
        course.grade(week, *(course.hand_in(id, homework, **answers[id]) for id in students))
    client = create_app(tmp_path).test_client()
    page = BeautifulSoup(client.get("/-/term/").text, "html.parser")
    rows = {row.select_one(".name").get_text(): row for row in page.select("tbody tr")}
    assert f"{slip.argument} (2)" in rows["ada"].get_text()
    assert "missing" in rows["bo"].get_text() and slip.argument not in rows["bo"].get_text()
    assert "1 missing · 1 waiting" in page.thead.get_text()
    own = BeautifulSoup(client.get(rows["ada"].a["href"]).text, "html.parser")
    assert len(own.select(f"a[href$='#question-{question}']")) == 2
