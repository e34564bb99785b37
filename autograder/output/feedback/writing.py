"""Write the feedback pages. Nothing here loads a solution or a check, so none can leak."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course.releases import load_release
from autograder.errors import LinmodError
from autograder.gradebook import (
    Gradebook,
    Standing,
    open_gradebook,
    rubric_items,
    standings,
)
from autograder.gradebook.answers import attempt_notebook
from autograder.lms.systems import SYSTEMS
from autograder.output.pages.layout import check_replaceable, templates

_templates = templates("autograder.output.feedback")
_ZIP_COMMENT = b"linmod feedback"


@dataclass
class Feedback:
    pages: dict[str, Path] = field(default_factory=dict)
    """By student."""
    zips: dict[str, Path] = field(default_factory=dict)
    """By LMS."""
    withheld: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The students who have no page, by the reason."""
    by_hand: list[str] = field(default_factory=list)
    """Students with a page that their LMS has no way to take back in a zip."""


def write_feedback(course: Path, assignment: str, out: Path) -> Feedback:
    """A page for everyone whose grade is ready to export, and a zip for each LMS they came from."""
    with open_gradebook(course) as book, book.transaction(write=False):
        everyone = standings(book, assignment)
        try:
            _check_folder(everyone, out)
            out.mkdir(parents=True, exist_ok=True)
            feedback = _write_pages(book, assignment, everyone, out)
            _write_zips(feedback, everyone, out)
        except OSError as error:
            raise LinmodError(f"{error.filename or out}: {error.strerror}") from None
    return feedback


def page_name(student: str) -> str:
    """An id may hold anything, and two may differ only in case, which some disks ignore."""
    plain = re.sub(r"[^\w-]+", "_", student.casefold())[:50]
    if plain != student:
        plain += "." + hashlib.sha256(student.encode()).hexdigest()[:8]
    return f"{plain}.html"


def _check_folder(everyone: list[Standing], out: Path) -> None:
    """A TA may well have saved the download itself as canvas.zip."""
    for standing in everyone:
        check_replaceable(out / page_name(standing.student))
    for target in (out / f"{system}.zip" for system in SYSTEMS):
        if target.is_file() and not target.read_bytes().endswith(_ZIP_COMMENT):
            check_replaceable(target)


def _write_pages(book: Gradebook, assignment: str, everyone: list[Standing], out: Path) -> Feedback:
    feedback = Feedback()
    release = load_release(book.course, assignment)
    rubrics = {q.name: rubric_items(book, assignment, q.name) for q in book.questions(assignment)}
    template = _templates.get_template("feedback.html")
    for standing in everyone:
        path = out / page_name(standing.student)
        if standing.holds or standing.excused:
            reason = "; ".join(hold.message for hold in standing.holds) or "excused"
            feedback.withheld[reason].append(standing.student)
            path.unlink(missing_ok=True)  # A page from an earlier run is no longer true.
            continue
        attempt = standing.attempt
        handout = release.version(attempt.version).handout if attempt else release.latest.handout
        answers = attempt_notebook(book, attempt.id).answers(handout) if attempt else {}
        page = template.render(handout=handout, standing=standing, rubrics=rubrics, answers=answers)
        path.write_text(page, "utf-8", errors="replace")
        feedback.pages[standing.student] = path
    return feedback


def _write_zips(feedback: Feedback, everyone: list[Standing], out: Path) -> None:
    for system in SYSTEMS:
        target = out / f"{system}.zip"
        target.unlink(missing_ok=True)
        entries = {}
        for standing in everyone:
            if standing.source == system and standing.student in feedback.pages:
                if back := standing.returns:
                    entries[back.path] = feedback.pages[standing.student]
                else:
                    feedback.by_hand.append(standing.student)
        if entries:
            with ZipFile(target, "w", ZIP_DEFLATED) as archive:
                archive.comment = _ZIP_COMMENT
                for name, page in entries.items():
                    archive.write(page, name)
            feedback.zips[system] = target
