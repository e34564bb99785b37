"""Measure and remove a folder that a student's code has written to."""

import contextlib
import errno
import os
import shutil
import stat
import subprocess
from collections.abc import Iterable
from pathlib import Path

from autograder.sandbox.limits import FILE_BYTES, MB, OPEN_FILES, SCRATCH_BYTES, SCRATCH_FILES

DISK_FULL = "the temporary disk is full; make room, or set TMPDIR"


def overfull(folder: Path, given: dict[str, bytes], unlinked: int) -> bool:
    """Whether more than the limit has been written beyond the `given` files."""
    entries = SCRATCH_FILES + sum(path.count("/") + 1 for path in given)
    room = SCRATCH_BYTES + sum(map(len, given.values())) - unlinked
    pending = [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entries -= 1
                    room -= entry.stat(follow_symlinks=False).st_size
                    if entries < 0 or room < 0:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            # A folder made unreadable, or nested past the longest path, could hide anything.
            return True
    return room < 0


def unlinked_bytes(pid: int, folder: Path) -> int:
    """What a process holds on the disk in files that no longer have a name. Only Linux says."""
    try:
        sizes = _unlinked(Path(f"/proc/{pid}/fd").iterdir())
        maps = Path(f"/proc/{pid}/maps").read_bytes().splitlines()
    except OSError:
        return 0
    inside = os.fsencode(f"{folder}/")
    # A mapping keeps a closed file too, and does not tell its size.
    mapped = {int(m.split()[4]) for m in maps if m.endswith(b"(deleted)") and inside in m}
    return sum(sizes.values()) + FILE_BYTES * len(mapped - sizes.keys())


def own_unlinked_bytes() -> int:
    return sum(_unlinked(range(OPEN_FILES)).values())


def _unlinked(files: Iterable[Path | int]) -> dict[int, int]:
    sizes = {}
    for file in files:
        with contextlib.suppress(OSError):
            status = os.stat(file)  # noqa: PTH116
            if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                sizes[status.st_ino] = status.st_size
    return sizes


def disk_is_full(folder: Path, message: str) -> bool:
    """Whether that explains an error. NumPy reports a short write without saying why."""
    if "OSError" not in message:
        return False
    named = any(os.strerror(code) in message for code in (errno.ENOSPC, errno.EDQUOT))
    return named or (folder.is_dir() and shutil.disk_usage(folder).free < MB)


def remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # These two cope with any depth and any mode, and follow no link below the top.
        for command in (["/bin/chmod", "-R", "u+rwx"], ["/bin/rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
