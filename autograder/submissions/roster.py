"""Who is in the class, and which of them an id belongs to."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

import msgspec

Source = Literal["canvas", "moodle", "gradescope", "file"]
"""Whose id it is. "file" is an id of the TA's own: a file's name, or a cell of a plain roster."""


class Person(msgspec.Struct, frozen=True):
    source: Source
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    """Other ids: a student number, a login, an email address."""
    group: str = ""
    submitted: datetime | None = None
    """When the Moodle worksheet says that they handed in. It has no time zone."""
    submitted_text: str = ""
    """That cell as written, whether or not it could be read."""


def slug(text: str) -> str:
    """Only the letters and digits, as each LMS drops or changes the rest in file names."""
    return "".join(filter(str.isalnum, text.casefold()))


class Roster:
    """People from one file. A name never identifies anyone: two students may share it."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.people = list(people)
        self._own: dict[str, set[Person]] = defaultdict(set)
        self._any: dict[str, set[Person]] = defaultdict(set)
        self._groups: dict[str, list[Person]] = defaultdict(list)
        for person in self.people:
            for key in _spellings(person.id):
                self._own[key].add(person)
            for key in _spellings(person.id, *person.aliases):
                self._any[key].add(person)
            if slug(person.group):
                self._groups[slug(person.group)].append(person)

    def find(self, wanted: Person) -> Person | None:
        """The one person with these ids. None if there is nobody, or more than one."""
        source = self.people[0].source if self.people else "file"
        if wanted.source == source != "file":
            index, ids = self._own, [wanted.id]
        elif wanted.source == "moodle" or (wanted.source, source) == ("canvas", "moodle"):
            # Moodle's number means something only within one of its assignments.
            index, ids = self._any, [*wanted.aliases]
        else:
            index, ids = self._any, [wanted.id, *wanted.aliases]
        # Excel drops leading zeros, so they are ignored when nothing matches as written.
        for spell in (_as_written, _without_zeros):
            if found := {person for id in ids for person in index.get(spell(id), ())}:
                person = found.pop()
                return None if found or _is_another_groups(wanted, person) else person
        return None

    def group(self, sender: Person) -> tuple[Person, ...]:
        """The members of the group that an LMS has named this submission after, if it has."""
        members = self._groups.get(slug(sender.name), [])
        # Canvas files a group's work under a member's id, and Moodle under the group's own.
        moodle = members and sender.source == members[0].source == "moodle"
        return tuple(members) if moodle or self.find(sender) in members else ()


def _is_another_groups(sender: Person, person: Person) -> bool:
    """A Moodle group's id may equal a stranger's participant number. Then no name is in common."""
    if not (sender.source == person.source == "moodle" and person.group) or "?" in person.name:
        return False
    theirs = [slug(word) for word in person.name.split()]
    return bool(sender.name and theirs) and not any(word in slug(sender.name) for word in theirs)


def _as_written(id: str) -> str:
    return id.casefold()


def _without_zeros(id: str) -> str:
    return f" {id.lstrip('0')}" if id.isdecimal() else id.casefold()


def _spellings(*ids: str) -> set[str]:
    return {spell(id) for id in ids if id for spell in (_as_written, _without_zeros)}
