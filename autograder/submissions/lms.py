"""Recognising Canvas's, Moodle's and Gradescope's downloads by the names of their files."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from autograder.notebook.reading import SUFFIXES
from autograder.submissions.archives import Member, is_zip
from autograder.submissions.gradescope import METADATA, read_metadata
from autograder.submissions.roster import Person
from autograder.submissions.submission import Submission

_MOODLE = re.compile(
    r"(?P<above>(?:[^/]*/)*?)(?P<folder>(?P<name>[^/]*?)(?:_(?P<id>\d+))?"
    r"_assignsubmission_(?P<plugin>[a-z]+))(?P<mark>_?/|_)(?P<file>.*)"
)
_GRADESCOPE = re.compile(r"(?P<above>(?:[^/]*/)*?)(?P<folder>submission_\d+)/(?P<file>.*)")
_WORK = (*SUFFIXES, ".zip")
_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]{5})_(?:(\d+)_|(?=(?:text|link)\.html$))(.+)")
_IDS = re.compile(r"(?=(_LATE)?_(\d+)_(?:(\d{3,})_|(?=(?:text|link)\.html$))(.+))")
_DATE = re.compile(r"_(20\d\d[01]\d[0-3]\d_\d{4}(\d\d)?|[0-3]?\d_[0-3]?\d_20\d\d|20\d\d_20\d\d)_$")


class _CanvasName(NamedTuple):
    name: str
    late: bool
    user: str
    attachment: int
    file: str


def lms_submissions(root: str, members: Sequence[Member]) -> list[Submission]:
    """The submissions in one download. Their members keep `read` but lose the LMS's prefix."""
    # Students name their own files, so one of them may look like another system's.
    readings = [list(read(root, members)) for read in (_moodle, _gradescope, _canvas)]
    return max(readings, key=lambda found: sum(len(each.members) for each in found))


def _moodle(root: str, members: Sequence[Member]) -> Iterator[Submission]:
    grouped: dict[tuple[str, str], list[tuple[re.Match[str], Member]]] = defaultdict(list)
    for member in members:
        if "_assignsubmission_" in member.path and (match := _MOODLE.fullmatch(member.path)):
            grouped[match["above"], match["id"] or match["name"]].append((match, member))
    for (above, id), found in grouped.items():
        first = min((match for match, _ in found), key=lambda match: match["plugin"] != "file")
        yield Submission(
            Person("moodle", id, first["name"]),
            tuple(replace(member, path=match["file"] or "/") for match, member in found),
            origin=f"{root}/{above}{first['folder']}",
            order=max(member.modified for _, member in found),
            order_is_firm=is_zip(root),
            lms_name=first["folder"] + first["mark"].rstrip("/"),
        )


def _canvas_readings(filename: str) -> Iterator[_CanvasName]:
    """A name may end in digits and a file's name may start with them, so there can be several."""
    if match := _ANONYMOUS.fullmatch(filename):
        yield _CanvasName("", bool(match[1]), match[2], int(match[3] or 0), match[4])
        return
    for match in _IDS.finditer(filename, 1):
        name = filename[: match.start()]
        dated = _DATE.search(filename, 0, match.start(4))
        if not (name.endswith("_LATE") or " " in name or dated):
            yield _CanvasName(name, bool(match[1]), match[2], int(match[3] or 0), match[4])
            if match[1]:
                return


def _canvas(root: str, members: Sequence[Member]) -> Iterator[Submission]:
    files = [
        (member, folder + slash, readings)
        for member in members
        for folder, slash, filename in [member.path.rpartition("/")]
        if len(filename) < 500 and (readings := list(_canvas_readings(filename)))
    ]
    # Without a notebook among them, names like fig_1_200_dpi.png in a folder are a student's own.
    flat = {folder for member, folder, _ in files if member.path.lower().endswith(_WORK)}
    if len(files) == sum("/" not in member.path for member in members):
        flat.add("")
    files = [file for file in files if file[1] in flat]
    # One assignment's attachment ids are close together, which shows which number is one.
    certain = [only.attachment for *_, (only, *more) in files if only.attachment and not more]
    typical = statistics.median(certain) if certain else None

    def oddness(reading: _CanvasName) -> float:
        if typical and reading.attachment:
            return round(abs(math.log10(reading.attachment) - math.log10(typical)))
        return len(reading.user) < 3

    grouped: dict[tuple[str, str], list[tuple[_CanvasName, Member]]] = defaultdict(list)
    for member, folder, readings in files:
        reading = min(readings, key=oddness)
        grouped[folder, reading.user].append((reading, member))
    for (_, user), found in grouped.items():
        if len({reading.name for reading, _ in found}) > 1:
            continue  # Canvas gives one id one name, so these files only look like its own.
        reading, first = min(found, key=lambda pair: pair[0].attachment)
        latest = max(reading.attachment for reading, _ in found)
        yield Submission(
            Person("canvas", user, reading.name),
            tuple(replace(member, path=reading.file) for reading, member in found),
            origin=f"{root}/{first.path}",
            order=latest,
            lms_name=first.path.rpartition("/")[2],
            upload=str(latest),
            flagged_late=any(reading.late for reading, _ in found),
        )


def _gradescope(root: str, members: Sequence[Member]) -> Iterator[Submission]:
    grouped: dict[str, dict[str, list[Member]]] = defaultdict(lambda: defaultdict(list))
    for member in members:
        if match := _GRADESCOPE.fullmatch(member.path):
            inner = replace(member, path=match["file"] or "/")
            grouped[match["above"]][match["folder"]].append(inner)
    for metadata in members:
        above = metadata.path.removesuffix(METADATA)
        if above == metadata.path or above not in grouped:
            continue
        details = read_metadata(f"{root}/{metadata.path}", metadata)
        for folder, files in grouped[above].items():
            people, created = details.get(folder, ([], None))
            for person in people or [Person("gradescope", folder)]:
                yield Submission(
                    person,
                    tuple(files),
                    origin=f"{root}/{above}{folder}",
                    order=int(folder.partition("_")[2][:18]),
                    upload=folder,
                    submitted=created,
                )
