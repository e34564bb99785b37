"""Splitting a class between markers who cannot see each other's copies."""

import re
from typing import NamedTuple, Self

from autograder.errors import LinmodError
from autograder.gradebook.store import short_hash


class Share(NamedTuple):
    part: int = 1
    parts: int = 1

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise LinmodError(f"--share {text}: write 2/3 for the second of three shares")
        return cls(int(found[1]), int(found[2]))

    def takes(self, assignment: str, student: str) -> bool:
        """It depends on nobody else, so work that reaches only some copies moves nobody."""
        return int(short_hash(assignment, student), 16) % self.parts == self.part - 1

    def __str__(self) -> str:
        return f"{self.part}/{self.parts}"
