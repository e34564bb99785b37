"""What a page must be called in the zip for the LMS to give it to the right student."""

import re

from autograder.gradebook import Standing

SYSTEMS = ("canvas", "moodle")


def return_path(standing: Standing) -> str | None:
    """None if the LMS would not know whose page it is."""
    if standing.sender.source == "moodle":
        # The number in the folder's name is a participant's or a group's, by Moodle's version.
        return f"{standing.lms_name}/feedback.html" if standing.lms_name else None
    # Canvas reads the user's id and then the id of one of their files. A text entry has none.
    ids = re.match(rf".*?_{re.escape(standing.sender.id)}_\d+_", standing.lms_name)
    return f"{ids[0]}feedback.html" if ids else None
