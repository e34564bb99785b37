"""The score of a compared answer, and the words for it."""

import hashlib
from collections.abc import Container, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from autograder.questions.junk import constant
from autograder.questions.question import FindEarlier, Verdict, on_grain
from autograder.questions.scheme import Scheme
from autograder.results import Status
from autograder.selfcheck.diagnosis import Key
from autograder.selfcheck.forms import Outcome, climb
from autograder.selfcheck.work import Array, Failure


def credit(scheme: Scheme, raw: Sequence[Outcome], find_earlier: FindEarlier) -> Verdict:
    question, key = scheme.question, scheme.key
    got = question.reduce(raw, scheme)
    used = key.used(got)
    right = used <= 1
    if right.all():
        return Verdict("correct", question.points, sound=True, tolerance_used=float(used.max()))

    earlier = find_earlier()
    their_key = scheme.key_from(earlier, got) if earlier else key
    causes = [name for name, each in earlier.items() if each.wrong]
    credited = (right | their_key.right(got)) & ~constant(raw) | right.all(axis=0)
    if credited.all():
        note = f"This follows rightly from your {listed(causes)}, so it keeps its marks."
        return Verdict("correct", question.points, note if causes else "", sound=not causes)

    kinds = np.array([trial.kind for trial in scheme.trials])
    earned = {k: credited[kinds == k].all(axis=0) for k in dict.fromkeys(kinds.tolist())}
    score = on_grain(question.points * float(np.mean([*earned.values()])))
    mistakes = key.recognise(got, scheme.mistakes)
    if causes and not mistakes:
        mistakes = their_key.recognise(got, rescaled(scheme.mistakes, key, their_key))
    explained = credited.copy()
    for name in mistakes:
        explained |= key.explains(got, scheme.mistakes[name])
    lines = [question.hints[name] for name in mistakes]
    lines += observed(got, explained, key, their_key, causes)
    lines += where_it_fails(earned, {k for k in earned if right[kinds == k].all()})
    if causes and score and (credited & ~right).any():
        lines.append(f"The parts that follow rightly from your {listed(causes)} are credited.")
    failures = [part for outcome in raw for part in outcome if isinstance(part, Failure)]
    status, feedback = status_of(score, failures), "\n".join(lines)
    return Verdict(status, score, feedback, "", tuple(mistakes), signature_of(got))


def listed(names: Sequence[str]) -> str:
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def rescaled(
    mistakes: Mapping[str, Sequence[Outcome]], key: Key, their_key: Key
) -> dict[str, Sequence[Outcome]]:
    """Each mistake made on top of an earlier error, if it is off by the same factor as without."""

    def moved(mistaken: Array | Failure, right: Array, followed: Array) -> Array | Failure:
        shaped = climb(mistaken, right.shape, "any")
        if isinstance(shaped, Failure):
            return shaped
        return np.asarray(
            shaped * np.divide(followed, right, np.ones_like(right), where=right != 0)
        )

    rows = list(zip(key.expected, their_key.expected, strict=True))
    return {
        name: [list(map(moved, outcome, *row)) for outcome, row in zip(outcomes, rows, strict=True)]
        for name, outcomes in mistakes.items()
    }


def observed(
    got: Sequence[Outcome],
    explained: NDArray[np.bool_],
    key: Key,
    their_key: Key,
    causes: Sequence[str],
) -> list[str]:
    """What can be seen in the unexplained parts, if need be from the student's own numbers."""

    def against(key: Key) -> list[str]:
        rows = zip(got, key.expected, explained, strict=True)
        return key.observe(
            [[want if ok else have for have, want, ok in zip(*row, strict=True)] for row in rows]
        )

    # That it does not follow is never said: the student's route may not be the author's.
    lines = against(key)
    unclear = lines and all(line.endswith(key.last_hint) for line in lines)
    if causes and unclear and (theirs := against(their_key)) and theirs != lines:
        return [f"Taking your {listed(causes)} as given:", *theirs]
    return lines


def where_it_fails(earned: Mapping[str, NDArray[np.bool_]], right: Container[str]) -> list[str]:
    good = "; ".join(kind for kind, parts in earned.items() if parts.all() and kind in right)
    bad = "; ".join(kind for kind, parts in earned.items() if not parts.all())
    return [f"Right on the inputs tried for: {good}. Not right on: {bad}."] if good else []


def status_of(score: float, failures: Sequence[Failure]) -> Status:
    statuses = {failure.status for failure in failures}
    if "timeout" in statuses:
        return "timeout"
    return "partial" if score else "error" if "error" in statuses else "wrong"


def signature_of(got: Sequence[Outcome]) -> str:
    parts = [part for outcome in got for part in outcome if not isinstance(part, Failure)]
    if len(parts) < sum(map(len, got)):
        return ""
    numbers = np.concatenate([part.ravel()[:50] for part in parts])
    text = " ".join(f"{number:.4g}" for number in np.where(abs(numbers) < 1e-10, 0, numbers))
    return hashlib.sha256(text.encode()).hexdigest()[:16]
