import pytest

from autograder.notebook.cells import Cell
from autograder.sandbox.limits import Limits
from autograder.sandbox.run import Sandbox
from autograder.sandbox.template import shared_template


class Reader:
    """Asks one thing of the work at each check and at the end."""

    def __init__(self, ask):
        self.ask = ask
        self.checked = []

    def check(self, name, work):
        self.checked.append((name, self.ask(work)))

    def finish(self, work):
        self.final = self.ask(work)
        self.spent = work.spent


@pytest.fixture
def run():
    """Run cells of code confined. By default, read the variable `x`."""

    def run(*sources, ask=lambda work: work.value("x"), ours=(), theirs=(), draw=False, **limits):
        cells = [Cell("code", source) for source in sources]
        with Sandbox.open(shared_template(), dict(ours), Limits(**limits)) as sandbox:
            return sandbox.run(cells, dict(theirs), lambda: Reader(ask), draw=draw)

    return run
