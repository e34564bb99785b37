"""What every kind of lead comes to."""

from collections.abc import Iterable
from typing import NamedTuple


class Excerpt(NamedTuple):
    whose: str
    runs: tuple[tuple[str, bool], ...]
    """The text in stretches, each with whether the other side has it too."""


class Lead(NamedTuple):
    students: tuple[str, ...]
    why: str
    strength: float
    """Roughly, how many words or tokens in a row it is as if they shared with nobody else."""
    excerpts: tuple[tuple[Excerpt, Excerpt], ...] = ()


def side_by_side(left: str, text: str, right: str, other: str) -> tuple[Excerpt, Excerpt]:
    return Excerpt(left, ((text, True),)), Excerpt(right, ((other, True),))


def combined(leads: Iterable[Lead]) -> list[Lead]:
    """One for each set of students, strongest first."""
    found: dict[tuple[str, ...], Lead] = {}
    for lead in sorted(leads, key=lambda lead: -lead.strength):
        students = tuple(sorted(lead.students))
        known = found.get(students, Lead(students, "", 0))
        why, strength = f"{known.why} {lead.why}".strip(), known.strength + lead.strength
        found[students] = Lead(students, why, strength, known.excerpts + lead.excerpts)
    return sorted(found.values(), key=lambda lead: (-lead.strength, lead.students))
