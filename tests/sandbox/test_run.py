"""A fault costs only its own statement, whatever kind it is."""

import os
import signal
import threading

import numpy as np
import psutil
import pytest

from autograder.sandbox import limits
from autograder.sandbox.limits import MB
from autograder.sandbox.template import shared_template
from autograder.selfcheck.work import Failure

C_HANG = "sum(range(10**11))"
SEGFAULT = "__import__('ctypes').string_at(0)"

FAULTS = {
    "endless loop": ("while True: pass", "ran out of time"),
    "endless sleep": ("__import__('time').sleep(600)", "ran out of time"),
    "naps": ("while True: __import__('time').sleep(0.001)", "ran out of time"),
    "deadlock": ("__import__('threading').Event().wait()", "ran out of time"),
    "hang in C": (C_HANG, "ran out of time"),
    "loop that catches everything": (
        "while True:\n  try:\n    while True: pass\n  except BaseException: pass",
        "ran out of time",
    ),
    "endless checks": ("while True: grader.check('x')", "ran out of time"),
    "segfault": (SEGFAULT, "crashed Python"),
    "hard exit": ("__import__('os')._exit(0)", "crashed Python"),
    "abort": ("__import__('os').abort()", "crashed Python"),
    "closed descriptors": ("__import__('os').closerange(0, 64)", None),
    "exit": ("exit()", "SystemExit"),
    "interrupt": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "recursion": ("(f := lambda: f())()", "RecursionError"),
    "growing memory": ("for hog in [[]] * 200: hog.append(bytes(2**23))", "too much memory"),
    "input": ("n = input()", "EOFError"),
    "unprintable error": ("raise ValueError('\\ud800' * 10**6)", "ValueError"),
}


@pytest.mark.parametrize(("code", "reason"), FAULTS.values(), ids=FAULTS)
def test_a_fault_costs_only_its_statement(run, code, reason):
    ran = run("pass", f"a = 1\n{code}\nx = a + 1", step=0.3, memory=64 * MB)
    assert ran.observer.final == 2
    [fault] = ran.faults
    assert (fault.cell, fault.line, fault.code) == (1, 2, code.splitlines()[0])
    assert reason is None or reason in str(fault)


EXCESSES = {
    "many files": ("for i in range(2100): open(f'f{i}', 'w').close()", "too much to disk"),
    "many bytes": (
        "for i in range(6): open(f'f{i}', 'w').truncate(60 * 2**20)",
        "too much to disk",
    ),
    "files with no name": (
        "k = [(f := tempfile.TemporaryFile(), f.truncate(60 * 2**20)) for _ in range(6)]",
        "too much to disk",
    ),
    "one huge file": ("open('f', 'w').truncate(2**30)", "File too large"),
    "many threads": ("for _ in range(80): threading.Timer(9, print).start()", "too many threads"),
}


@pytest.mark.parametrize(("code", "reason"), EXCESSES.values(), ids=EXCESSES)
def test_the_statement_that_passes_a_limit_is_blamed_and_not_a_later_one(run, code, reason):
    ran = run("import tempfile, threading, time", code, "x = time.sleep(0.5) or 2")
    assert ran.observer.final == 2
    [fault] = ran.faults
    assert fault.code == code
    assert reason in str(fault)


def test_a_process_killed_from_outside_costs_nothing(run):
    killed = []

    def kill_once(work):
        if not killed:
            killed.append(int(work.value("pid")))
            os.kill(killed[0], signal.SIGKILL)
        return work.value("x")

    ran = run("import os\npid, x = os.getpid(), 2", ask=kill_once)
    assert ran.observer.final == 2
    assert not ran.faults


@pytest.mark.parametrize(
    "source", ["y = (", "y = 1\n  z = 2", "y = '\0'", "y = " + "-" * 10**5 + "1"]
)
def test_a_cell_that_cannot_be_parsed_costs_that_cell(run, source):
    ran = run("x = 1", f"x = 5\n{source}", "x += 1")
    assert ran.observer.final == 2
    assert [fault.cell for fault in ran.faults] == [1]


def test_a_million_lines_are_cut_short(run):
    ran = run("for i in range(10**6): print(i)\nx = 2")
    assert ran.observer.final == 2
    assert ran.output_cut
    assert ran.output.startswith("0\n1\n")
    assert len(ran.output) == limits.OUTPUT_CHARACTERS


def test_checks_see_the_value_at_that_moment_and_a_rerun_starts_afresh(run):
    ran = run(f"x = 1\ngrader.check('a')\n{SEGFAULT}\nx = 2\ngrader.check('b')\nx = 3")
    assert ran.observer.checked == [("a", 1), ("b", 2)]
    assert ran.observer.final == 3


@pytest.mark.parametrize("hang", ["while True: pass", C_HANG], ids=["python", "c"])
def test_a_function_that_always_hangs_costs_one_full_time_out(run, hang):
    ran = run(
        f"def f(n):\n    {hang}",
        "grader.check('f')",
        ask=lambda work: work.call("f", [[n] for n in range(50)]),
        step=1,
    )
    assert {reply.status for reply in ran.observer.final} == {"timeout"}
    assert f"line 2 (`{hang}`)" in ran.observer.final[0].message
    # With a full time-out for each input that is tried, it would be 6.
    assert ran.observer.spent < 4


