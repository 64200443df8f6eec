"""A small table about the graphs, such as their groups, as rows of text."""

import os

from netdist._core.text.cells import Splitter
from netdist.io.errors import blaming
from netdist.io.sources.files import File, to_utf8
from netdist.io.tables.delimiters import split_first_rows
from netdist.io.tables.excel import sheets_as_csv
from netdist.io.tables.values import COMMA_DECIMAL

Rows = list[list[str]]


def read_sheets(path: str | os.PathLike[str], encoding: str | None = None) -> list[Rows]:
    """The table of a text file, or that of each sheet of a workbook.

    All rows are equally wide, and any title rows are among them. Blank rows are left out.
    """
    file = File(os.fspath(path))
    with blaming(file):
        data = file.read_bytes()
        if data.startswith(b"PK\x03\x04"):
            return [_rows(text, ",") for text in sheets_as_csv(data).values()]
        text, _ = to_utf8(data, encoding)
        return [_rows(text, split_first_rows(text, None, "", file.suffix)[0])]


def _rows(text: bytes, delimiter: str) -> Rows:
    rows = [[cell.strip() for cell in row[2]] for row in Splitter(text, delimiter, "")]
    if delimiter == ";":
        rows = [
            [x.replace(",", ".") if COMMA_DECIMAL.fullmatch(x) else x for x in row] for row in rows
        ]
    width = max(map(len, rows), default=0)
    if rows and 1 < len(rows[0]) == width - 1 and all(len(row) == width for row in rows[1:]):
        rows[0] = ["", *rows[0]]  # R gives its row names no heading
    return [row + [""] * (width - len(row)) for row in rows]
