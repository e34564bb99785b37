"""One question's answers in the order of marking, and which of them a window shows next."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

from autograder.gradebook import Gradebook, QueuedAnswer, attempt_answers, written_queue
from autograder.gradebook.answers import proves_identity
from autograder.review.context import alias
from autograder.review.similarity import similar_together

Step = Literal["next", "forward", "back", "stay"]

_ranks: dict[tuple[str, str], dict[str, int]] = {}
"""Each question's digests in order, kept until a new answer comes in."""


def ordered_queue(book: Gradebook, assignment: str, question: str) -> list[QueuedAnswer]:
    """Similar answers together, and blank ones last."""
    queue = written_queue(book, assignment, question)
    attempts = {written.digest: written.attempt for written in queue}
    ranks = _ranks.get((assignment, question), {})
    if not attempts.keys() <= ranks.keys():
        digests = sorted(attempts)
        texts = [attempt_answers(book, attempts[digest])[question].text for digest in digests]
        ranks = {digests[index]: rank for rank, index in enumerate(similar_together(texts))}
        _ranks[assignment, question] = ranks
    return sorted(queue, key=lambda w: (w.blank, ranks[w.digest], alias(assignment, w.student)))


def twins(queue: Sequence[QueuedAnswer]) -> dict[str, list[QueuedAnswer]]:
    """For each student, all with the same answer and mark, so that marking all undoes no work."""
    groups: dict[object, list[QueuedAnswer]] = defaultdict(list)
    for each in queue:
        apart = each.blank or each.disputed or each.entry.override is not None
        if apart or not proves_identity(each.digest):
            groups[each.student].append(each)
        else:
            groups[each.digest, each.stale, each.entry.items, each.entry.comment].append(each)
    return {each.student: group for group in groups.values() for each in group}


def choose(
    queue: Sequence[QueuedAnswer],
    shown: Collection[str],
    step: Step,
    count: int,
    taken: Collection[str],
) -> list[QueuedAnswer]:
    """What to show after the students in `shown`. Other windows have the digests in `taken`."""
    places = [at for at, each in enumerate(queue) if each.student in shown]
    groups = twins(queue)
    if count > 1 and step in ("forward", "back"):
        # A twin of an answer on show was on show too.
        along = {twin.student for at in places for twin in groups[queue[at].student]}
        places = [at for at, each in enumerate(queue) if each.student in along]
    before, after = (queue[: places[0]], queue[places[-1] + 1 :]) if places else ([], queue)

    def first(candidates: Sequence[QueuedAnswer]) -> list[QueuedAnswer]:
        by_group: dict[int, QueuedAnswer] = {}
        for each in candidates:
            by_group.setdefault(id(groups[each.student]), each)
        return list(by_group.values())[:count]

    here = [each for each in queue if each.student in shown]
    match step:
        case "next":
            circle = [*after, *queue[: len(queue) - len(after)]]
            return first([each for each in circle if each.waiting and each.digest not in taken])
        case "forward":
            return first(after) or here
        case "back":
            return first(before[::-1])[::-1] or here
        case "stay":
            return here
