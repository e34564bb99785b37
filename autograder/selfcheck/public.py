"""The public checks. They know each answer's form and a few published examples, nothing more.

Only a practice release publishes a `key` for numbers, choices and proofs.
"""

import json
import re
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .barred import barring, refusal
from .choices import first_gap, letters, sequence
from .counted import is_answer
from .diagnosis import Key, reduced
from .forms import Outcome, about, brief, climb, take_apart
from .personal import NO_ID, claimed_id, row_of
from .tolerance import Tolerance
from .work import Failure, Reply, Work

EXAMPLES_FILE = "examples.json"
HERE = Path(__file__).parent

Step = dict[str, Any]
State = Literal["right", "not right", "not judged yet"]


@dataclass(frozen=True)
class Finding:
    """What the check of one variable found."""

    state: State
    text: str = ""
    unexplained: bool = False
    """It gave wrong values, and no named mistake or other answer accounts for them."""


UNJUDGED = Finding("not judged yet", "The form is fine. It is judged after you hand in.")


def dumps(published: object) -> str:
    def encode(value: Any) -> object:
        if isinstance(value, Failure):
            return {"failure": value.message}
        if isinstance(value, np.ndarray):
            return {"array": value.tolist(), "dtype": value.dtype.name}
        return value.item()

    return json.dumps(published, default=encode)


@cache
def published(folder: Path = HERE) -> dict[str, Any]:
    def decode(value: dict[str, Any]) -> object:
        if value.keys() == {"failure"}:
            return Failure("error", value["failure"])
        if value.keys() == {"array", "dtype"}:
            return np.array(value["array"], value["dtype"])
        return value

    return dict(json.loads((folder / EXAMPLES_FILE).read_bytes(), object_hook=decode))


def all_steps(folder: Path = HERE) -> dict[str, Step]:
    questions = published(folder)["questions"].values()
    return {step["name"]: step for steps in questions for step in steps}


def fail(problem: str) -> None:
    # Otter puts the message into HTML as it is: "<module>" would vanish as a tag, and a long line
    # would break in the middle of a word.
    lines = re.sub(r"<(?=\S)", "< ", problem).splitlines()
    raise AssertionError("".join(f"\n{textwrap.fill(line, 84)}" for line in lines))


def check(name: str, work: Work, folder: Path = HERE) -> str | None:
    """The first thing wrong with the answer, or None."""
    steps = published(folder)["questions"].get(name, [])
    for number, step in enumerate(steps, 1):
        if (found := judge(step, work, folder)).state == "not right":
            return (
                f"Step {number}, `{step['name']}`. {found.text}" if len(steps) > 1 else found.text
            )
    return None


def check_step(step: Step, work: Work) -> str | None:
    found = _CHECKS[step["kind"]](step, work)
    return found.text if found.state == "not right" else None


def judge(step: Step, work: Work, folder: Path = HERE) -> Finding:
    if step.get("personal") and not claimed_id(work):
        return Finding("not right", NO_ID)
    found = _CHECKS[step["kind"]](step, work)
    if step["kind"] == "function" and found.state == "not right":
        for callee in callees(step, work, folder):
            if (theirs := _function(callee, work)).state == "not right":
                fault = (
                    "not answered yet" if not is_answer(replies(callee, work)) else "not right yet"
                )
                text = f"It calls your `{callee['name']}`, which is {fault}. See to that first."
                return Finding(theirs.state, text)
    return found


def callees(step: Step, work: Work, folder: Path = HERE) -> list[Step]:
    """The earlier answers that this function calls, itself or through a helper of the student's."""
    steps = all_steps(folder)
    called = set(re.findall(r"(?<![\w.])(\w+)[(,)]", _code(work.show(step["name"]))))
    for helper in sorted(called - steps.keys()):
        if (source := work.show(helper)).startswith("def "):
            called.update(re.findall(r"(?<![\w.])(\w+)\(", _code(source)))
    earlier = list(steps.values())[: list(steps).index(step["name"])]
    return [each for each in earlier if each["kind"] == "function" and each["name"] in called]


def _code(source: str) -> str:
    return re.sub(r'(?s)""".*?"""|#[^\n]*', "", source)


def replies(step: Step, work: Work) -> list[Reply]:
    """What the answer gives on each published example, or its one value."""
    if step["kind"] == "function":
        calls = [list(inputs.values()) for inputs in step["inputs"]]
        return work.call(step["name"], barring(calls, step["barred"]))
    if step["kind"] == "formula":
        return work.evaluate(step["name"], step["inputs"])
    return [work.value(step["name"])]


