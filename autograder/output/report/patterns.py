"""What the wrong answers have in common."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from autograder.gradebook import Standing
from autograder.results import QuestionResult


class Mistake(NamedTuple):
    question: str
    name: str
    students: int


class Group(NamedTuple):
    """Submissions with one wrong answer that no declared mistake explains."""

    example: QuestionResult
    students: tuple[str, ...]


class Lead(NamedTuple):
    students: tuple[str, ...]
    answers: tuple[QuestionResult, ...]


def named_mistakes(everyone: Sequence[Standing]) -> list[Mistake]:
    """Commonest first."""
    counts = Counter(
        (mark.name, name)
        for standing in everyone
        for mark in standing.marks
        for name in dict.fromkeys(mark.graded.mistakes)
    )
    return [Mistake(*key, students) for key, students in counts.most_common()]


def unexplained_groups(everyone: Sequence[Standing]) -> list[Group]:
    """Those of two or more, largest first. A team's one upload counts once."""
    uploads = {standing.attempt.origin: standing for standing in everyone if standing.attempt}
    found: dict[tuple[str, str], dict[str, QuestionResult]] = defaultdict(dict)
    for standing in uploads.values():
        for graded in (mark.graded for mark in standing.marks):
            if graded.signature and not graded.mistakes:
                found[graded.name, graded.signature][standing.student] = graded
    groups = [Group(next(iter(each.values())), tuple(each)) for each in found.values()]
    return sorted((g for g in groups if len(g.students) > 1), key=lambda g: -len(g.students))


def rare_limit(class_size: int) -> int:
    """The most students who can share an answer that still counts as rare."""
    return min(max(3, class_size // 200), 10)


def leads(groups: Sequence[Group], most: int, choices: Collection[str]) -> list[Lead]:
    """Students who share rare wrong answers, those who share most first.

    Equal answers to the `choices` mean nothing: there are only a few to give.
    """
    shared: dict[tuple[str, str], list[QuestionResult]] = defaultdict(list)
    for group in groups:
        if len(group.students) <= most and group.example.name not in choices:
            for pair in combinations(sorted(group.students), 2):
                shared[pair].append(group.example)
    circles: dict[tuple[QuestionResult, ...], set[str]] = defaultdict(set)
    for pair, answers in shared.items():
        circles[tuple(answers)].update(pair)
    found = [Lead(tuple(sorted(students)), answers) for answers, students in circles.items()]
    return sorted(found, key=lambda lead: (-len(lead.answers), len(lead.students)))
