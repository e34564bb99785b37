import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from autograder.errors import LinmodError
from autograder.grading import Job, grade_all, marking, pool
from autograder.sandbox.template import shared_template


def automatic(result):
    return {q.status for q in result.questions} - {"unmarked"}


def test_each_result_comes_back_under_its_own_key(homework, notebook):
    jobs = [Job(n, notebook(first=f"print({n})")) for n in range(7)]
    results = dict(grade_all(homework, jobs, workers=3))
    assert {key: result.output.split()[0] for key, result in results.items()} == {
        n: str(n) for n in range(7)
    }


def test_jobs_are_read_only_as_they_are_needed_and_stopping_leaves_no_worker(homework, notebook):
    template = shared_template()
    before = set(psutil.Process().children())
    numbers, cells = itertools.count(), notebook()
    results = grade_all(homework, (Job(n, cells) for n in numbers), workers=2)
    next(results)
    results.close()
    assert next(numbers) <= 3
    assert set(psutil.Process().children()) == before
    assert template.alive


def test_a_worker_that_dies_is_a_grader_error_and_the_batch_goes_on(
    homework, notebook, monkeypatch
):
    find = marking.find_answers

    def fragile(handout, cells, files):
        return os._exit(1) if cells[0].source == "# fatal" else find(handout, cells, files)

    monkeypatch.setattr(marking, "find_answers", fragile)
    jobs = [Job(first, notebook(first=first)) for first in ("# fatal", "# sound")]
    results = dict(grade_all(homework, jobs, workers=1))
    assert automatic(results["# fatal"]) == {"grader_error"}
    assert automatic(results["# sound"]) == {"correct"}


def test_losing_the_template_is_a_grader_error_and_the_next_batch_recovers(homework, notebook):
    template = shared_template()

    def jobs():
        yield Job("caught", notebook(first="import time; time.sleep(5)"))
        os.kill(template.pid, signal.SIGKILL)
        yield Job("after", notebook())

    for _, result in grade_all(homework, jobs(), workers=1):
        assert automatic(result) == {"grader_error"}
    [(_, result)] = grade_all(homework, [Job("again", notebook())])
    assert automatic(result) == {"correct"}


@pytest.mark.parametrize("options", [{"timeout": 0}, {"timeout": float("nan")}, {"workers": 0}])
def test_a_senseless_option_is_refused(homework, options):
    with pytest.raises(LinmodError):
        list(grade_all(homework, [], **options))


BATCH = """
from pathlib import Path
from autograder.course.composing import compose
from autograder.notebook.cells import Cell
from autograder.course.settings import load_course
from autograder.grading import Job, grade_all

sources = ["pass", *["import time; time.sleep(20)"] * 3]
jobs = [Job(0, [Cell("code", source)]) for source in sources]
for _ in grade_all(compose(load_course(Path()), "cholesky_ridge"), jobs, workers=2):
    print("under way", flush=True)
"""


@pytest.mark.parametrize("stop", ["ctrl-c", "kill the parent", "kill the group"])
def test_a_stopped_batch_leaves_no_process_and_no_file(tmp_path, stop):
    with psutil.Popen(
        [sys.executable, "-c", BATCH],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        assert grader.stdout.readline() == b"under way\n"
        family = grader.children(recursive=True)
        assert len(family) >= 3
        assert list(tmp_path.iterdir())
        send = os.kill if stop == "kill the parent" else os.killpg
        send(grader.pid, signal.SIGINT if stop == "ctrl-c" else signal.SIGKILL)
    deadline = time.monotonic() + 10
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not any(map(is_alive, family))
    assert not list(tmp_path.iterdir())


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_slow_work_holds_up_no_other_result(monkeypatch):
    monkeypatch.setattr(pool, "SLOW", 0.2)
    monkeypatch.setattr(pool, "VERY_SLOW", 1)
    release, events = multiprocessing.get_context("fork").Event(), []

    def only_slow_left(keys):
        events.append(keys)
        release.set()

    workers = pool.Pool(lambda slow: not slow or release.wait(20), False, workers=1, spare=1)
    for key, done in workers.map(iter({"slow": 1, "a": 0, "b": 0}.items()), only_slow_left):
        events.append(done and key)
    assert events == ["a", "b", ["slow"], "slow"]


def test_slow_work_is_not_announced_when_there_is_nothing_else_to_show(monkeypatch):
    monkeypatch.setattr(pool, "VERY_SLOW", 0)
    workers = pool.Pool(abs, None, workers=1, spare=0)
    assert list(workers.map(iter([("only", -1)]), pytest.fail)) == [("only", 1)]
