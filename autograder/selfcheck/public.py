"""The public checks. They know each answer's form and a few published examples, nothing more."""

import json
import re
import textwrap
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .barred import barring, refusal
from .choices import letters
from .diagnosis import Key, reduced
from .forms import Outcome, about, brief, climb, take_apart
from .namespace import Namespace
from .personal import NO_ID, claimed_id
from .tolerance import Tolerance
from .work import Failure, Work

EXAMPLES_FILE = "examples.json"
HERE = Path(__file__).parent

Step = dict[str, Any]

last_seen: dict[str, str | None] = {}
"""What each check last said in this process."""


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


def verify(name: str, variables: dict[str, Any]) -> None:
    """What each Otter test calls."""
    problem = last_seen[name] = check(name, Namespace(variables))
    if problem:
        fail(problem)


def fail(problem: str) -> None:
    # Otter puts the message into HTML as it is: "<module>" would vanish as a tag, and a long line
    # would break in the middle of a word.
    lines = re.sub(r"<(?=\S)", "< ", problem).splitlines()
    raise AssertionError("".join(f"\n{textwrap.fill(line, 84)}" for line in lines))


def check(name: str, work: Work, folder: Path = HERE) -> str | None:
    """The first thing wrong with the answer, or None."""
    steps = published(folder)["questions"].get(name, [])
    for number, step in enumerate(steps, 1):
        if step.get("personal") and not claimed_id(work):
            return NO_ID
        if problem := check_step(step, work):
            return f"Step {number}, `{step['name']}`. {problem}" if len(steps) > 1 else problem
    return None


def check_step(step: Step, work: Work) -> str | None:
    return _CHECKS[step["kind"]](step, work)


def _choice(step: Step, work: Work) -> str | None:
    chosen = letters(work.value(step["name"]), step["options"])
    return chosen.message if isinstance(chosen, Failure) else None


def _number(step: Step, work: Work) -> str | None:
    reply = work.value(step["name"])
    outcome = take_apart(reply, step["form"])
    for (part, sense), value, shape in zip(
        step["form"].items(), outcome, step["shapes"], strict=True
    ):
        if isinstance(rung := climb(value, shape, sense), Failure):
            return about("" if isinstance(reply, Failure) else part, rung.message)
    return None


def _formula(step: Step, work: Work) -> str | None:
    replies = work.evaluate(step["name"], step["inputs"])
    got = [take_apart(reply, step["form"]) for reply in replies]
    return _diagnose(step, got, "It is not right at the published test points.")


def _function(step: Step, work: Work) -> str | None:
    calls = [list(inputs.values()) for inputs in step["inputs"]]
    replies = work.call(step["name"], barring(calls, step["barred"]))
    if refused := refusal(replies):
        return refused.message
    got = [take_apart(reply, step["form"]) for reply in replies]
    if step["judged_by"]:
        scope: dict[str, Any] = {"np": np}
        exec("from __future__ import annotations\n" + step["judged_by"]["source"], scope)
        judged_by, sense = scope[step["judged_by"]["name"]], step["judged_by"]["sense"]
        got = [
            reduced(outcome, shape, sense, judged_by, call)
            for outcome, shape, call in zip(got, step["judged_by"]["shapes"], calls, strict=True)
        ]
    first = int(_key(step).right(got).all(axis=1).argmin())
    shown = ", ".join(
        f"{k}={np.array(v, object).tolist()!r}" for k, v in step["inputs"][first].items()
    )
    tried = f"Tried `{step['name']}({shown if len(shown) < 600 else shown[:600] + ' ...'})`."
    if not step["judged_by"] and not any(isinstance(part, Failure) for part in got[first]):
        tried += f"\nIt gave {brief(got[first])}; this example should give"
        tried += f" {brief(step['expected'][first])}."
    return _diagnose(step, got, tried)


def _key(step: Step) -> Key:
    return Key(step["form"], Tolerance(**step["tolerance"]), step["expected"], step["method"])


def _diagnose(step: Step, got: list[Outcome], tried: str) -> str | None:
    key = _key(step)
    if key.right(got).all():
        return None
    if isinstance(first := got[0][0], Failure) and first.status == "blank":
        return first.message
    hints = key.recognise(got, {each["hint"]: each["gives"] for each in step["mistakes"]})
    return "\n".join([*(hints or key.observe(got)), tried])


_CHECKS = {
    "choice": _choice,
    "proof": _choice,
    "number": _number,
    "formula": _formula,
    "function": _function,
}
