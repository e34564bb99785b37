import csv
import json
import subprocess
import sys


def linmod(*words):
    command = [sys.executable, "-m", "autograder", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_demo_takes_a_mixed_class_to_grades_and_pages(tmp_path):
    done = linmod("demo", tmp_path)
    assert done.returncode == 0, done.stderr
    graded = json.loads(linmod("grade", "hw1", "--course", tmp_path, "--json").stdout)
    statuses = {question["status"] for student in graded for question in student["questions"]}
    assert len(graded) == 30
    assert "Points that would move" in done.stdout
    assert {"correct", "partial", "wrong", "blank", "unmarked"} <= statuses
    assert "grader_error" not in statuses
    final = {
        s["student"]: s["score"]
        for s in graded
        if all(q["status"] != "unmarked" for q in s["questions"])
    }
    with (tmp_path / "upload.csv").open(encoding="utf-8-sig") as file:
        assert {row[1]: float(row[4]) for row in list(csv.reader(file))[2:] if row[4]} == final
    assert len(list(tmp_path.glob("feedback/**/*.html"))) == len(final)
    assert "review" in done.stdout.splitlines()[-2]
    assert (tmp_path / "report.html").as_uri() in done.stdout.splitlines()[-1]


def test_the_demo_keeps_out_of_a_real_course(tmp_path):
    (tmp_path / "course.toml").write_text("")
    assert "files of its own" in linmod("demo", tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["course.toml"]


def test_list_names_every_question():
    listed = {each["name"]: each for each in json.loads(linmod("list", "--json").stdout)}
    (question,) = (q for q in listed["cholesky_ridge"]["questions"] if q["name"] == "w_ridge")
    assert (question["kind"], question["title"]) == ("number", "Back substitution")
    assert question["minutes"] > 0
    assert listed["cholesky_ridge"]["points"] > question["points"] > 0
    assert "Did you mean cholesky_ridge?" in linmod("list", "cholesky").stderr
