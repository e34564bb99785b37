"""A question answered by a number, an array, or a tuple of them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from autograder.questions.compared import Compared, Scheme, Trial
from autograder.questions.credit import degenerate
from autograder.questions.question import Sitting
from autograder.questions.recipes import Inputs, parameters
from autograder.selfcheck.forms import Outcome, brief
from autograder.selfcheck.personal import Numbers
from autograder.selfcheck.work import Failure, Reply, Work


class Number(Compared):
    """The reference takes nothing, or `my`: the student's personal numbers."""

    kind = "number"

    @property
    def personal(self) -> bool:
        return self.reference is not None and "my" in parameters(self.reference)

    @property
    def input_names(self) -> Collection[str]:
        return ["my"] if self.personal else []

    def trials(self, my: Numbers | None) -> Sequence[Trial]:
        return [Trial("", {"my": my} if self.personal else {})]

    def ask(self, work: Work, trials: Sequence[Trial]) -> list[Reply]:
        return [work.value(self.name)]

    def shown(self, work: Work, raw: Sequence[Outcome]) -> str:
        malformed = any(isinstance(part, Failure) for part in raw[0])
        return work.show(self.name)[:200] if malformed else brief(raw[0])

    def lead(self, raw: Sequence[Outcome], scheme: Scheme) -> Any:
        value = self.well_formed(raw[0], scheme.reference[0])
        if value is None:
            return None
        fillers = [degenerate(np.asarray(part)) for part in raw[0]]
        return None if (fillers & ~scheme.key.right(raw)[0]).any() else value

    def lend(self, sitting: Sitting, lead: Any) -> Callable[[Inputs], Any]:
        right = self.scheme(sitting.my).reference[0]
        return lambda inputs: self.well_formed(right, right) if lead is None else lead

    def publish(self, my: Numbers | None) -> dict[str, Any]:
        # A mistake's value would give the right one away, so numbers get their hints in grading.
        shapes = [part.shape for part in self.scheme(my).reference[0]]
        known = {"kind": self.kind, "name": self.name, "personal": self.personal}
        return {**known, "form": self.parts, "shapes": shapes}
