"""Reads the letters of a multiple-choice answer."""

import re

from .work import Failure, Reply


def letters(reply: Reply, options: str) -> str | Failure:
    """The chosen letters, sorted: from "b", "(B)", "a, c", "a and c" or ["a", "c"]."""
    if isinstance(reply, Failure):
        return reply
    items = reply if isinstance(reply, list) else [reply]
    texts = [item for item in items if isinstance(item, str)]
    chosen = set(re.sub(r"\band\b|[\W_]", "", " ".join(texts).lower()))
    if len(texts) < len(items) or not chosen or not chosen <= set(options):
        return Failure("wrong", f"Expected letters in quotes, from {', '.join(options)}.")
    return "".join(sorted(chosen))
