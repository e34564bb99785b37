"""Reads the letters that answer a choice or a proof."""

import re
from collections.abc import Mapping

from .plain import members
from .work import Failure, Reply

_OPTION = re.compile(r"(?ms)^- \*\*([a-z])\.\*\* (.*?)(?=^- \*\*[a-z]\.\*\* |^\s*$|\Z)")


def options_in(prompt: str) -> dict[str, str]:
    return {letter: " ".join(text.split()) for letter, text in _OPTION.findall(prompt)}


def letters(reply: Reply, options: str) -> str | Failure:
    """The chosen letters, sorted: from "b", "(B)", "a, c", "a and c" or ["a", "c"]."""
    inside = members(reply)
    chosen = sequence(reply if inside is None else inside, options)
    return chosen if isinstance(chosen, Failure) else "".join(sorted(set(chosen)))


def sequence(reply: Reply, options: str) -> str | Failure:
    """The letters in the order given: from "dafc", "d, a, f, c", "d -> a" or ["d", "a"]."""
    if isinstance(reply, Failure):
        return reply
    if members(reply) is not None:
        return Failure("wrong", "A set, `{ }`, keeps no order. Put the letters in one string.")
    items = reply if isinstance(reply, list) else [reply]
    texts = [item for item in items if isinstance(item, str)]
    chosen = re.sub(r"\b(and|then)\b|[\W_]", "", " ".join(texts).lower())
    if len(texts) < len(items) or not chosen or not set(chosen) <= set(options):
        return Failure("wrong", f"Expected letters in quotes, from {', '.join(options)}.")
    if len(chosen) > 2 * len(options):
        return Failure("wrong", "Expected each letter once at most.")
    return chosen


def first_gap(answer: str, depends: Mapping[str, str]) -> str:
    """Where a proof first fails to follow, or "". `depends` has what each true step rests on."""
    for index, step in enumerate(answer):
        if step in answer[:index]:
            return f"Step {step} comes twice."
        if not set(depends.get(step, "")) <= set(answer[:index]):
            cause = "it uses something that the steps before it have not shown"
            return f"Step {step} is the first true step that is not yet justified: {cause}."
    return "" if set(depends) <= set(answer) else "The proof stops short of its end."
