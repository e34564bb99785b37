"""Filling in one column of the TA's own download."""

import re
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal

from msgspec.structs import replace

from autograder.errors import LinmodError
from autograder.gradebook import Gradebook, Hold, Standing
from autograder.output.export.record import Export, label
from autograder.submissions.classlists import (
    ClassList,
    columns,
    moodle_grade_columns,
    points_possible,
)
from autograder.submissions.roster import Person, slug
from autograder.submissions.sheets import Row, Sheet

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:([., ])\d{3})+)(?:([.,])(\d{1,2}|\d{4,}))?")


def fill_template(
    book: Gradebook, name: str, everyone: list[Standing], template: ClassList, title: str | None
) -> Export:
    """Grades are scaled to the template's maximum. One that is not final is left as it was."""
    sheet = template.sheet
    if template.source == "moodle":
        (column, beside), named = moodle_grade_columns(sheet), True
        maxima = {person: (row, beside) for person, row in template.rows.items()}
    else:
        column, named = _canvas_column(book, name, sheet, title)
        if not (possible := points_possible(sheet)):
            raise LinmodError(f"{sheet.path} has no Points Possible row to scale the grades to")
        maxima = dict.fromkeys(template.rows, (possible, column))
    export = Export()
    owners = _match(everyone, template, export)
    decimal_mark = _decimal_mark(sheet, *next(iter(maxima.values())))
    locked = next(iter(columns(sheet.header, "gradecanbechanged")), None)
    values = {}
    for person, row in template.rows.items():
        standing, old = owners.get(person), row[column]
        maximum = _maximum(sheet, *maxima[person])
        export.where = f'"{sheet.header[column]}", out of {maximum.normalize():f}'
        reasons = [hold.message for hold in standing.holds] if standing else ["handed in nothing"]
        if old.upper() == "EX":
            reasons = ["excused in Canvas"]
        elif standing and standing.excused and template.source == "moodle":
            reasons = ["excused: exclude the grade in Moodle's gradebook"]
        elif row[locked].casefold() == "no":
            reasons = ["Moodle does not let the grade be changed"]
        for reason in reasons:
            export.left[reason].append(label(person.id, person.name))
        if standing and not reasons:
            grade = Decimal(str(standing.total)) * maximum / Decimal(str(standing.max_score))
            grade = min(grade.quantize(Decimal("0.01"), ROUND_HALF_UP), maximum)
            written = f"{grade:.2f}".replace(".", decimal_mark)
            values[row.line] = "EX" if standing.excused else written
            export.replaced += bool(old) and (standing.excused or _number(old) != grade)
    if export.replaced and not named:
        raise LinmodError(
            f'{sheet.path}: "{sheet.header[column]}" already holds other grades. If it is '
            f'{name}\'s column, say so with --column "{sheet.header[column]}".'
        )
    export.written = len(values)
    export.data = sheet.with_cells(column, values)
    return export


def _match(everyone: list[Standing], template: ClassList, export: Export) -> dict[Person, Standing]:
    roster = template.roster
    claims: dict[Person, list[Standing]] = defaultdict(list)
    for standing in everyone:
        found = None if standing.is_group else roster.find(standing.sender)
        people = [found] if found else [roster.find(person) for person in standing.people]
        if standing.attempt or standing.excused or standing.entry.override is not None:
            for person in filter(None, people):
                claims[person].append(standing)
            if not people or None in people:
                reason = f"not in {template.sheet.path.name}"
                export.left[reason].append(label(standing.student, standing.name))
    if not claims:
        raise LinmodError(
            f"none of the gradebook's students is in {template.sheet.path}. "
            "Is it the download for this class and assignment?"
        )
    for person, rivals in claims.items():
        if len(rivals) > 1:
            names = " and ".join(standing.student for standing in rivals)
            hold = Hold("identity", f"{names} are both theirs (see `linmod identify`)")
            claims[person] = [replace(rivals[0], holds=(hold,))]
    return {person: rivals[0] for person, rivals in claims.items()}


def _canvas_column(book: Gradebook, name: str, sheet: Sheet, title: str | None) -> tuple[int, bool]:
    """The one asked for, used last time or named like the assignment; or, unnamed, the only one."""
    named = True
    header = sheet.header
    known = dict(book.run("SELECT canvas_column, name FROM assignments WHERE canvas_column != ''"))
    offered = {
        column: (match[1], match[2])
        for column, cell in enumerate(header.cells)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(cell))
    }
    if title:
        found = [c for c, cell in enumerate(header.cells) if title.casefold() == cell.casefold()]
        found = found or [c for c in offered if title.casefold() in map(str.casefold, offered[c])]
    else:
        others = [slug(other) for other in book.assignments() if other != name]
        free = [
            column
            for column, (text, id) in offered.items()
            if id not in known and not any(other in slug(text) for other in others)
        ]
        found = [column for column, (_, id) in offered.items() if known.get(id) == name]
        found = found or [column for column in free if slug(name) in slug(offered[column][0])]
        if not found and len(offered) == 1:
            found, named = free, False
    if len(found) != 1:
        choices = ", ".join(f'"{header[column]}"' for column in offered) or "none"
        raise LinmodError(
            f"{sheet.path}: say with --column which column is {name}'s. Its assignments: {choices}."
        )
    if found[0] in offered:
        id = offered[found[0]][1]
        book.run("UPDATE assignments SET canvas_column = '' WHERE canvas_column = ?", id)
        book.run("UPDATE assignments SET canvas_column = ? WHERE name = ?", id, name)
    return found[0], named


def _number(cell: str) -> Decimal | None:
    """None too for "1,000", which is one or a thousand."""
    match = _NUMBER.fullmatch(cell)
    if not match or (match[2] and match[2] != " " and match[3] in (None, match[2])):
        return None
    return Decimal(f"{re.sub('[., ]', '', match[1])}.{match[4] or 0}")


def _maximum(sheet: Sheet, row: Row, column: int) -> Decimal:
    maximum = _number(row[column]) if len(row[column]) < 20 else None
    if not maximum:
        raise LinmodError(
            f'{sheet.path}, line {row.line}: the maximum under "{sheet.header[column]}" is '
            f'"{row[column]}", where a number of points like 20.00 is needed'
        )
    return maximum


def _decimal_mark(sheet: Sheet, row: Row, column: int) -> str:
    """That of the maximum; if Excel has trimmed it to "20", that of the file's other numbers."""
    for cell in [row[column], *(cell for other in sheet.body for cell in other.cells)]:
        if match := re.fullmatch(r"[\d., ]*\d([.,])\d\d?", cell[:20]):
            return match[1]
    return "," if sheet.separator == ";" else "."
