"""Bytes as Jupyter, Notepad and Excel save them."""

import logging

from bs4.dammit import UnicodeDammit

# It warns of undecodable characters in an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes) -> tuple[str, str]:
    """The text, without any byte-order mark, and the name of its encoding."""
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"
