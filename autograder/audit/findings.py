"""What an audit found."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Row:
    """One question's figures."""

    name: str
    kind: str
    points: float
    counts: Counter[str] = field(default_factory=Counter)
    """How many "right", "mistakes" and "mutants" were tried, and under "... ok" how many held."""
    tolerance_used: float | None = None
    survivors: dict[str, str] = field(default_factory=dict)
    """Each mutant that kept its marks, with the author's reason if there is one."""
    problems: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def tally(self, what: str, problem: str | None) -> None:
        self.counts[what] += 1
        if problem:
            self.problems.append(problem)
        else:
            self.counts[f"{what} ok"] += 1


@dataclass
class Findings:
    name: str
    rows: list[Row] = field(default_factory=list)
    general: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    """What would make it better, but makes no mark wrong."""
    seconds: float = 0.0

    @property
    def problems(self) -> list[str]:
        return self.general + [f"{row.name}: {each}" for row in self.rows for each in row.problems]
