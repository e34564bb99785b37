"""Someone as a download or a class list names them."""

from datetime import datetime

import msgspec

LOOSE = "file"
"""The source of an id that no LMS gave: a file's name, or a cell of a plain roster."""


class Person(msgspec.Struct, frozen=True):
    source: str
    """Whose id it is: the name of an LMS, or `LOOSE`."""
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    """Other ids: a student number, a login, an email address."""
    group: str = ""
    timed: bool = False
    """Their worksheet has a column for the time of submission."""
    submitted: datetime | None = None
    """When a worksheet says that they last handed in. It has no time zone."""
    submitted_text: str = ""
    """That cell as written, whether or not it could be read."""
    draft: bool = False
    """The worksheet says that they saved that work but did not submit it."""
    due: datetime | None = None
    """Their own due date in the worksheet. It has no time zone."""
    due_text: str = ""
    typed_id: str = ""
    """The id in their notebook, where the download gives none that a class list has."""


def slug(text: str) -> str:
    """Only the letters and digits, as each LMS drops or changes the rest in file names."""
    return "".join(filter(str.isalnum, text.casefold()))
