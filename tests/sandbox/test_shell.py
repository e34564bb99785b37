"""Notebook habits and ordinary libraries work inside the walls."""

import pytest

from autograder.sandbox.confined.preload import WARM_UPS

HABITS = {
    "timed cell": "%%time\nx = 2",
    "timed line": "%time x = 2",
    "captured cell": "%%capture\nx = 2",
    "timeit": "x = 2\n%timeit -n 100000000 sorted(range(1000))",
    "timeit cell": "%%timeit\nwhile True: pass",
    "inline plots": "%matplotlib inline\n%config InlineBackend.figure_format = 'svg'\nx = 2",
    "installs": "%pip install nothing\n!pip install nothing\nfound = !ls\nx = 2",
    "bare pip": "pip install nothing",
    "autoreload": "%load_ext autoreload\n%autoreload 2",
    "change of folder": "%pwd\n%cd /content/drive/MyDrive\nx = int(open('two').read())",
    "colab": "from google.colab import drive\ndrive.mount('/content/drive')\nx = 2",
    "display": "from IPython.display import display, Markdown\ndisplay(Markdown('hi'), x)",
    "a breakpoint left in": "breakpoint()",
    "help": "len?",
    "otter": "import otter\ngrader = otter.Notebook('hw.ipynb')\n"
    "grader.check_all()\ngrader.export()",
    "reset": "%reset -f\nx = 2\ngrader.check('x')",
    "last value": "x = _ - 5",
    "future import": "from __future__ import annotations\ndef f(a: Unknown): pass",
    "main guard": "x = 0\nif __name__ == '__main__': x = 2",
    "greek": "\u03bb = 2\r\nx = \u03bb\r\nprint('\u03c3')",
    "pretty sympy": "import sympy as sp\nsp.init_printing()\nsp.pprint(sp.Symbol('a') ** 2)",
    "lambdify": "import sympy as sp\na = sp.Symbol('a')\nx = sp.lambdify(a, a + 1)(1)",
    "dataclass": "import dataclasses, pickle\n@dataclasses.dataclass\nclass A:\n  v: int\n"
    "x = pickle.loads(pickle.dumps(A(2))).v",
    "script path": "import os\nx = int(open(os.path.dirname(__file__) + '/two').read())",
    "timed value": "x = %time 1 + 1",
    **{f"the warm-up of {name}": code for name, code in WARM_UPS.items()},
    "await": "import asyncio\nawait asyncio.sleep(0)\nx = await asyncio.sleep(0, 2)",
    "a display handle": "display(1, display_id=True).update(2)\n"
    "from IPython.display import clear_output\nclear_output(wait=True)",
    "a figure read back": "import matplotlib.pyplot as plt\nplt.figure(figsize=(2, 1), dpi=10)\n"
    "plt.savefig('f.png')\nx = plt.imread('f.png').shape[1] / 10",
    "our own set-up cell": "from selfcheck.notebook import Notebook\nNotebook().practice('a')",
    "progress bars": "from tqdm.notebook import tqdm\nfrom tqdm.auto import trange\n"
    "x = sum(tqdm([0, 1])) + sum(trange(2))",
    "seaborn": "import seaborn as sns\nsns.set_theme()\nsns.regplot(x=[1, 2, 3], y=[1, 3, 2])",
    "an array of one element as a number": "import math, numpy as np\na, b = np.ones((2, 1))\n"
    "b[0] = a\nx = float(a) + math.log(a) + int(b[:, None])",
    "a copy only if needed": "import numpy as np\nx = np.array([2], dtype=float, copy=False)[0]",
    "methods that arrays have dropped": (
        "import numpy as np\na = np.zeros((2, 2))\na.itemset(3, 5)\na.itemset((0, 1), 3)\n"
        "x = a.newbyteorder().byteswap().ptp(axis=0)[1]"
    ),
    "names that NumPy has dropped": "import numpy as np\nx = np.trapz([2, 2]) + (np.NaN > np.Inf)",
    "a labelled series by position": "import pandas as pd\nx = pd.Series({'a': 1, 'b': 2})[1]",
    "quotes within an f-string": 'd = {"L": 2}\nx = float(f"{d["L"]:.1f}")',
    "own files": "import shutil, tempfile, os\nos.mkdir('d')\nshutil.copy2('two', 'd/t')\n"
    "os.rename('d/t', 't')\ntempfile.TemporaryFile().close()\nx = int(open('t').read())",
    "pandas": "import pandas as pd\nx = pd.read_csv('two', header=None).iloc[0, 0]",
    "parallel scikit-learn": "from sklearn import linear_model, model_selection, neighbors\n"
    "X, y = [[i] for i in range(8)], [0, 1] * 4\n"
    "model_selection.cross_val_score(linear_model.LogisticRegression(), X, y, cv=2, n_jobs=2)\n"
    "neighbors.KNeighborsClassifier().fit(X, y).predict(X)",
    "threads": "import concurrent.futures as f\nx = sum(f.ThreadPoolExecutor().map(abs, [1, -1]))",
    "versions": "import importlib, importlib.metadata\nimportlib.invalidate_caches()\n"
    "importlib.metadata.version('numpy')\nimport yaml",
}


@pytest.mark.parametrize("code", HABITS.values(), ids=HABITS)
def test_a_habit_costs_nothing(run, code):
    ran = run("x = 2\n7", code, ours={"two": b"2"}, step=10)
    assert not ran.faults
    assert ran.observer.final == 2


def test_lines_are_numbered_as_the_student_sees_them(run):
    ran = run("\n\n%matplotlib inline\n1 / 0", "%%time\n\n1 / 0")
    assert [(fault.line, fault.code) for fault in ran.faults] == [(4, "1 / 0"), (3, "1 / 0")]


def test_one_missing_import_spares_the_others_on_its_line(run):
    ran = run("import not_installed, math\nx = math.sqrt(4)")
    assert ran.observer.final == 2
    assert [fault.package for fault in ran.faults] == ["not_installed"]


def test_unseeded_simulations_repeat(run):
    code = "import random, numpy.random as r\n"
    code += "x = random.random(), r.rand(), r.default_rng().random(), r.default_rng().random()"
    first, second = (run(code).observer.final.tolist() for _ in range(2))
    assert first == second
    assert len(set(first)) == 4


def test_a_package_that_the_walls_break_counts_as_missing(run):
    ran = run("from needy import x", ours={"needy/__init__.py": b"import os; os.fork()"})
    assert [fault.package for fault in ran.faults] == ["needy"]


def test_an_error_under_a_main_guard_costs_one_statement(run):
    ran = run("if __name__ == '__main__':\n  input()\n  x = 2")
    assert ran.observer.final == 2
    assert [fault.line for fault in ran.faults] == [2]


def test_an_error_is_put_in_the_notebooks_own_terms(run):
    ran = run("L = ...\nz = L + 1", "x = 2.0 ^ 3", "x =\u00a02")
    blank, power, pasted = (str(fault) for fault in ran.faults)
    assert blank.endswith("(`z = L + 1`) needs `L`, which is still `...`.")
    assert "TypeError" in power and "`**`" in power
    assert "no-break space" in pasted
