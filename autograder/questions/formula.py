"""A question answered by a SymPy expression."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from autograder.questions.compared import Compared
from autograder.questions.recipes import Inputs, generator
from autograder.questions.scheme import Trial
from autograder.selfcheck.personal import Numbers
from autograder.selfcheck.work import Reply, Work

HIDDEN_POINTS = 4
PUBLISHED_POINTS = 2

Draw = Callable[[np.random.Generator], Inputs]


@dataclass(eq=False)
class Formula(Compared):
    """`symbols` draws a value for every symbol, by name. Recipes take the ones that they need.

    Several draws take turns, so that both values of a 0/1 label are sure to come up.
    """

    _: KW_ONLY
    symbols: Draw | Sequence[Draw] | None = None
    """If left out, it is filled in from the notebook's own symbols."""

    kind = "formula"

    @cached_property
    def input_names(self) -> Collection[str]:
        return list(self._points("hidden", 1)[0]) if self.symbols else []

    def trials(self, my: Numbers | None) -> Sequence[Trial]:
        return [Trial("", point) for point in self._points("hidden", HIDDEN_POINTS)]

    def ask(self, work: Work, trials: Sequence[Trial]) -> list[Reply]:
        return work.evaluate(self.name, [trial.inputs for trial in trials])

    def for_follows(self, value_at: Callable[[Inputs], Any], inputs: Inputs) -> Any:
        def at(**moved: Any) -> Any:
            # A later question's inputs may hold more than symbols: `my`, or a function's arguments.
            point = {name: inputs[name] for name in self.input_names if name in inputs} | moved
            return value_at({name: _builtin(value) for name, value in point.items()})

        return at

    def publish(self, my: Numbers | None) -> dict[str, Any]:
        return self.publish_examples(self._points("published", PUBLISHED_POINTS))[1]

    def _points(self, purpose: str, count: int) -> list[Inputs]:
        if not self.symbols:
            raise TypeError(f"{self.name} has no `symbols`")
        rng = generator(self.drawn_as or self.name, purpose)
        draws = [self.symbols] if callable(self.symbols) else self.symbols
        points = [draws[turn % len(draws)](rng) for turn in range(max(count, len(draws)))]
        return [{name: _builtin(value) for name, value in point.items()} for point in points]


def _builtin(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