def test_a_function_that_hangs_on_one_input_answers_the_rest_and_the_line_is_named(run):
    ran = run(
        "def f(n):\n    while n == 1: pass\n    return n",
        ask=lambda work: work.call("f", [[0], [1], [2]]),
        step=0.2,
    )
    hung = Failure("timeout", "Cell 1, line 2 (`while n == 1: pass`) ran out of time.")
    assert ran.observer.final == [0, hung, 2]


@pytest.mark.parametrize("body", [SEGFAULT, "for _ in range(200): hog.append(bytes(2**23))"])
def test_a_function_that_kills_the_process_costs_only_itself(run, body):
    ran = run(
        f"hog = []\ndef f():\n    {body}\nx = 2",
        ask=lambda work: (work.call("f", [[]]), work.value("x")),
        memory=64 * MB,
    )
    [called], x = ran.observer.final
    assert (called.status, x) == ("error", 2)
    assert f"line 3 (`{body}`)" in called.message


def test_answers_are_still_read_once_the_submission_has_used_up_its_time(run):
    ran = run("x = 1", *["while True: pass"] * 2, "x = 2", step=0.7, total=0.6)
    assert ran.observer.final == 2


def test_endless_faults_end_with_the_earlier_answers_read(run):
    ran = run("x = 1", *["while True: pass"] * 500, "x = 2", step=0.2, total=0.4)
    assert ran.observer.final == 1
    assert "was not run" in str(ran.faults[-1])


def test_waiting_for_a_processor_is_not_charged(run):
    """Three rivals on one processor stretch 0.4 s of work well past the limit of 0.6 s."""
    if not hasattr(os, "sched_setaffinity"):
        pytest.skip("needs processor affinity")
    template = shared_template()
    template.wait()
    server = psutil.Process(template.pid)
    every = server.cpu_affinity()
    spin = ["timeout", "20", "sh", "-c", "while :; do :; done"]
    server.cpu_affinity(every[:1])
    pin = {"preexec_fn": lambda: os.sched_setaffinity(0, every[:1])}
    rivals = [psutil.Popen(spin, **pin) for _ in range(3)]
    try:
        ran = run(
            "import time\nbegan = time.monotonic()\nwhile time.process_time() < 0.4: pass",
            "x = time.monotonic() - began",
            step=0.6,
        )
    finally:
        server.cpu_affinity(every)
        for rival in rivals:
            rival.send_signal(signal.SIGTERM)
            rival.wait()
    assert ran.observer.final > 0.6
    assert not ran.faults


def test_arguments_arrive_with_their_types_and_as_copies(run):
    matrix = np.arange(300_000).reshape(-1, 3)
    ran = run(
        "def f(a, b, c):\n    a += 1\n    return a, [a.dtype.kind, type(b).__name__, repr(c)]",
        ask=lambda work: work.call("f", [[matrix, (1, 2), None]] * 2),
    )
    for array, kinds in ran.observer.final:
        assert np.array_equal(array, matrix + 1)
        assert kinds == ["i", "tuple", "None"]


def test_one_submission_leaves_nothing_for_the_next(run):
    run("import numpy\nnumpy.mark = 1\nopen('left', 'w').close()\nsecret = 1")
    ran = run(
        "import numpy, os\nx = [hasattr(numpy, 'mark'), 'secret' in dir(), len(os.listdir())]"
    )
    assert not ran.observer.final.any()


def test_runs_from_several_threads_do_not_mix(run):
    found = {}
    threads = [
        threading.Thread(target=lambda n=n: found.update({n: run(f"x = {n}").observer.final}))
        for n in range(6)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == {n: n for n in range(6)}


def test_our_files_win_and_theirs_stay_in_the_folder(run, tmp_path):
    ours = {"data/x.csv": b"1", "given/__init__.py": b"", "given/part.py": b"value = 2"}
    theirs = {
        "data/x.csv": b"9",
        "./data/x.csv": b"9",
        "data": b"9",
        "given/part/__init__.py": b"value = 9",
        "given.py": b"",
        "wave.py": b"value = 9",
        "mine.py": b"value = 3",
        str(tmp_path / "escaped"): b"",
        "../escaped": b"",
    }
    code = "import given.part, mine, wave\n"
    code += (
        "x = int(open('data/x.csv').read()), given.part.value, mine.value, hasattr(wave, 'value')"
    )
    assert run(code, ours=ours, theirs=theirs).observer.final.tolist() == [1, 2, 3, 0]
    assert not (tmp_path / "escaped").exists()
    assert not (shared_template().folder / "escaped").exists()


def test_a_large_library_is_ready_for_those_who_name_it_and_weighs_on_nobody_else(run):
    loaded = "import sys\nx = 'sk' 'learn.linear_model' in sys.modules"
    assert run(loaded, "import sklearn").observer.final
    assert not run(loaded).observer.final
    assert run("import os, sklearn", "os._exit(1)", "x = 2").observer.final == 2
