"""Judges an answer by comparing what it gives on some trials with what the reference gives."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.answers.diagnosis import Key
from autograder.answers.forms import SENSES, Form, Outcome, Sense, climb, take_apart
from autograder.answers.personal import Numbers
from autograder.answers.plain import plain
from autograder.answers.tolerance import TYPED, Tolerance
from autograder.answers.work import Array, Failure, Reply, Work
from autograder.questions.credit import (
    carried_note,
    constant,
    degenerate,
    signature_of,
    status_of,
    where_it_fails,
)
from autograder.questions.question import GRAIN, Earlier, Sitting, Step, Verdict
from autograder.questions.recipes import Inputs, Mistake, Recipe, attempt, by_name


@dataclass(frozen=True)
class Trial:
    kind: str
    """The kind of input, in words. Credit is given for a kind only if all its trials are right."""
    inputs: Inputs


@dataclass(eq=False)
class Scheme:
    """A question's key on some trials. Mistakes are worked out only when an answer is wrong."""

    question: "Compared"
    trials: Sequence[Trial]

    @cached_property
    def reference(self) -> list[list[Array]]:
        return [self.question.right_answer(trial.inputs) for trial in self.trials]

    @cached_property
    def key(self) -> Key:
        expected = [_arrays(outcome) for outcome in self.question.reduce(self.reference, self)]
        return Key(self.question.compared_form, self.question.tolerance, expected)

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


def _arrays(outcome: Outcome) -> list[Array]:
    for part in outcome:
        if isinstance(part, Failure):
            raise TypeError(f"the reference is not of the declared form. {part.message}")
    return [part for part in outcome if not isinstance(part, Failure)]


