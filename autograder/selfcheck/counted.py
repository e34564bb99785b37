"""Which of the values that a variable had is the answer, for the last check and for grading."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from .choices import letters
from .work import Failure, Reply

Reading = TypeVar("Reading")

ONE_GUESS = ("choice", "proof")


def is_answer(replies: Sequence[Reply], options: str = "") -> bool:
    """Anything but a blank. Where there are `options`, only letters from among them."""
    if options:
        return not isinstance(letters(replies[0], options), Failure)
    return not all(isinstance(each, Failure) and each.status == "blank" for each in replies)


def counted(
    kind: str, at_checks: Sequence[Reading], at_end: Reading, answered: Callable[[Reading], bool]
) -> list[Reading]:
    """The readings to judge, of which the best counts.

    These are the last check that found an answer, and the end. So reusing a name costs nothing,
    nor does a correction below the check, and checking in a loop gives no more guesses.
    """
    answers = [*[*filter(answered, at_checks)][-1:], *filter(answered, [at_end])]
    if not answers:
        return [at_end, *at_checks[-1:]]
    return answers[-1:] if kind in ONE_GUESS else answers
