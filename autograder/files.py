"""Files by relative path, and how they reach a folder or a zip."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from autograder.errors import LinmodError

Files = dict[str, bytes]
EXECUTABLE = ("run_autograder", "setup.sh")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no timestamps, so that releasing twice gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in sorted(files.items()):
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path in EXECUTABLE else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def encoded(texts: Mapping[str, str]) -> Files:
    return {path: text.encode() for path, text in texts.items()}


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise LinmodError(f"{path} cannot be written: {error.strerror}") from error