@dataclass(eq=False)
class Compared(Step):
    reference: Recipe
    _: KW_ONLY
    form: Sense | Form = "any"
    tolerance: Tolerance = TYPED
    mistakes: Sequence[Mistake] = ()
    follows: Recipe | None = None
    """The answer in terms of earlier ones, which it takes by name. Errors carry forward by it."""
    _schemes: dict[str, Scheme] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not callable(self.reference):
            raise TypeError(f"{self.name}: the reference must be a function, such as a lambda")
        if unknown := set(self.parts.values()) - set(SENSES):
            raise ValueError(f"{self.name}: form {unknown.pop()!r} is not one of {SENSES}")
        if len(self.hints) < len(self.mistakes):
            raise ValueError(f"{self.name}: two mistakes have one name")

    @abstractmethod
    def trials(self, my: Numbers | None) -> Sequence[Trial]: ...

    @abstractmethod
    def ask(self, work: Work, trials: Sequence[Trial]) -> list[Reply]: ...

    @abstractmethod
    def lend(self, sitting: Sitting, lead: Any) -> Callable[[Inputs], Any]:
        """This answer as `follows` receives it: the student's, or without a lead the right one."""

    def apply(self, recipe: Recipe, inputs: Inputs) -> Any:
        return by_name(recipe, inputs)

    def reduce(self, raw: Sequence[Outcome], scheme: Scheme) -> Sequence[Outcome]:
        """What is compared of each outcome."""
        return raw

    @property
    def parts(self) -> Form:
        return {"": self.form} if isinstance(self.form, str) else self.form

    @property
    def compared_form(self) -> Form:
        return self.parts

    @property
    def hints(self) -> dict[str, str]:
        return {self.title(mistake): mistake.hint for mistake in self.mistakes}

    def title(self, mistake: Mistake) -> str:
        return f"{self.name}: {mistake.name}"

    def right_answer(self, inputs: Inputs) -> list[Array]:
        return _arrays(take_apart(plain(self.apply(self.reference, inputs)), self.parts))

    def scheme(self, my: Numbers | None) -> Scheme:
        row = repr(my) if self.personal else ""
        if row not in self._schemes:
            self._schemes[row] = Scheme(self, self.trials(my))
        return self._schemes[row]

    def well_formed(self, outcome: Outcome, right: Sequence[Array]) -> Any:
        """The answer as a recipe would return it, or None if it fails a rung of the ladder."""
        values = []
        for value, like, sense in zip(outcome, right, self.parts.values(), strict=True):
            shaped = climb(value, like.shape, sense if sense != "lower" else "any")
            if isinstance(shaped, Failure):
                return None
            values.append(shaped[()].copy())
        return values[0] if len(values) == 1 else tuple(values)

    def judge(self, sitting: Sitting) -> Verdict:
        scheme = self.scheme(sitting.my)
        raw = [take_apart(reply, self.parts) for reply in self.ask(sitting.work, scheme.trials)]
        failures = [part for outcome in raw for part in outcome if isinstance(part, Failure)]
        nothing_came = len(failures) == len(raw) * len(self.parts)
        if nothing_came and all(failure.status == "blank" for failure in failures):
            return Verdict("blank", feedback=failures[0].message)

        got = self.reduce(raw, scheme)
        used = scheme.key.used(got)
        right, answer = used <= 1, self.shown(sitting.work, raw)
        # Also for a right answer: requests that came only after wrong ones would tell the
        # student's code, in a loop of guesses, when it had hit on the right one.
        carried, causes = (right, []) if nothing_came else self._carry(sitting, scheme, got)
        if right.all():
            lead, worst = self.lead(raw, scheme), float(used.max())
            return Verdict(
                "correct", self.points, "", answer, sound=True, tolerance_used=worst, lead=lead
            )

        right &= ~constant(raw)
        gained = (carried & ~right & ~constant(raw)).any()
        right = right | carried if gained else right
        notes = [carried_note(causes)] if gained and causes else []
        mistakes = () if right.all() else tuple(scheme.key.recognise(got, scheme.mistakes))
        lead = self.lead(raw, scheme)
        if right.all():
            return Verdict(
                "correct", self.points, "".join(notes), answer, sound=not causes, lead=lead
            )

        kinds = np.array([trial.kind for trial in scheme.trials])
        earned = {kind: right[kinds == kind].all(axis=0) for kind in dict.fromkeys(kinds.tolist())}
        score = math.floor(self.points * np.mean([*earned.values()]) / GRAIN + 1e-9) * GRAIN
        # What was forgiven is not described as a fault.
        forgiven = [
            [want if ok else have for have, want, ok in zip(*each, strict=True)]
            for each in zip(got, scheme.key.expected, right, strict=True)
        ]
        seen = [self.hints[name] for name in mistakes] or scheme.key.observe(forgiven)
        feedback = "\n".join([*seen, *where_it_fails(earned), *notes])
        signature = signature_of(got)
        return Verdict(
            status_of(score, failures), score, feedback, answer, mistakes, signature, lead=lead
        )

    def shown(self, work: Work, raw: Sequence[Outcome]) -> str:
        return work.show(self.name)

    def lead(self, raw: Sequence[Outcome], scheme: Scheme) -> Any:
        """True unless the answer is broken, a constant, or a copy of its own input."""
        broken = all(isinstance(part, Failure) for outcome in raw for part in outcome)
        copies = all(
            any(np.array_equal(outcome[0], value) for value in trial.inputs.values())  # type: ignore[arg-type]
            for outcome, trial in zip(raw, scheme.trials, strict=True)
        )
        return None if broken or copies or constant(raw).any() else True

    def followed(self, scheme: Scheme, earlier: Mapping[str, Earlier]) -> Sequence[Outcome]:
        """What `follows` gives on each trial, from those earlier answers."""

        def follow(inputs: Inputs) -> Any:
            assert self.follows
            lent = {name: each.on(inputs) for name, each in earlier.items()}
            return by_name(self.follows, {**inputs, **lent})

        return scheme.outcomes(follow)

    def _carry(
        self, sitting: Sitting, scheme: Scheme, got: Sequence[Outcome]
    ) -> tuple[NDArray[np.bool_], list[str]]:
        """Where the answer follows from the student's earlier ones, and which are wrong."""
        carried = np.zeros((len(got), len(self.parts)), dtype=bool)
        earlier = sitting.earlier() if self.follows else {}
        if earlier:
            for index, outcome in enumerate(self.followed(scheme, earlier)):
                carried[index] = [
                    self.tolerance.accepts(have, want) and not degenerate(np.asarray(want))
                    for have, want in zip(got[index], outcome, strict=True)
                ]
        return carried, [name for name, each in earlier.items() if each.wrong]

    def publish_examples(self, examples: Iterable[Inputs]) -> tuple[Scheme, dict[str, Any]]:
        scheme = Scheme(self, [Trial("", inputs) for inputs in examples])
        return scheme, {
            "kind": self.kind,
            "name": self.name,
            "form": self.compared_form,
            "tolerance": asdict(self.tolerance),
            "inputs": [trial.inputs for trial in scheme.trials],
            "expected": scheme.key.expected,
            "mistakes": [
                {"hint": self.hints[name], "gives": gives}
                for name, gives in scheme.mistakes.items()
            ],
        }

    def relay(self, sitting: Sitting, lead: Any, inputs: Inputs) -> Any:
        """What the student's function or formula gives on new inputs, for a later `follows`."""
        right = self.right_answer(inputs)
        reply = self.ask(sitting.work, [Trial("", inputs)])[0] if lead else None
        value = self.well_formed(right if reply is None else take_apart(reply, self.parts), right)
        if value is None:
            raise ValueError(f"{self.name} has no usable value here")
        return value
