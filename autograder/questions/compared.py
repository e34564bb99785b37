"""Judges an answer by comparing what it gives on some trials with what the reference gives."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from autograder.questions.credit import (
    constant,
    degenerate,
    listed,
    observed,
    rescaled,
    signature_of,
    status_of,
    where_it_fails,
)
from autograder.questions.question import Earlier, Sitting, Step, Verdict, on_grain
from autograder.questions.recipes import Inputs, Mistake, Recipe, attempt, by_name
from autograder.questions.renaming import Names, renamed_hint, renamed_recipe
from autograder.selfcheck.barred import refusal
from autograder.selfcheck.diagnosis import Key
from autograder.selfcheck.forms import SENSES, Form, Outcome, Sense, climb, take_apart
from autograder.selfcheck.personal import Numbers
from autograder.selfcheck.plain import plain
from autograder.selfcheck.tolerance import TYPED, Tolerance
from autograder.selfcheck.work import Array, Failure, Reply, Work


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
        question = self.question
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


def _arrays(outcome: Outcome) -> list[Array]:
    for part in outcome:
        if isinstance(part, Failure):
            raise TypeError(f"the reference is not of the declared form. {part.message}")
    return [part for part in outcome if not isinstance(part, Failure)]


@dataclass(eq=False)
class Compared(Step):
    reference: Recipe | None = None
    """If left out, it is filled in from the solution."""
    _: KW_ONLY
    form: Sense | Form = "any"
    tolerance: Tolerance = TYPED
    mistakes: Sequence[Mistake] = ()
    follows: Recipe | None = None
    """The answer in terms of earlier ones, which it takes by name. Errors carry forward by it."""
    method: str = ""
    """The last hint, given when nothing more specific fits."""
    drawn_as: str = ""
    """The name that seeds its hidden inputs, if it has been renamed."""
    _schemes: dict[str, Scheme] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.reference is not None and not callable(self.reference):
            raise TypeError(f"{self.name}: the reference must be a function, such as a lambda")
        if not isinstance(self.tolerance, Tolerance):
            raise TypeError(f"{self.name}: write the tolerance as `Tolerance(relative=...)`")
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

    @property
    @abstractmethod
    def input_names(self) -> Collection[str]:
        """What its recipes take that is no earlier answer, whatever else has such a name."""

    def _copy(self, name: str, points: float, names: Names, my: Names) -> Self:
        names = {old: new for old, new in names.items() if old not in self.input_names}
        in_hints = {old: new for old, new in names.items() if old not in self.parts}
        own = my if self.personal else {}
        mistakes = [
            Mistake(m.name, renamed_recipe(m.recipe, {}, own), renamed_hint(m.hint, in_hints, my))
            for m in self.mistakes
        ]
        return replace(
            self,
            name=name,
            points=points,
            reference=self.reference and renamed_recipe(self.reference, {}, own),
            mistakes=mistakes,
            follows=self.follows and renamed_recipe(self.follows, names, my),
            method=renamed_hint(self.method, in_hints, my),
            drawn_as=self.drawn_as or self.name,
        )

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
        if self.reference is None:
            raise TypeError(f"{self.name} has no reference")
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
        raw = self._outcomes(sitting.work, scheme)
        failures = [part for outcome in raw for part in outcome if isinstance(part, Failure)]
        nothing_came = len(failures) == len(raw) * len(self.parts)
        if nothing_came and all(failure.status == "blank" for failure in failures):
            return Verdict("blank", feedback=failures[0].message)
        if refused := refusal(failures):
            return Verdict("wrong", 0, refused.message, self.shown(sitting.work, raw))

        got = self.reduce(raw, scheme)
        used, answer = scheme.key.used(got), self.shown(sitting.work, raw)
        # Also for a right answer: requests that came only after wrong ones would tell the
        # student's code, in a loop of guesses, when it had hit on the right one.
        earlier = sitting.earlier() if self.follows and not nothing_came else {}
        their_key = self._key_from(earlier, scheme) if earlier else scheme.key
        right = Verdict("correct", self.points, "", answer, lead=self.lead(raw, scheme))
        if (used <= 1).all():
            return replace(right, sound=True, tolerance_used=float(used.max()))

        causes = [name for name, each in earlier.items() if each.wrong]
        credited = ((used <= 1) | their_key.right(got)) & ~constant(raw) | (used <= 1).all(axis=0)
        if credited.all():
            note = f"This follows rightly from your {listed(causes)}, so it keeps its marks."
            return replace(right, feedback=note if causes else "", sound=not causes)

        kinds = np.array([trial.kind for trial in scheme.trials])
        earned = {k: credited[kinds == k].all(axis=0) for k in dict.fromkeys(kinds.tolist())}
        score = on_grain(self.points * float(np.mean([*earned.values()])))
        mistakes = tuple(scheme.key.recognise(got, scheme.mistakes))
        if causes and not mistakes:
            mistakes = tuple(
                their_key.recognise(got, rescaled(scheme.mistakes, scheme.key, their_key))
            )
        explained = credited.copy()
        for name in mistakes:
            explained |= ~scheme.key.right(scheme.mistakes[name]).all(axis=0)
        lines = [self.hints[name] for name in mistakes]
        lines += observed(got, explained, scheme.key, their_key, causes)
        lines += where_it_fails(earned)
        if causes and score and (credited & (used > 1)).any():
            lines.append(f"The parts that follow rightly from your {listed(causes)} are credited.")
        status, feedback = status_of(score, failures), "\n".join(lines)
        return Verdict(
            status, score, feedback, answer, mistakes, signature_of(got), lead=right.lead
        )

    def vet(self, sitting: Sitting) -> tuple[bool, Any]:
        """Only the `sound` and the `lead` of a verdict, which cost far less than all of it."""
        scheme = self.scheme(sitting.my)
        raw = self._outcomes(sitting.work, scheme)
        return bool(scheme.key.right(self.reduce(raw, scheme)).all()), self.lead(raw, scheme)

    def _outcomes(self, work: Work, scheme: Scheme) -> list[Outcome]:
        return [take_apart(reply, self.parts) for reply in self.ask(work, scheme.trials)]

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

    def _key_from(self, earlier: Mapping[str, Earlier], scheme: Scheme) -> Key:
        """The key if the student's earlier answers were right, wherever they lead to something."""

        def usable(followed: Array | Failure, right: Array) -> Array:
            shaped = climb(followed, right.shape, "any")
            return right if isinstance(shaped, Failure) or degenerate(shaped) else shaped

        pairs = zip(self.followed(scheme, earlier), scheme.key.expected, strict=True)
        return replace(scheme.key, expected=[list(map(usable, *pair)) for pair in pairs])

    def publish_examples(self, examples: Iterable[Inputs]) -> tuple[Scheme, dict[str, Any]]:
        scheme = Scheme(self, [Trial("", inputs) for inputs in examples])
        return scheme, {
            "kind": self.kind,
            "name": self.name,
            "form": self.compared_form,
            "tolerance": asdict(self.tolerance),
            "method": self.method,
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
