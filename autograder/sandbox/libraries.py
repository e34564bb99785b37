"""The libraries that the template loads only once some submission names them."""

from collections.abc import Iterable

ON_DEMAND = ("stats", "pandas", "sympy", "statsmodels", "sklearn", "seaborn", "tqdm")
"""A request carries one bit for each. A library that is missed still loads, only more slowly."""
LARGE = ("statsmodels", "sklearn", "seaborn")
"""These go into a second template. Forking takes longer the more memory there is to share."""


def named_in(sources: Iterable[str]) -> int:
    code = "\n".join(sources)
    return sum(1 << bit for bit, name in enumerate(ON_DEMAND) if name in code)


def requested(bits: int) -> list[str]:
    return [name for bit, name in enumerate(ON_DEMAND) if bits >> bit & 1]
