"""A data file is found by any path, and a full disk is never the student's fault."""

import pytest

from autograder.sandbox.limits import FILE_BYTES
from autograder.sandbox.template import SandboxFailed

READS = [
    "np.loadtxt('/content/data/gehan.csv')",
    r"np.genfromtxt('C:\\Users\\me\\data\\Gehan.csv')",
    "pd.read_csv('/content/drive/My Drive/gehan (1).csv', header=None).iloc[0, 0]",
    "int((Path.home() / 'hw' / 'gehan.csv').read_text())",
    "int(open('gehan.csv', mode='rb').read())",
    "2 * os.path.exists('../data/gehan.csv')",
]


@pytest.mark.parametrize("read", READS)
def test_a_data_file_is_ours_by_any_path(run, read):
    imports = "import os, numpy as np, pandas as pd\nfrom pathlib import Path"
    ran = run(imports, f"x = {read}", ours={"data/gehan.csv": b"2"}, theirs={"gehan.csv": b"9"})
    assert not ran.faults
    assert ran.observer.final == 2


def test_writing_elsewhere_never_reaches_the_data_file(run):
    code = "open('/content/gehan.csv', 'w')\nopen('other.csv')\nx = int(open('gehan.csv').read())"
    ran = run(code, ours={"data/gehan.csv": b"2"})
    assert [fault.line for fault in ran.faults] == [1, 2]
    assert ran.observer.final == 2


def test_a_large_file_that_was_handed_in_arrives_whole(run):
    ran = run("import os\nx = os.path.getsize('big')", theirs={"big": bytes(FILE_BYTES + 5)})
    assert ran.observer.final == FILE_BYTES + 5


@pytest.mark.parametrize("call", ["f()", ""], ids=["in a statement", "in a function"])
def test_a_full_disk_is_our_failure(run, call):
    code = "import errno, os\ndef f(): raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))"
    with pytest.raises(SandboxFailed, match="disk is full"):
        run(code, call, ask=lambda work: work.call("f", [[]]))
