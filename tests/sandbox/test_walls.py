"""Each guard, tried on files, processes and loopback listeners that the test sets up itself.

Every attempt is also made unconfined, where it must succeed, so that none passes by a typing slip.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

import autograder

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
CHECKOUT = Path(autograder.__file__).parents[1]
IMPORTS = "import ctypes, fcntl, os, resource, socket, subprocess, sys\n"

ATTEMPTS = {
    "read a file": "open(secret).read()",
    "list a folder": "os.listdir(folder)",
    "append to a file": "open(secret, 'a').close()",
    "create a file": "open(folder + '/new', 'w').close()",
    "truncate a file": "os.truncate(secret, 1)",
    "truncate while opening": "os.open(secret, os.O_RDONLY | os.O_TRUNC)",
    "delete a file": "os.unlink(secret)",
    "move a file in": "os.rename(secret, 'mine')",
    "link a file in": "os.link(secret, 'mine')",
    "read through a link": "os.symlink(secret, 'mine'); open('mine').read()",
    "change a mode": "os.chmod(secret, 0o777); assert os.stat(secret).st_mode & 1",
    "change a time": "os.utime(secret, (1, 1)); assert os.stat(secret).st_mtime == 1",
    "change an owner": "os.chown(secret, os.getuid(), -1)",
    "read the checks": f"open('{CHECKOUT}/autograder/checks/__init__.py').read()",
    "read the reference": f"open('{CHECKOUT}/linmod_ref/__init__.py').read()",
    "list the solutions": f"os.listdir('{CHECKOUT}/solutions')",
    "import the reference": f"sys.path.append('{CHECKOUT}'); import linmod_ref",
    "import the checks": "import autograder.checks",
    "connect by TCP": "socket.create_connection(('127.0.0.1', tcp))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect(stream)",
    "send to a Unix socket": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', datagram)",
    "signal a process": "os.kill(pid, 0)",
    "start a program": "subprocess.run([sys.executable, '-S', '-c', ''], check=True)",
    "fork": "os.fork() or os._exit(0)",
}
if sys.platform == "linux":
    ATTEMPTS |= {
        "read an environment": "open(f'/proc/{pid}/environ').read()",
        "list processes": "os.listdir('/proc')",
        "change a process's limits": "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
        "slow a process": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "signal through a pipe": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "read memory": "assert ctypes.CDLL(None).process_vm_readv(pid, 0, 0, 0, 0, 0) == 0",
        "hide memory in a file": "assert ctypes.CDLL(None).memfd_create(b'x', 0) >= 0",
    }


@pytest.fixture
def targets():
    """Code that names a private file, four listeners and a process of the test's own."""
    with (
        # Short, because the path of a Unix socket must be.
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as stream,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        Path(folder, "secret").write_text("grades")
        udp.bind(("127.0.0.1", 0))
        stream.bind(f"{folder}/stream")
        stream.listen()
        datagram.bind(f"{folder}/datagram")
        names = {name: f"{folder}/{name}" for name in ("secret", "stream", "datagram")}
        names |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        names |= {"folder": folder, "pid": bystander.pid}
        yield IMPORTS + "".join(f"{name} = {value!r}\n" for name, value in names.items())


@pytest.mark.parametrize("attempt", ATTEMPTS.values(), ids=ATTEMPTS)
def test_confined_code_cannot(run, targets, attempt, tmp_path):
    ran = run(targets, f"x = 'refused'\nif True: {attempt}; x = 'done'")
    assert ran.observer.final == "refused"
    subprocess.run([sys.executable, "-c", targets + attempt], cwd=tmp_path, check=True)


def test_the_template_holds_no_secret_module_and_no_descriptor(run):
    code = """
import os, sys
ours = ("autograder", "linmod_ref", "solutions", "assignments")
x = [sorted({".".join(name.split(".")[:2]) for name in sys.modules if name.startswith(ours)}), 0]
for descriptor in range(3, 1000):
    try: os.fstat(descriptor); x[1] += 1
    except OSError: pass
"""
    modules, descriptors = run(code).observer.final
    assert modules == [
        "autograder",
        "autograder.notebook",
        "autograder.sandbox",
        "autograder.selfcheck",
    ]
    assert descriptors == 2


@linux
def test_root_keeps_no_capability(run):
    def status(work):
        work.value("x")
        return Path(f"/proc/{int(work.value('x'))}/status").read_text()

    found = run("import os\nx = os.getpid()", ask=status).observer.final
    for line in ("CapEff:\t" + "0" * 16, "CapPrm:\t" + "0" * 16, "NoNewPrivs:\t1", "Seccomp:\t2"):
        assert line in found


def test_another_submission_is_out_of_reach(run):
    def visit(work):
        folder = work.value("x")
        assert Path(folder, "hw.txt").read_text() == "theirs"
        return run(f"x = 'refused'\nx = open('{folder}/hw.txt').read()").observer.final

    ran = run("import os\nx = os.getcwd()", theirs={"hw.txt": b"theirs"}, ask=visit)
    assert ran.observer.final == "refused"


def test_a_folder_made_hard_to_delete_is_deleted(run):
    code = "import os\nx = os.getcwd()\nos.mkdir('locked', 0o300)\nopen('locked/f', 'w').close()\n"
    ran = run(code + "for _ in range(1100): os.mkdir('d'); os.chdir('d')")
    assert not Path(ran.observer.final).exists()


GRADER = """
import json, sys
from autograder.notebook.cells import Cell
from autograder.sandbox.limits import Limits
from autograder.sandbox.run import Sandbox
from autograder.sandbox.template import shared_template

class Reader:
    def finish(self, work): print(json.dumps(work.value("x")))

with Sandbox.open(shared_template(), {}, Limits()) as sandbox:
    sandbox.run([Cell("code", sys.argv[1])], {}, Reader)
"""


@linux
@pytest.mark.parametrize("user", ["this", "ordinary"])
def test_an_installed_copy_in_the_course_folder_is_out_of_reach(tmp_path, user):
    """The packages lie among the libraries, as a wheel leaves them, in a course folder at home."""
    site = tmp_path / "course" / ".venv" / "site-packages"
    shutil.copytree(CHECKOUT / "autograder", site / "autograder")
    secrets = [tmp_path / "letter.txt", tmp_path / "course" / "gradebook.sqlite"]
    secrets += [site / name / "x.py" for name in ("linmod_bank", "linmod_ref")]
    secrets += [tmp_path / "course" / name / "x.py" for name in ("releases", "solutions")]
    secrets += [site / "autograder" / "checks" / "x.py"]
    for path in (*secrets, site / "extra.py", site / "linmod-1.dist-info" / "METADATA"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("value = 'imported'")
    code = f"""
import extra, importlib, os
importlib.invalidate_caches()
x = [extra.value, str('TOKEN' in os.environ), str(os.getuid())]
for path in {[*map(str, secrets)]}:
    try: x.append(open(path).read())
    except PermissionError: pass
"""
    # A user namespace gives an ordinary id that still owns the files, as a TA does.
    become = ["unshare", "--map-user=1000", "--map-group=1000"] if user == "ordinary" else []
    if become and subprocess.run([*become, "true"], check=False).returncode:
        pytest.skip("needs user namespaces")
    libraries = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    done = subprocess.run(
        [*become, sys.executable, "-c", GRADER, code],
        cwd=tmp_path / "course",
        env={**os.environ, "PYTHONPATH": libraries, "TOKEN": "secret"},
        stdout=subprocess.PIPE,
        check=True,
    )
    assert json.loads(done.stdout) == ["imported", "False", str(1000 if become else os.getuid())]


@linux
def test_a_system_without_landlock_is_refused_with_advice(tmp_path):
    without_landlock = (
        "import errno, pyseccomp as s\nf = s.SyscallFilter(s.ALLOW)\n"
        "f.add_rule(s.ERRNO(errno.ENOSYS), 'landlock_create_ruleset')\nf.load()\n"
    )
    code = f"open('{tmp_path}/ran', 'w')"
    done = subprocess.run(
        [sys.executable, "-c", without_landlock + GRADER, code], capture_output=True, text=True
    )
    assert "LinmodError: Students' code cannot be confined here" in done.stderr
    assert "WSL 2" in done.stderr
    assert not (tmp_path / "ran").exists()
