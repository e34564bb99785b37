"""A question's right and mistaken results on some trials."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from autograder.questions.junk import degenerate
from autograder.questions.question import Earlier
from autograder.questions.recipes import Inputs, Recipe, attempt, by_name
from autograder.selfcheck.diagnosis import Key
from autograder.selfcheck.forms import Outcome, climb, take_apart
from autograder.selfcheck.tolerance import Tolerance
from autograder.selfcheck.work import Array, Failure

if TYPE_CHECKING:
    from autograder.questions.compared import Compared

_SAME_FIGURES = Tolerance(relative=0.01, absolute=0)
MOST_BY_ROUNDING = 0.05
"""No rounding is taken to move a result by more than this share of it."""


@dataclass(frozen=True)
class Trial:
    kind: str
    """The kind of input, in words. Credit is given for a kind only if all its trials are right."""
    inputs: Inputs


@dataclass(eq=False)
class Scheme:
    """A question's key on some trials. Mistakes are worked out only when an answer is wrong."""

    question: Compared
    trials: Sequence[Trial]

    @cached_property
    def reference(self) -> list[list[Array]]:
        return [self.question.right_answer(trial.inputs) for trial in self.trials]

    @cached_property
    def key(self) -> Key:
        question = self.question
        expected = [arrays(outcome) for outcome in question.reduce(self.reference, self)]
        return Key(question.compared_form, question.tolerance, expected, question.method)

    @cached_property
    def mistakes(self) -> dict[str, Sequence[Outcome]]:
        return {
            self.question.title(mistake): self.outcomes(
                lambda inputs, mistake=mistake: self.question.apply(mistake.recipe, inputs)
            )
            for mistake in self.question.mistakes
        }

    def outcomes(self, recipe: Recipe) -> Sequence[Outcome]:
        raw = [take_apart(attempt(recipe, t.inputs), self.question.parts) for t in self.trials]
        return self.question.reduce(raw, self)

    def followed(self, earlier: Mapping[str, Earlier]) -> Sequence[Outcome]:
        """What `follows` gives on each trial, from those earlier answers."""

        def follow(inputs: Inputs) -> Any:
            assert self.question.follows
            taken = {name: each.on(inputs) for name, each in earlier.items()}
            return by_name(self.question.follows, {**inputs, **taken})

        return self.outcomes(follow)

    def key_from(self, earlier: Mapping[str, Earlier], got: Sequence[Outcome]) -> Key:
        """The key if the student's earlier answers were right, wherever they lead to something."""
        expected = [list(row) for row in self.key.expected]
        followed = self.followed(earlier)
        for part in range(len(self.key.form)):
            shaped = (
                climb(f[part], e[part].shape, "any")
                for f, e in zip(followed, expected, strict=True)
            )
            values = {t: value for t, value in enumerate(shaped) if not isinstance(value, Failure)}
            if not all(self._any_filler_fits(value, got[t][part]) for t, value in values.items()):
                for trial, value in values.items():
                    expected[trial][part] = value
        if self.question.kind == "number":
            expected = [
                [self._rounded(i, got[0][i], e, earlier) for i, e in enumerate(expected[0])]
            ]
        return replace(self.key, expected=expected)

    def _any_filler_fits(self, followed: Array, got: Array | Failure) -> bool:
        """A value that zero would pass for tells nothing, unless the student has its figures."""
        tiny = self.key.tolerance.accepts(0 * followed, followed)
        return degenerate(followed) or (tiny and not _SAME_FIGURES.accepts(got, followed))

    def _rounded(
        self, part: int, got: Array | Failure, followed: Array, earlier: Mapping[str, Earlier]
    ) -> Array:
        """The student's value if only rounding parts it from the followed one, or else that one."""
        tolerance, right = self.key.tolerance, self.key.expected[0][part]
        value = climb(got, followed.shape, "any")
        if isinstance(value, Failure) or followed is right or tolerance.accepts(value, followed):
            return followed
        # Decimals that would do for the right answer will do for a much smaller one.
        for decimals in range(2, 9) if value.any() else ():
            enough = tolerance.accepts(right + 0.5 * 10.0**-decimals, right)
            if enough and np.allclose(value, followed.round(decimals), rtol=1e-12, atol=0):
                return value
        gap = abs(value - followed)
        if (gap > MOST_BY_ROUNDING * abs(followed).max()).any():
            return followed
        # The student may have gone on from more figures than they wrote down.
        for name, each in earlier.items():
            for nudged in each.nudged if each.wrong else ():
                moved = self.followed({**earlier, name: Earlier(nudged)})[0][part]
                if not isinstance(moved := climb(moved, followed.shape, "any"), Failure):
                    gap = np.maximum(gap - abs(moved - followed), 0)
        return value if tolerance.accepts(followed + gap, followed) else followed


def arrays(outcome: Outcome) -> list[Array]:
    for part in outcome:
        if isinstance(part, Failure):
            raise TypeError(f"the reference is not of the declared form. {part.message}")
    return [part for part in outcome if not isinstance(part, Failure)]
