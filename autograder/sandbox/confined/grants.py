"""Have the kernel refuse every file but those granted. A folder is granted with all below it.

nono-py can do both systems, but it is compiled and lags behind new Pythons, so only macOS needs it.
"""

from pathlib import Path


class Landlock:
    def __init__(self) -> None:
        import py_landlock

        self._library = py_landlock
        # Not strict: an older kernel does not guard the newer rights, so they need no granting.
        self._rules = py_landlock.Landlock(strict=False)
        try:
            py_landlock.get_abi_version()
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


class Seatbelt:
    """It also blocks the network, which on Linux is left to seccomp."""

    def __init__(self) -> None:
        import nono_py

        self._library = nono_py
        self._rules = nono_py.CapabilitySet()
        self._rules.block_network()

    def allow(self, path: Path, *, write: bool = False) -> None:
        mode = self._library.AccessMode
        grant = self._rules.allow_path if path.is_dir() else self._rules.allow_file
        grant(str(path), mode.READ_WRITE if write else mode.READ)

    def apply(self) -> None:
        self._library.apply(self._rules)
