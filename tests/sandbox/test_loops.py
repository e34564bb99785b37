"""A loop is cut short only for a reason. `spent` is the time that the run was charged."""

import pytest

from autograder.notebook.cells import Cell
from autograder.sandbox.limits import Limits
from autograder.sandbox.run import Sandbox
from autograder.sandbox.template import shared_template
from tests.sandbox.conftest import Reader

ENDLESS = {
    "never counts down": "i = 3\nwhile i >= 0:\n    for j in range(i): total = j",
    "never counts up": "i, z = 0, np.ones(3)\nwhile i < len(z) and i < z.shape[0]: z[i] = 2",
    "a step that is never renewed": "step = 1.0\nwhile abs(step) > 1e-8: x = step",
    "true": "while True: print(1)",
}
BUSY = "import time\ndef busy(): return time.process_time() < 0.4"
SLOW = {
    "a call in the test": "while busy(): pass",
    "a flag": "going = True\nwhile going: going = busy()",
    "a break": "while True:\n    if not busy(): break",
    "a list": "left = [1]\nwhile left: busy() or left.pop()",
    "a global": "def step():\n    global going\n    going = busy()\ngoing = 1\nwhile going: step()",
    "an exception": "try:\n    while True: 1 / busy()\nexcept ZeroDivisionError: pass",
}


@pytest.mark.parametrize("loop", ENDLESS.values(), ids=ENDLESS)
def test_a_loop_that_cannot_end_costs_little_of_the_limit(run, loop):
    function = "def f():\n    " + loop.replace("\n", "\n    ")
    ran = run("import numpy as np", function, "f()", ask=lambda w: w.call("f", [[]] * 3), step=10)
    assert {reply.status for reply in ran.observer.final} == {"timeout"}
    assert ran.timed_out
    assert ran.observer.spent < 5


@pytest.mark.parametrize("loop", SLOW.values(), ids=SLOW)
def test_a_slow_loop_that_can_end_is_left_to_end(run, loop):
    ran = run(BUSY, loop)
    assert not ran.faults
    assert not ran.timed_out


@pytest.mark.parametrize(
    ("last_run", "solution", "cut"),
    [("unfinished", 0, True), ("unfinished", 1, False), ("clean", 0, False), ("unknown", 0, False)],
)
def test_a_loop_that_the_student_gave_up_on_gets_less_time(last_run, solution, cut):
    cells = [Cell("code", BUSY), Cell("code", "while busy(): pass", last_run=last_run)]
    with Sandbox.open(shared_template(), {}, Limits(step=2), (), lambda: solution) as sandbox:
        assert sandbox.run(cells, {}, lambda: Reader(print)).timed_out == cut
