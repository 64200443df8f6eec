"""Excel workbooks. Each sheet is read as the CSV file that it would be saved as."""

import csv
import io
import re
import warnings
from itertools import islice
from typing import Any

from netdist._core.text.cells import Splitter
from netdist._utils.errors import InputError, Option
from netdist.io.errors import NodeTableError, blaming, extended, library_errors
from netdist.io.names import is_node_table, plain
from netdist.io.parsed import Job, Parts
from netdist.io.sources.files import open_zip
from netdist.io.sources.limits import check_unpacked
from netdist.io.tables.delimited import read_table

_OTHER_SHEET = re.compile(
    r"readme\w*|nodes?(list|attributes)?|vertices|notes?|meta(data)?|legend|info(rmation)?|about"
    r"|descriptions?|contents|index|cover|key|codebook|references|sources|labels|attributes"
    r"|coordinates|(user)?guide|instructions|groups?(vertices|edges)?|overallmetrics"
)


def read_workbook(data: bytes, job: Job) -> Parts:
    book = _open(data)
    titles, asked = _visible(book), str(job.options.part)
    titles = [name for name in titles if f"{asked}/".startswith(f"{name}/")] or titles
    sheets = {name: text for name in titles if (text := _as_csv(book[name], len(data)))}
    for name in [name for name, text in sheets.items() if not _may_be_network(name, text)]:
        if len(sheets) > 1:
            job.note(f"ignored the sheet {name!r}")
            del sheets[name]
    if not sheets:
        raise ValueError("it has no rows of data")
    picked = job.pick(sheets)
    if len(picked) > 1:
        job.wanted, job.alone = "any", False
    options = job.options
    parts: Parts = {}
    for sheet in picked:
        job.options = options
        for name, part in _read_sheet(sheet, sheets[sheet], len(picked) > 1, job).items():
            parts["/".join(filter(None, [sheet * (len(picked) > 1), name]))] = part
    if not parts:
        raise ValueError("none of its sheets could be read")
    job.report.format += " in Excel"
    return parts


def _read_sheet(name: str, text: bytes, has_others: bool, job: Job) -> Parts:
    try:
        with blaming(f"sheet {name!r}"):
            return read_table(text, job, ",")
    except ValueError as error:
        if not has_others:
            raise
        if not (job.options.skip_unreadable or isinstance(error, NodeTableError)):
            advice = Option("part"), " or ", Option("skip_unreadable", True)
            raise extended(error, "; to read other sheets, pass ", *advice) from None
        job.doubt("skipped ", *error.args)
        return {}


def _may_be_network(name: str, text: bytes) -> bool:
    """Not a sheet of prose in one column, of nodes, or with a name such as "Read me"."""
    rows = [[cell for cell in row[2] if cell] for row in islice(Splitter(text, ",", ""), 50)]
    is_prose = all(len(cells) == 1 for cells in rows)
    return not (is_prose or is_node_table(rows[0]) or _OTHER_SHEET.fullmatch(plain(name)))


def sheets_as_csv(data: bytes) -> dict[str, bytes]:
    """The visible sheets that are not empty."""
    book = _open(data)
    return {name: text for name in _visible(book) if (text := _as_csv(book[name], len(data)))}


def _open(data: bytes) -> Any:
    try:
        import openpyxl
    except ImportError:
        raise InputError("reading Excel files needs openpyxl: pip install openpyxl") from None

    open_zip(data).close()
    # openpyxl warns about the styles and extensions that it drops.
    with library_errors("Excel workbook"), warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)


def _visible(book: Any) -> list[str]:
    return [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _as_csv(sheet: Any, packed_size: int) -> bytes:
    table, width = [], 0
    with library_errors("Excel workbook"), warnings.catch_warnings(action="ignore"):
        sheet.reset_dimensions()  # some programs declare a wrong size
        for row in sheet.iter_rows(values_only=True):
            cells = ["" if cell is None else str(cell).replace("\0", "").strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            table.append(cells)
            width = max(width, len(cells))
            check_unpacked(8 * len(table) * max(width, 32), packed_size)
    text = io.StringIO()
    csv.writer(text).writerows(cells and cells + [""] * (width - len(cells)) for cells in table)
    return text.getvalue().encode(errors="replace") if width else b""
