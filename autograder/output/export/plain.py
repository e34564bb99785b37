"""A CSV with a row for each student and a column for each question."""

import csv
import io
from collections.abc import Sequence

from autograder.gradebook import Mark, Standing
from autograder.output.export.record import Export, label, points

FIRST_HEADER = "student,name,total,max_score,"


def plain_csv(everyone: Sequence[Standing]) -> Export:
    """A grade that is not final has an empty total, and the reason in `note`."""
    export = Export()
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    questions = [mark.name for mark in everyone[0].marks if not mark.dropped] if everyone else []
    writer.writerow([*FIRST_HEADER.split(",")[:-1], *questions, "days_late", "penalty", "note"])
    for standing in everyone:
        reasons = [hold.message for hold in standing.holds]
        final = not reasons and not standing.excused
        note = "; ".join(reasons) or ("excused" if standing.excused else standing.entry.reason)
        people = [(person.id, person.name) for person in standing.people]
        for id, name in people if standing.is_group else [(standing.student, standing.name)]:
            writer.writerow(
                [
                    *(_text(id), _text(name)),
                    *(points(standing.total) if final else "", points(standing.max_score)),
                    *(_score(standing, mark) for mark in standing.marks if not mark.dropped),
                    *(standing.days_late, points(standing.penalty) if final else "", _text(note)),
                ]
            )
            export.written += final
            for reason in reasons:
                export.left[reason].append(label(id, name))
    # Without the byte-order mark, Excel garbles accents.
    export.data = text.getvalue().encode("utf-8-sig")
    return export


def _score(standing: Standing, mark: Mark) -> str:
    known = standing.result or mark.entry.override is not None
    return points(mark.score) if known and mark.status not in ("unmarked", "grader_error") else ""


def _text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula; it may split at ";" or a tab too."""
    for separator in ";\t\r\n":
        first, *rest = cell.split(separator)
        cell = separator.join([first, *map(_defused, rest)])
    return _defused(cell)


def _defused(cell: str) -> str:
    return f"'{cell}" if cell.lstrip(' \t\r\n"').startswith(("=", "+", "-", "@")) else cell
