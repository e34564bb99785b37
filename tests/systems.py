"""What each LMS would hand to a TA, written from its formats with none of the product's code."""

import csv
import io
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("America/New_York")
DUE = {"hw1": datetime(2026, 10, 5, 23, 59, 59), "hw2": datetime(2026, 10, 7, 23, 59, 59)}
OUT_OF = 100


class Student(NamedTuple):
    number: int
    given: str
    family: str
    login: str

    @property
    def name(self):
        return f"{self.given} {self.family}"

    @property
    def sid(self):
        return f"2001234{self.number}"

    @property
    def email(self):
        return f"{self.login}@example.edu"


CLASS = ADA, CY, OTHER_CY = (
    Student(1, "Ada", "Example", "a_example"),
    Student(2, "Cy", "Dée", "cdee"),
    Student(3, "Cy", "Dée", "cdee2"),
)


@dataclass(frozen=True)
class Upload:
    student: Student
    serial: int
    """Larger for a later upload, over the whole course."""
    time: datetime
    data: bytes


def table(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class Lms:
    """`uploads` are one assignment's, and `active` has the one that counts for each student."""

    encoding = "utf-8-sig"
    separator = ","

    def grades(self, data, name):
        """From a grade file: each student's cell in this assignment's column."""
        text = io.StringIO(data.decode(self.encoding), newline="")
        header, *rows = csv.reader(text, delimiter=self.separator)
        column = next(n for n, cell in enumerate(header) if cell.startswith((name, "Grade")))
        return {s: row[column] for s in CLASS for row in rows if self.key(s) in row}

    def key(self, student):
        return student.sid

    def id(self, name, student):
        """What a TA types to mean this student."""
        return student.sid


class Canvas(Lms):
    to = "canvas"

    def download(self, name, uploads, active):
        return {
            f"{(s.family + s.given).lower()}{'_LATE' * (upload.time > DUE[name])}_4010{s.number}"
            f"_{9900000 + upload.serial}_hw.ipynb": upload.data
            for s, upload in active.items()
        }

    def grade_file(self, name, active):
        rows = [["Student", "ID", "SIS User ID", "hw1 (5501)", "hw2 (5502)"]]
        rows.append(["Points Possible", "", "", OUT_OF, OUT_OF])
        rows += [[f"{s.family}, {s.given}", f"4010{s.number}", s.sid, "", ""] for s in CLASS]
        return table(rows).encode(self.encoding)


class Gradescope(Canvas):
    """With Canvas as the course's LMS."""

    def download(self, name, uploads, active):
        def created(upload):
            return f"{upload.time.replace(tzinfo=ZONE).astimezone(UTC):%F %T}.000000000 Z"

        files, lines = {}, []
        for student, upload in active.items():
            files[f"export/submission_{upload.serial}/hw.ipynb"] = upload.data
            lines += [f"submission_{upload.serial}:", "  :submitters:"]
            lines += [f"  - :name: {student.name}", f"    :sid: '{student.sid}'"]
            others = [other for other in uploads if other.student == student and other != upload]
            lines += [f"  :created_at: {created(upload)}", "  :history:" + " []" * (not others)]
            for other in others:
                lines += [f"  - :created_at: {created(other)}", f"    :id: {other.serial}"]
        return {**files, "export/submission_metadata.yml": "\n".join(lines).encode()}


class Moodle(Lms):
    to = "moodle"

    def participant(self, name, student):
        """In hw2, each has a number that was another's in hw1."""
        return 7000 + (student.number + int(name[-1])) % len(CLASS)

    def key(self, student):
        return student.email

    def id(self, name, student):
        return student.email

    def download(self, name, uploads, active):
        return {
            f"{s.name}_{self.participant(name, s)}_assignsubmission_file/hw.ipynb": upload.data
            for s, upload in active.items()
        }

    def grade_file(self, name, active):
        header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade"
        rows = [[*header.split(","), "Grade can be changed", "Last modified (submission)"]]
        for s in CLASS:
            status = "Submitted for grading" if s in active else "No submission"
            time = f"{active[s].time:%A, %d %B %Y, %I:%M %p}" if s in active else "-"
            who = [f"Participant {self.participant(name, s)}", s.name, s.email]
            rows.append([*who, status, "", f"{OUT_OF}.00", "Yes", time])
        return table(rows).encode(self.encoding)


class Blackboard(Lms):
    to = "blackboard"
    encoding = "utf-16"
    separator = "\t"

    def download(self, name, uploads, active):
        files = {}
        for upload in uploads:
            student = upload.student
            start = f"HW_{name[-1]}_{student.login}_attempt_{upload.time:%Y-%m-%d-%H-%M-%S}"
            files[f"{start}_hw.ipynb"] = upload.data
            files[f"{start}.txt"] = f"Name: {student.name} ({student.login})\n".encode()
        return files

    def grade_file(self, name, active):
        columns = [f"hw{n} [Total Pts: {OUT_OF} Score] |66461{n}" for n in (1, 2)]
        total = "Total [Total Pts: up to 200 Score] |664600"
        rows = [["Last Name", "First Name", "Username", "Student ID", total, *columns]]
        rows += [[s.family, s.given, s.login, s.sid, "", "", ""] for s in CLASS]
        return table(rows, delimiter="\t", quoting=csv.QUOTE_ALL).encode(self.encoding)


class Brightspace(Lms):
    to = "brightspace"

    def key(self, student):
        return f"#{student.sid}"

    def id(self, name, student):
        return student.login

    def download(self, name, uploads, active):
        files = {"index.html": b"<html></html>"}
        for upload in uploads:
            time, student = upload.time, upload.student
            when = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
            files[f"510{student.number}-88 - {student.name} - {when}/hw.ipynb"] = upload.data
        return files

    def grade_file(self, name, active):
        columns = [f"hw{n} Points Grade <Numeric MaxPoints:{OUT_OF} Weight:5>" for n in (1, 2)]
        rows = [["OrgDefinedId", "Username", "Last Name", "First Name", *columns]]
        rows[0].append("End-of-Line Indicator")
        rows += [[f"#{s.sid}", f"#{s.login}", s.family, s.given, "", "", "#"] for s in CLASS]
        return table(rows).encode(self.encoding)
