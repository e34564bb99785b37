"""Have the kernel refuse every file but those granted. A folder is granted with all below it."""

import ctypes
import errno
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Landlock:
    def __init__(self) -> None:
        import py_landlock

        self._library = py_landlock
        # Not strict: an older kernel does not guard the newer rights, so they need no granting.
        self._rules = py_landlock.Landlock(strict=False)
        try:
            self._version = py_landlock.get_abi_version()
        except py_landlock.LandlockError as error:
            raise OSError(error) from error

    def allow(self, path: Path, *, write: bool = False) -> None:
        right = self._library.AccessFs
        access = right.READ_FILE
        if write:
            access |= right.WRITE_FILE | right.TRUNCATE
        if path.is_dir():
            access |= right.READ_DIR
            if write:
                access |= right.MAKE_REG | right.MAKE_DIR | right.REFER
                access |= right.REMOVE_FILE | right.REMOVE_DIR
        self._rules.add_path_rule(path, access=access)

    def apply(self) -> None:
        try:
            self._rules.apply()
        except self._library.LandlockError as error:
            raise OSError(error) from error
        if self._version == 1:
            vars(os).update(rename=_or_copying(os.rename), replace=_or_copying(os.replace))


def _or_copying(rename: Callable[..., None]) -> Callable[..., None]:
    """Before Linux 5.19, Landlock refuses every move from one folder to another."""

    def move(src: Any, dst: Any, **options: Any) -> None:
        try:
            rename(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV or options:
                raise
            if Path(src).is_dir():
                shutil.copytree(src, dst)
                shutil.rmtree(src)
            else:
                shutil.copyfile(src, dst)
                Path(src).unlink()

    return move


class Seatbelt:
    """macOS's guard. It refuses all that is not listed: the network, DNS, Mach services, `exec`.

    The profile is our own, because the libraries that write one leave those last three open.
    """

    def __init__(self) -> None:
        self.profile = [
            "(version 1)",
            "(deny default)",
            "(allow file-read-metadata sysctl-read system-info)",
            "(allow signal (target self))",
            "(allow process-info* (target self))",
        ]

    def allow(self, path: Path, *, write: bool = False) -> None:
        rights = "file-write* file-ioctl" if write else "file-map-executable"
        # JSON escapes a quote and a backslash as Scheme does.
        quoted = json.dumps(str(path.resolve()), ensure_ascii=False)
        scope = "subpath" if path.is_dir() else "literal"
        self.profile.append(f"(allow file-read* {rights} ({scope} {quoted}))")

    def apply(self) -> None:
        profile, problem = os.fsencode("\n".join(self.profile)), ctypes.c_char_p()
        if ctypes.CDLL(None).sandbox_init(profile, ctypes.c_uint64(0), ctypes.byref(problem)):
            raise OSError(f"Seatbelt refused the profile: {os.fsdecode(problem.value or b'')}")
