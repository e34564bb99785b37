"""The people in a Canvas gradebook, a Moodle grading worksheet or a plain roster."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.errors import LinmodError
from autograder.submissions.roster import Person, Roster, Source, slug
from autograder.submissions.sheets import Row, Sheet, read_sheet

# Headers, as `slug` writes them. The first of the ids that a file has is the one that is shown.
_IDS = (
    *("id", "studentid", "sid", "studentnumber", "studentno", "idnumber", "canvasuserid"),
    *("canvasid", "userid", "sisuserid", "sisloginid", "loginid", "login", "netid", "username"),
    *("email", "emailaddress"),
)
_NAMES = ("name", "fullname", "studentname", "student")
_GIVEN_NAMES = ("firstname", "givenname")
_FAMILY_NAMES = ("lastname", "surname", "familyname")
_GROUPS = ("group", "groupname", "team")
_PARTICIPANT = re.compile(r"[^\W\d][^\d,;|\t]*(\d+)")
_MAXIMUM = re.compile(r"\d[\d.,]*")
_WHOLE = re.compile(r"^(\d+)\.0$")  # as pandas writes a column of ids that has a gap
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class ClassList:
    sheet: Sheet
    source: Source
    rows: dict[Person, Row]

    @property
    def roster(self) -> Roster:
        return Roster(self.rows)


def read_class_sheet(path: Path) -> tuple[Sheet, Source]:
    sheet = read_sheet(path, _is_header, "a column of ids, such as ID, SID, Email or Identifier")
    if _is_moodle(sheet.header, next(iter(sheet.body), None)):
        return sheet, "moodle"
    return sheet, "canvas" if _is_canvas(sheet) else "file"


def read_class_list(path: Path) -> ClassList:
    sheet, source = read_class_sheet(path)
    rows: dict[Person, Row] = {}
    seen: dict[str, Row] = {}
    for person, row in _participants(sheet) if source == "moodle" else _listed(sheet, source):
        for id in (person.id, *person.aliases):
            if _ROUNDED_ID.fullmatch(id):
                raise LinmodError(
                    f"{path}, line {row.line}: a spreadsheet has rounded the id {id}. "
                    "Use the file as it was downloaded."
                )
        first = seen.setdefault(person.id.casefold(), row)
        if first is not row and (source != "file" or person not in rows):
            raise LinmodError(f"{path}: lines {first.line} and {row.line} both have id {person.id}")
        rows[person] = row
    if not rows:
        raise LinmodError(f"{path} lists no students")
    return ClassList(sheet, source, rows)


def columns(header: Row, *names: str) -> list[int]:
    """The columns with these headers, in the order of `names`."""
    slugs = [slug(cell) for cell in header.cells]
    return [slugs.index(name) for name in names if name in slugs]


def points_possible(sheet: Sheet) -> Row | None:
    """Canvas's row of maxima. Its label may be translated, and it has no id."""
    id = next(iter(columns(sheet.header, "id")), None)
    rows = [row for row in sheet.body if not row[id] and any(map(_MAXIMUM.fullmatch, row.cells))]
    return next(iter(rows), None)


def moodle_grade_columns(sheet: Sheet) -> tuple[int, int]:
    """Those of the grade and of its maximum."""
    named = columns(sheet.header, "grade", "maximumgrade")
    if len(named) == 2:
        return named[0], named[1]
    # In another language: the last column that has the same number in every row is the maximum.
    body = sheet.body
    for column in reversed(range(2, len(sheet.header.cells))):
        if _MAXIMUM.fullmatch(body[0][column]) and len({row[column] for row in body}) == 1:
            return column - 1, column
    raise LinmodError(f"{sheet.path} has no Grade column with a Maximum Grade in points")


def _is_header(row: Row, below: Row | None) -> bool:
    return bool(columns(row, *_IDS)) or _is_moodle(row, below)


