import http.client
import threading
from urllib.parse import urlsplit

import pytest

from autograder.errors import LinmodError
from autograder.gradebook import open_gradebook, standings
from autograder.review import create_app, open_server
from tests.output.pages.classroom import NAME, PLOT, WRITTEN, grade, notebook

ANSWER = f"/{NAME}/mark/{WRITTEN}/answer"


@pytest.fixture
def client(course):
    return create_app(course).test_client()


def look(client, student, address=ANSWER):
    return client.get(address, query_string={"student": student}).json


def mark(client, student, seen, **changes):
    sent = {key: seen[key] for key in ("revisions", "digest", "comment")}
    sent |= {"student": student, "items": [seen["rubric"][0]["id"]]}
    return client.post(ANSWER, json=sent | changes)


def standing(course, student):
    with open_gradebook(course) as book:
        return standings(book, NAME, student)[0]


def test_the_server_is_on_loopback_and_serves_nothing_without_its_token(course):
    server, url = open_server(course, NAME)
    address = urlsplit(url)
    token = address.path.split("/")[1]
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()

    def status(path):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("GET", path)
        code = connection.getresponse().status
        connection.close()
        return code

    try:
        assert server.socket.getsockname()[0] == "127.0.0.1"
        assert status(address.path) == 200
        wrong = [
            "/",
            f"/{NAME}/",
            "/static/mark.js",
            f"/{token[:-1]}/{NAME}/",
            f"/{token}x/{NAME}/",
        ]
        assert {status(path) for path in wrong} == {404}
        with pytest.raises(LinmodError, match="cannot listen"):
            open_server(course, port=address.port)
    finally:
        server.trigger.pull_trigger(server.close)
        thread.join(5)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.invalid"},
    ],
)
def test_requests_from_other_sites_are_refused(client, headers):
    seen = look(client, "cy")
    assert client.get(f"/{NAME}/", headers=headers).status_code in (400, 403)
    sent = {"student": "cy", "items": [], "comment": "", "revisions": {"cy": 0}}
    answer = client.post(ANSWER, json=sent | {"digest": seen["digest"]}, headers=headers)
    assert answer.status_code in (400, 403)


def test_malformed_requests_are_refused(client):
    assert client.post(ANSWER, data="{}").status_code == 415
    assert client.post(ANSWER, json={"student": 3}).status_code == 400
    assert client.get(ANSWER, query_string={"student": "nobody"}).status_code == 404
    assert "no question" in client.get(f"/{NAME}/mark/nothing/").text


def test_equal_text_is_marked_together_until_one_is_marked_apart(client):
    seen = look(client, "ada")
    assert set(seen["revisions"]) == {"ada", "bo"}
    mark(client, "ada", seen, revisions={"ada": 0})
    assert set(look(client, "bo")["revisions"]) == {"bo"}


def test_equal_plotting_code_is_marked_together_only_if_it_plots_the_same_thing(tmp_path):
    wrong = {"ridge_cholesky": "def ridge_cholesky(X, y, lam):\n    return X[0]"}
    class_ = {"ada": None, "bo": None, "cy": wrong}
    grade(tmp_path, {f"{who}.ipynb": notebook(who, each, ()) for who, each in class_.items()})
    seen = look(create_app(tmp_path).test_client(), "ada", f"/{NAME}/mark/{PLOT}/answer")
    assert set(seen["revisions"]) == {"ada", "bo"}


def test_a_mark_for_twins_is_refused_whole_if_one_was_marked_meanwhile(client):
    seen = look(client, "ada")
    mark(client, "bo", seen, revisions={"bo": 0}, items=[])
    assert mark(client, "ada", seen).status_code == 409
    assert (look(client, "ada")["items"], look(client, "bo")["items"]) == (None, [])


def test_a_changed_answer_returns_to_the_queue_and_refuses_an_override_made_before(tmp_path):
    course = tmp_path
    grade(course, {"cy.ipynb": notebook("3"), "bo.ipynb": notebook("2")})
    client = create_app(course).test_client()
    mark(client, "cy", look(client, "cy"))
    sent = {"student": "cy", "question": "", "attempt": standing(course, "cy").attempt.id}
    sent |= {"revision": 0, "points": 1, "reason": "seen", "comment": ""}
    grade(course, {"cy.ipynb": notebook("3", {WRITTEN: "Changed."}), "bo.ipynb": "{"})
    queue = client.get(f"/{NAME}/mark/{WRITTEN}/queue").json
    assert next(place for place in queue if place["student"] == "cy")["waiting"]
    assert look(client, "cy")["stale"]
    assert client.post(f"/{NAME}/adjust", json=sent).status_code == 409


def test_a_students_file_is_only_ever_a_download(client, course):
    answer = client.get(f"/file/{standing(course, 'ada').attempt.id}/0")
    assert answer.mimetype == "application/octet-stream"
    assert answer.headers["Content-Disposition"] == "attachment; filename=ada.ipynb"
