"""CSV files from an LMS or a spreadsheet, read so that a cell can be changed and nothing else."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from autograder.errors import LinmodError
from autograder.submissions.person import slug
from autograder.text import decode

MOST_BYTES = 50 * 2**20
MOST_ROWS = 200_000
_TITLE_ROWS = 20
_SEPARATORS = ",;\t|"
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

# A worksheet may hold each student's online text.
csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    """Without surrounding spaces, and with full-width characters as plain ones."""
    text: str
    """As it stands in the file."""

    @cached_property
    def slugs(self) -> list[str]:
        return [slug(cell) for cell in self.cells]

    def __getitem__(self, column: int | None) -> str:
        """Spreadsheets leave off empty cells at the end of a row."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: list[Row]
    header: Row
    separator: str
    encoding: str
    byte_order_mark: bytes

    @cached_property
    def body(self) -> list[Row]:
        """The rows below the header that are not empty, or the header again."""
        return [
            row
            for row in self.rows
            if row.line > self.header.line and any(row.cells) and row.cells != self.header.cells
        ]

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with new values in one column, by line. Every other byte is as it was."""
        text = "".join(
            self._edited(row, column, values[row.line]) if row.line in values else row.text
            for row in self.rows
        )
        return self.byte_order_mark + text.encode(self.encoding)

    def _edited(self, row: Row, column: int, value: str) -> str:
        body = row.text.rstrip("\r\n")
        padded = body + self.separator * (column + 1 - len(row.cells))
        separator = re.escape(self.separator)
        cell = rf'(?: *+"(?:[^"]|"")*+")?+[^{separator}]*+'
        match = re.match(rf"(?:{cell}{separator}){{{column}}}({cell})", padded)
        assert match
        if self.separator in value or match[1].startswith('"'):
            value = f'"{value}"'
        return padded[: match.start(1)] + value + padded[match.end(1) :] + row.text[len(body) :]


def read_sheet(path: Path, is_header: Callable[[Row, Row | None], bool], wanted: str) -> Sheet:
    """`is_header` sees a row and the next that is not empty. `wanted` describes such a header."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise LinmodError(f"{path} is larger than {MOST_BYTES // 2**20} MB")
        data = path.read_bytes()
    except OSError as error:
        raise LinmodError(f"{path} cannot be read ({error.strerror})") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise LinmodError(f"{path} is a workbook or a zip: save it as CSV")
    text, encoding = decode(data)
    headers = []
    for separator in _SEPARATORS:
        top = list(islice((r for r in _rows(path, text, separator) if any(r.cells)), _TITLE_ROWS))
        headers += [
            (row, separator)
            for row, below in zip(top, [*top[1:], None], strict=False)
            if is_header(row, below)
        ]
    if not headers:
        raise LinmodError(f"{path} has no header row with {wanted}")
    header, separator = min(headers, key=lambda pair: (-len(pair[0].cells), pair[0].line))
    rows = list(_rows(path, text, separator))
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    sheet = Sheet(path, rows, header, separator, encoding, mark)
    for row in sheet.body:
        if any(row.cells[len(header.cells) :]):
            raise LinmodError(
                f"{path}, line {row.line}: there are more cells than the header has. "
                f'A cell that holds "{separator}" must be in quotes.'
            )
        if "\n" in row.text.rstrip("\r\n") and row.text.count('"') % 2:
            raise LinmodError(f"{path}, line {row.line}: a quote is opened and never closed")
    return sheet


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    consumed: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            consumed.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        if reader.line_num > MOST_ROWS:
            raise LinmodError(f"{path} has more than {MOST_ROWS:,} lines")
        first = reader.line_num - len(consumed) + 1
        yield Row(
            first,
            [unicodedata.normalize("NFKC", cell).strip() for cell in cells],
            "".join(consumed),
        )
        consumed.clear()
