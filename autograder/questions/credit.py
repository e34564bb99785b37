"""What never earns credit, and the words for credit that was earned in part."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from autograder.results import Status
from autograder.selfcheck.diagnosis import Key
from autograder.selfcheck.forms import Outcome, climb
from autograder.selfcheck.work import Array, Failure


def degenerate(value: Array) -> bool:
    """What a student writes to fill a gap: zeros, ones or an identity."""
    return not value.any() or (value.size > 1 and bool(np.isin(value, (0, 1)).all()))


def constant(raw: Sequence[Outcome]) -> NDArray[np.bool_]:
    """Which parts are made of the same numbers on every trial that gave any."""
    if len(raw) == 1:
        return np.zeros(len(raw[0]), dtype=bool)
    columns = [[p for p in parts if not isinstance(p, Failure)] for parts in zip(*raw, strict=True)]
    return np.array(
        [
            all(map(degenerate, parts)) or len({np.unique(p).tobytes() for p in parts}) == 1
            for parts in columns
        ]
    )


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

    lines = against(key)
    if causes and lines and all(line.endswith(key.last_hint) for line in lines):
        return [f"This does not follow from your {listed(causes)} either.", *against(their_key)]
    return lines


def where_it_fails(earned: Mapping[str, NDArray[np.bool_]]) -> list[str]:
    good = [kind for kind, parts in earned.items() if parts.all()]
    bad = [kind for kind in earned if kind not in good]
    return [f"Right on: {'; '.join(good)}. Not right on: {'; '.join(bad)}."] if good else []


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
