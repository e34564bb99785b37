"""What the wrong answers have in common."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from autograder.gradebook import Standing
from autograder.results import QuestionResult


class MistakeCount(NamedTuple):
    question: str
    name: str
    students: int


class Group(NamedTuple):
    """Submissions with one wrong answer that no declared mistake explains."""

    example: QuestionResult
    students: tuple[str, ...]


def named_mistakes(everyone: Sequence[Standing]) -> list[MistakeCount]:
    """Commonest first."""
    counts = Counter(
        (mark.name, name)
        for standing in everyone
        for mark in standing.marks
        for name in dict.fromkeys(mark.graded.mistakes)
    )
    return [MistakeCount(*key, students) for key, students in counts.most_common()]


def unexplained_groups(everyone: Sequence[Standing]) -> list[Group]:
    """Those of two or more, largest first."""
    found: dict[tuple[str, str], dict[str, QuestionResult]] = defaultdict(dict)
    for standing in one_each_upload(everyone):
        for graded in (mark.graded for mark in standing.marks):
            if graded.signature and not graded.mistakes:
                found[graded.name, graded.signature][standing.student] = graded
    groups = [Group(next(iter(each.values())), tuple(each)) for each in found.values()]
    return sorted((g for g in groups if len(g.students) > 1), key=lambda g: -len(g.students))


def one_each_upload(everyone: Sequence[Standing]) -> list[Standing]:
    """A team's one upload counts once."""
    return list({s.attempt.origin: s for s in everyone if s.attempt}.values())
