"""Measure and remove a folder that a student's code has written to."""

import os
import shutil
import subprocess
from pathlib import Path

from autograder.sandbox.limits import SCRATCH_BYTES, SCRATCH_FILES


def overfull(folder: Path, given: dict[str, bytes]) -> bool:
    """Whether more than the limit has been written beyond the `given` files."""
    entries = SCRATCH_FILES + sum(path.count("/") + 1 for path in given)
    room = SCRATCH_BYTES + sum(map(len, given.values()))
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
    return False


def remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # These two cope with any depth and any mode, and follow no link below the top.
        for command in (["/bin/chmod", "-R", "u+rwx"], ["/bin/rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