def outcomes(step: Step, given: list[Reply]) -> list[Outcome]:
    got = [take_apart(reply, step["form"]) for reply in given]
    if not (how := step.get("judged_by")):
        return got
    return [
        reduced(
            outcome, shape, how["sense"], _defined(how["source"], how["name"]), [*inputs.values()]
        )
        for outcome, shape, inputs in zip(got, how["shapes"], step["inputs"], strict=True)
    ]


@cache
def _defined(source: str, name: str) -> Any:
    scope: dict[str, Any] = {"np": np}
    exec("from __future__ import annotations\n" + source, scope)
    return scope[name]


def own_key(step: Step, work: Work) -> Step:
    """Where the expected values are: a number has them for each row of personal numbers."""
    keys = step.get("key", [step])
    return dict(keys[row_of(claimed_id(work), len(keys))])


def key_of(step: Step) -> Key:
    return Key(step["form"], Tolerance(**step["tolerance"]), step["expected"], step["method"])


def compare(step: Step, got: list[Outcome], right: str = "", tried: str = "") -> Finding:
    """Against the values and the named mistakes that the step publishes."""
    key = key_of(step)
    if key.right(got).all():
        return Finding("right", right)
    if isinstance(first := got[0][0], Failure) and first.status == "blank":
        return Finding("not right", first.message)
    hints = key.recognise(got, {each["hint"]: each["gives"] for each in step["mistakes"]})
    text = "\n".join([*(hints or key.observe(got)), tried]).strip()
    return Finding("not right", text, unexplained=not hints)


def _choice(step: Step, work: Work) -> Finding:
    chosen = letters(work.value(step["name"]), step["options"])
    if isinstance(chosen, Failure):
        return Finding("not right", chosen.message)
    if "key" not in step:
        return UNJUDGED
    hints = [step["key"][letter] for letter in chosen if letter in step["key"]]
    if not hints and len(chosen) + len(step["key"]) < len(step["options"]):
        hints = ["What you chose is true, but so is something that you left out."]
    return Finding("not right" if hints else "right", "\n".join(hints))


def _proof(step: Step, work: Work) -> Finding:
    chosen = sequence(work.value(step["name"]), step["options"])
    if isinstance(chosen, Failure):
        return Finding("not right", chosen.message)
    if len(set(chosen)) < len(chosen):
        return Finding("not right", "Use each step once at most.")
    if "key" not in step:
        return UNJUDGED
    false = step["key"]["false"]
    hints = [f"Step {letter} is false. {false[letter]}" for letter in chosen if letter in false]
    text = "\n".join([first_gap(chosen, step["key"]["depends"]), *hints]).strip()
    return Finding("not right" if text else "right", text)


def _number(step: Step, work: Work) -> Finding:
    reply = work.value(step["name"])
    outcome = take_apart(reply, step["form"])
    if "key" in step:
        return compare(own_key(step, work), [outcome])
    for (part, sense), value, shape in zip(
        step["form"].items(), outcome, step["shapes"], strict=True
    ):
        if isinstance(rung := climb(value, shape, sense), Failure):
            return Finding(
                "not right", about("" if isinstance(reply, Failure) else part, rung.message)
            )
    return UNJUDGED


def _formula(step: Step, work: Work) -> Finding:
    got = outcomes(step, replies(step, work))
    valued = not any(isinstance(part, Failure) for outcome in got for part in outcome)
    tried = "It was tried at the published test points." if valued else ""
    return compare(step, got, "It is right at the published test points.", tried)


def _function(step: Step, work: Work) -> Finding:
    given = replies(step, work)
    if refused := refusal(given):
        return Finding("not right", refused.message)
    got = outcomes(step, given)
    first = int(key_of(step).right(got).all(axis=1).argmin())
    shown = ", ".join(
        f"{k}={np.array(v, object).tolist()!r}" for k, v in step["inputs"][first].items()
    )
    tried = f"Tried `{step['name']}({textwrap.shorten(shown, 600, placeholder=' ...')})`."
    if not step["judged_by"] and not any(isinstance(part, Failure) for part in got[first]):
        tried += f"\nIt gave {brief(got[first])}; this example should give"
        tried += f" {brief(step['expected'][first])}."
    right = "It is right on the published examples. Grading will try other inputs."
    return compare(step, got, "" if step.get("complete") else right, tried)


_CHECKS = {
    "choice": _choice,
    "proof": _proof,
    "number": _number,
    "formula": _formula,
    "function": _function,
}
