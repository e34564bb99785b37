"""A question answered by a number, an array, or a tuple of them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace
from typing import Any

from autograder.questions.compared import Compared
from autograder.questions.junk import degenerate, one_whole_number
from autograder.questions.question import Response, Verdict
from autograder.questions.recipes import Inputs, parameters
from autograder.questions.scheme import Scheme, Trial
from autograder.selfcheck.forms import Outcome, brief, take_apart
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

    def shown(self, work: Work, replies: Sequence[Reply]) -> str:
        outcome = take_apart(replies[0], self.parts)
        malformed = any(isinstance(part, Failure) for part in outcome)
        return work.show(self.name)[:200] if malformed else brief(outcome)

    def repeats(self, response: Response, work: Work) -> bool:
        return True

    def _for_later(self, verdict: Verdict, raw: Sequence[Outcome], scheme: Scheme) -> Verdict:
        value = self.well_formed(raw[0], scheme.reference[0])
        fillers = [
            not isinstance(part, Failure)
            and (degenerate(part) or (one_whole_number(part) and not verdict.mistakes))
            for part in raw[0]
        ]
        filler = bool((fillers & ~scheme.key.right(raw)[0]).any())
        return replace(
            verdict, carries=value is not None and not filler, filler=filler, value=value
        )

    def for_follows(self, value_at: Callable[[Inputs], Any], inputs: Inputs) -> Any:
        return value_at({})

    def publish(self, my: Numbers | None) -> dict[str, Any]:
        # A mistake's value would give the right one away, so numbers get their hints in grading.
        shapes = [part.shape for part in self.scheme(my).reference[0]]
        known = {"kind": self.kind, "name": self.name, "personal": self.personal}
        return {**known, "form": self.parts, "shapes": shapes, "tolerance": asdict(self.tolerance)}
