"""Reads the letters that answer a choice or a proof."""

import re

from .work import Failure, Reply


def letters(reply: Reply, options: str) -> str | Failure:
    """The chosen letters, sorted: from "b", "(B)", "a, c", "a and c" or ["a", "c"]."""
    chosen = sequence(reply, options)
    return chosen if isinstance(chosen, Failure) else "".join(sorted(set(chosen)))


def sequence(reply: Reply, options: str) -> str | Failure:
    """The letters in the order given: from "dafc", "d, a, f, c", "d -> a" or ["d", "a"]."""
    if isinstance(reply, Failure):
        return reply
    items = reply if isinstance(reply, list) else [reply]
    texts = [item for item in items if isinstance(item, str)]
    chosen = re.sub(r"\b(and|then)\b|[\W_]", "", " ".join(texts).lower())
    if len(texts) < len(items) or not chosen or not set(chosen) <= set(options):
        return Failure("wrong", f"Expected letters in quotes, from {', '.join(options)}.")
    if len(chosen) > 2 * len(options):
        return Failure("wrong", "Expected each letter once at most.")
    return chosen
