"""Lay out a submission's files, and find them by whatever path they had for the student."""

import builtins
import errno
import io
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

_NO_PLACE = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EILSEQ)
# Colab calls a second upload "gehan (1).csv".
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")

_by_name: dict[str, str] = {}


def plain_name(path: str) -> str:
    """A file's name without what depends on the computer that it lay on."""
    return _COPY_NUMBER.sub("", re.split(r"[/\\]", path)[-1]).lower()


def lay_out(files: Mapping[str, bytes]) -> None:
    """Written from inside the walls, so no file name can lead anywhere else."""
    laid: dict[str, str] = {}
    for name, data in files.items():
        path = Path(name)
        if path.is_absolute() or ".." in path.parts or "\0" in name:
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(data)
        except OSError as error:
            # Any other error, such as a full disk, is ours.
            if error.errno not in _NO_PLACE:
                raise
        else:
            if path.suffix != ".py":
                laid.setdefault(plain_name(name), str(path.absolute()))
    _by_name.update(laid)


class _Searching:
    """A function of a path, which tries a laid-out file of the same name if the path fails."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self._function(*arguments, **options)
        except OSError as error:
            mode = str(options.get("mode", "".join(map(str, arguments[1:2]))))
            found = arguments and _by_name.get(plain_name(str(error.filename)))
            if not found or not set(mode).isdisjoint("wax+"):
                raise
        return self._function(found, *arguments[1:], **options)


def search_by_name() -> None:
    """Call it before any library is loaded: some keep `open` for themselves as they load."""
    vars(builtins)["open"] = vars(io)["open"] = _Searching(io.open)
    stat = _Searching(os.stat)
    for functions in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        functions.add(stat)
    vars(os)["stat"] = stat
