"""One student's work as it was found in a download."""

from dataclasses import dataclass
from datetime import datetime

from autograder.submissions.archives import Member
from autograder.submissions.roster import Person


@dataclass(frozen=True)
class Submission:
    sender: Person
    members: tuple[Member, ...]
    origin: str
    """Where it was found, as an absolute path that may run on into a zip."""
    order: float
    """Larger for a later upload from the same source."""
    order_is_firm: bool = True
    """False when `order` may only be the time at which the download was unpacked."""
    lms_name: str = ""
    """Canvas's name for the first file, or Moodle's for the folder, to send feedback back by."""
    upload: str = ""
    """The LMS's id for this upload. It tells apart two uploads of the same files."""
    flagged_late: bool = False
    submitted: datetime | None = None
