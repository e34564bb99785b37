"""Dates as an LMS writes them for people, in any language."""

import re
from datetime import datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

TIME_OF_DAY = re.compile(r"\d[:.h]\d\d")
_IN_NUMBERS = re.compile(r"(?<![\d./-])(\d\d?)[./-](\d\d?)[./-]\d\d")


@lru_cache(maxsize=4096)
def read_date(text: str) -> datetime | None:
    """Reads "Monday, 5 October 2026, 14:05". 05/10/2026 is two dates, so it gives None."""
    if len(text) > 100 or not TIME_OF_DAY.search(text):
        return None
    if numbers := _IN_NUMBERS.search(text):
        first, second = map(int, numbers.groups())
        if first != second and max(first, second) <= 12:
            return None
    found = _parser().get_date_data(text).date_obj
    return found and found.replace(tzinfo=None)


@cache
def _parser() -> "DateDataParser":
    from dateparser.date import DateDataParser

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