def _is_moodle(header: Row, first: Row | None) -> bool:
    if len(columns(header, "identifier", "grade")) == 2:
        return True
    translated = len(header.cells) >= 7 and not _PARTICIPANT.fullmatch(header[0])
    if not (translated and first and _PARTICIPANT.fullmatch(first[0])):
        return False
    return slug(header[0]) not in (*_NAMES, *_FAMILY_NAMES, *_GIVEN_NAMES, *_IDS[1:]) and (
        len(first.cells) >= 7 and any(map(_MAXIMUM.fullmatch, first.cells[3:]))
    )


def _is_canvas(sheet: Sheet) -> bool:
    header = sheet.header
    named = columns(header, "student", "lastname") and columns(header, "id")
    marked = any(re.search(r"\(\d+\)$", cell) for cell in header.cells)
    return bool(named and (marked or columns(header, "sisloginid") or points_possible(sheet)))


def _listed(sheet: Sheet, source: Source) -> Iterator[tuple[Person, Row]]:
    header = sheet.header
    ids = columns(header, *_IDS)
    parts = columns(header, *_GIVEN_NAMES)[:1] + columns(header, *_FAMILY_NAMES)[:1]
    names = columns(header, *_NAMES)[:1] or parts
    group = next(iter(columns(header, *_GROUPS)), None)
    for row in sheet.body:
        cells = [_WHOLE.sub(r"\1", row[column]) for column in ids]
        given = list(dict.fromkeys(filter(None, cells)))
        name = " ".join(row[column] for column in names).strip()
        if given and (source == "file" or row[ids[0]]):
            yield Person(source, given[0], name, tuple(given[1:]), row[group]), row
        elif source == "file" and name:
            raise LinmodError(f"{sheet.path}, line {row.line}: {name} has no id")


def _participants(sheet: Sheet) -> Iterator[tuple[Person, Row]]:
    header, body = sheet.header, sheet.body
    grade, maximum = moodle_grade_columns(sheet)
    if columns(header, "identifier", "grade")[1:]:
        identifier = columns(header, "identifier")[0]
        ids = columns(header, *_IDS)
        name, group, when = (
            next(iter(columns(header, title)), None)
            for title in ("fullname", "group", "lastmodifiedsubmission")
        )
    else:
        # Moodle's order is the same in every language. The status stands before the group, and
        # does no harm in its place: no folder is named after a status.
        identifier, group, when = 0, grade - 1, maximum + 2
        name = 1 if grade > 2 else None
        ids = [column for column in range(2, grade) if any("@" in row[column] for row in body)]
    read_date = _date_reader()
    for row in body:
        if not row[identifier]:
            continue
        if not (match := _PARTICIPANT.fullmatch(row[identifier])):
            raise LinmodError(
                f'{sheet.path}, line {row.line}: "{row[identifier]}" is not an identifier '
                'like "Participant 7001"'
            )
        written = row[when] if re.search(r"\d", row[when]) else ""
        aliases = tuple(row[column] for column in ids if row[column])
        submitted = read_date(written) if written else None
        yield Person("moodle", match[1], row[name], aliases, row[group], submitted, written), row


def _date_reader() -> Callable[[str], datetime | None]:
    """Reads "Monday, 5 October 2026, 14:05" in any language. 05/10/2026 is two dates, so None."""
    from dateparser.date import DateDataParser

    parser = DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})

    def read(text: str) -> datetime | None:
        numbers = re.search(r"(?<![\d./-])(\d\d?)[./-](\d\d?)[./-]\d\d", text)
        ambiguous = (
            numbers and int(numbers[1]) != int(numbers[2]) and max(map(int, numbers.groups())) <= 12
        )
        if ambiguous or len(text) > 100 or not re.search(r"\d[:.h]\d\d", text):
            return None
        found = parser.get_date_data(text).date_obj
        return found and found.replace(tzinfo=None)

    return read
