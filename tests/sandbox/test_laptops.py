"""What macOS and WSL do otherwise, as far as Linux can imitate it."""

import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from autograder.sandbox import process
from autograder.sandbox.confined.walls import CannotConfine, refuse_windows_drives
from autograder.sandbox.forking import FORK_SETTINGS


def test_descriptors_stay_open_until_the_template_has_them(run, monkeypatch):
    """Here the message takes its descriptors late, so one that was closed meanwhile is lost."""
    send = socket.send_fds
    monkeypatch.setattr(socket, "send_fds", lambda *what: threading.Timer(0.1, send, what).start())
    assert run("x = 2").observer.final == 2


def test_processor_time_that_psutil_reads_too_low_is_scaled_back(monkeypatch):
    def as_under_rosetta(_):
        return time.process_time() * 3 / 125, 0

    monkeypatch.setattr(process, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(psutil.Process, "cpu_times", as_under_rosetta)
    assert process._clock_rate.__wrapped__() == pytest.approx(125 / 3, rel=0.05)


def test_on_macos_the_command_starts_again_with_its_arguments_and_the_settings():
    program = (
        "import os, sys; from autograder.sandbox.forking import prepare_to_fork\n"
        "print(os.environ.get('OBJC_DISABLE_INITIALIZE_FORK_SAFETY'), *sys.argv[1:], flush=True)\n"
        "sys.platform = 'darwin'; prepare_to_fork(); print(os.environ['VECLIB_MAXIMUM_THREADS'])"
    )
    bare = {name: value for name, value in os.environ.items() if name not in FORK_SETTINGS}
    printed = subprocess.check_output([sys.executable, "-c", program, "grade"], env=bare, text=True)
    assert printed.splitlines() == ["None grade", "YES grade", "1"]


def test_libraries_on_a_windows_drive_are_refused_with_advice_that_helps():
    mounts = (
        "/dev/sdc / ext4 rw 0 0\n"
        "drivers /usr/lib/wsl/drivers 9p ro,aname=drivers;fmask=222 0 0\n"
        "C:\\134 /mnt/c 9p rw,aname=drvfs;path=C:\\;uid=1000 0 0\n"
    )
    refuse_windows_drives([Path("/home/ta/.venv"), Path("/mnt/class"), Path("/usr/lib")], mounts)
    with pytest.raises(CannotConfine, match="WSL's own file system") as refusal:
        refuse_windows_drives([Path("/mnt/c/Users/ta/.venv")], mounts)
    assert "--update" not in str(refusal.value)
