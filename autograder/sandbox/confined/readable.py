"""The files that a student's code may read: Python's libraries, less this package."""

import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

SECRET = ("autograder", "linmod_ref", "linmod_bank", "solutions", "assignments")

_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/System/Library",
    "/Library/Fonts",
)


def readable_paths(folder: Path) -> list[Path]:
    """Files and whole trees. Also rewrites `sys.path` to hold only folders that can be listed.

    Landlock grants whole trees, so a library folder that holds this package is granted entry by
    entry, and cannot itself be listed. Imports need a listing, which a folder of links gives them.
    """
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    entries = dict.fromkeys(Path(entry).resolve() for entry in sys.path)
    libraries = [
        entry
        for entry in entries
        if entry.is_relative_to(standard) or any(entry.glob("*.dist-info"))
    ]
    # The standard library's parent holds the shared libraries of a conda environment.
    system = {Path(path).resolve() for path in (*_SYSTEM, standard.parent)}
    shelves = [*entries, *(shelf for root in system for shelf in root.glob("python*/*-packages"))]
    secrets = {(shelf / name).resolve() for shelf in shelves for name in SECRET}
    secrets = {secret for secret in secrets if secret.exists()}
    above = {parent for secret in secrets for parent in secret.parents}

    def without_secrets(path: Path) -> Iterator[Path]:
        if path in above:
            for child in path.iterdir():
                # What a link leads to is granted, or not, in its own place.
                if not child.is_symlink():
                    yield from without_secrets(child)
        elif path not in secrets and path.exists():
            yield path

    paths = [path for root in {*libraries, *system} for path in without_secrets(root)]
    sys.path[:] = []
    for number, library in enumerate(libraries):
        if library in above:
            links = folder / f"libraries-{number}"
            links.mkdir()
            links.chmod(0o755)
            for child in library.iterdir():
                if child not in secrets and child not in above:
                    (links / child.name).symlink_to(child)
            paths.append(links)
            library = links
        sys.path.append(str(library))
    return paths
