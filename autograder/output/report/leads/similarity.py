"""Which notebooks share phrases that few others have.

A phrase that d notebooks have is worth 1 / (d - 1), and nothing once it is common. Two cells match
by the worth of what they share, discounted unless that is nearly all of the shorter one: a copied
cell matches throughout, while two people who know the same idioms match here and there.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from autograder.notebook.cells import Cell
from autograder.output.report.leads.phrases import Piece, own_cells, pieces, plain

LEAST_PHRASES = 12
"""A cell with fewer of its own is a short answer, which anyone might write the same way."""
LEAST_WORTH = 20
LEAST_STRENGTH = 10
"""The worth of what two notebooks share, times the share of the shorter that it is."""
PARTNERS = 3
"""Only each notebook's closest few are kept."""


class Match(NamedTuple):
    first: int
    second: int
    code: float
    prose: float
    """Each is the share of the shorter notebook's uncommon phrases of that kind."""
    strength: float


class Comparison:
    """Notebooks are known by their index. `given` is what everybody was handed."""

    def __init__(self, notebooks: Sequence[Sequence[Cell]], given: Iterable[Cell]) -> None:
        handed = own_cells(given, ())
        texts = {plain(cell.source) for cell in handed}
        self._given = {phrase for piece in pieces(handed) for phrase in piece.phrases()}
        self.cells = [own_cells(cells, texts) for cells in notebooks]
        rows, owners, is_prose = [], [], []
        for owner, cells in enumerate(self.cells):
            for piece, phrases in self._own(cells):
                rows.append(np.fromiter(phrases, np.int64, len(phrases)))
                owners.append(owner)
                is_prose.append(piece.kind == "prose")
        self._owners, self._is_prose = np.array(owners, int), np.array(is_prose, bool)
        hashes = np.concatenate([np.empty(0, np.int64), *rows])
        _, columns, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        starts = np.cumsum([0, *map(len, rows)])
        shape = (len(rows), len(counts))
        self._has = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=shape)
        self._counts = counts
        self._by_owner = self._sum_by_owner(len(notebooks))

    def matches(self) -> list[Match]:
        """Strongest first."""
        size = len(self.cells)
        most = min(12, max(4, size // 3), max(2, size - 1))
        worth = (self._counts <= most) / np.maximum(self._counts - 1, 1)
        totals = self._has @ worth
        rare = np.flatnonzero((self._counts > 1) & (self._counts <= most))
        has = self._has[:, rare]
        shared = sparse.triu(has @ sparse.diags_array(worth[rare]) @ has.T, format="coo")
        one, other = shared.coords
        overlap = shared.data / np.minimum(totals[one], totals[other])
        found: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0, 0.0])
        for column, prose in enumerate((False, True)):
            kept = (self._is_prose[one] == prose) & (one != other)
            owners = (self._owners[one[kept]], self._owners[other[kept]])
            pairs = sparse.coo_array(((shared.data * overlap**2)[kept], owners), shape=(size, size))
            pairs.sum_duplicates()
            own = self._by_owner @ (totals * (self._is_prose == prose))
            notable = pairs.data >= LEAST_WORTH / 4
            for first, second, value in zip(
                *(each[notable].tolist() for each in (*pairs.coords, pairs.data)), strict=True
            ):
                share = value / min(own[first], own[second])
                found[first, second][column] = share
                found[first, second][2] += value * share
                found[first, second][3] += value
        listed = [
            Match(*pair, code, prose, strength)
            for pair, (code, prose, strength, value) in found.items()
            if value >= LEAST_WORTH and strength >= LEAST_STRENGTH
        ]
        return list(_closest(sorted(listed, key=lambda match: -match.strength)))

    def phrases(self, notebook: int) -> frozenset[int]:
        """Equal for notebooks that differ only in names, spacing and the order of cells."""
        rows = np.flatnonzero(self._owners == notebook)
        return frozenset(self._has[rows].indices.tolist())

    def prose_from(self, source: int) -> list[int]:
        """For each notebook, how many of this one's phrases of prose it has."""
        wanted = self._has.T @ ((self._owners == source) & self._is_prose).astype(float)
        return [int(count) for count in self._by_owner @ (self._has @ wanted)]

    def alike(self, first: int, second: int) -> list[tuple[Piece, Piece, set[int]]]:
        """Each cell of the first with its closest in the second, those that share most first."""
        theirs = list(self._own(self.cells[second]))
        found = []
        for piece, phrases in self._own(self.cells[first]) if theirs else ():
            other, shared = max(
                ((p, phrases & each) for p, each in theirs), key=lambda p: len(p[1])
            )
            if len(shared) >= LEAST_PHRASES:
                found.append((piece, other, shared))
        return sorted(found, key=lambda each: -len(each[2]))

    def _own(self, cells: list[Cell]) -> Iterator[tuple[Piece, set[int]]]:
        """A phrase that a notebook repeats belongs to its longest cell, wherever that stands."""
        seen: set[int] = set()
        for piece in sorted(pieces(cells), key=lambda piece: (-len(piece.tokens), piece.tokens)):
            phrases = set(piece.phrases()) - self._given - seen
            if len(phrases) >= LEAST_PHRASES:
                seen |= phrases
                yield piece, phrases

    def _sum_by_owner(self, size: int) -> sparse.csr_array:
        rows = len(self._owners)
        return sparse.csr_array(
            (np.ones(rows), (self._owners, np.arange(rows))), shape=(size, rows)
        )


def _closest(matches: list[Match]) -> Iterator[Match]:
    partners: dict[int, int] = defaultdict(int)
    for match in matches:
        if min(partners[match.first], partners[match.second]) < PARTNERS:
            partners[match.first] += 1
            partners[match.second] += 1
            yield match
