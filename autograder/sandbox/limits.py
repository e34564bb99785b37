"""What one submission may use. docs/confinement.md says what happens at each limit."""

from dataclasses import dataclass

MB = 2**20

OUTPUT_CHARACTERS = 10_000
FILE_BYTES = 64 * MB
SCRATCH_BYTES = 256 * MB
SCRATCH_FILES = 2_000
OPEN_FILES = 64
THREADS = 64
CRASHES = 20
CHECKS_PER_STATEMENT = 50
"""How often one statement, such as a loop, may have the same question marked."""
TIMEOUTS_PER_BATCH = 4
"""A function that runs out of time on this many inputs is not tried on the rest."""


@dataclass(frozen=True)
class Limits:
    step: float = 30.0
    """Seconds of computing or sleeping for one statement, or one call of a function."""
    memory: int = 2048 * MB
    """Bytes beyond the loaded libraries."""
    total: float = 90.0
    """Seconds for the whole submission, after which each step gets only the `brief` allowance."""

    @property
    def brief(self) -> float:
        """Enough for ordinary work, and little enough to spend on code that has hung before."""
        return min(self.step, max(self.step / 30, 0.2))

    def unfinished(self, solution: float) -> float:
        """For a loop that did not finish for the student either, given the solution's seconds."""
        return max(self.step / 15, 50 * solution)
