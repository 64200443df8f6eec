"""Split UTF-8 text into rows of cells, and read whole columns of labels and numbers on threads.

Library parsers either turn "007" into 7 or make a Python string of every cell, and lose line
numbers. Quoting is that of RFC 4180. Spaces around a cell are no part of it. Blank rows and
comment lines are passed over. Every fault is a ``LineError``.
"""

cimport cython
from cpython.buffer cimport PyBUF_WRITE
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.memoryview cimport PyMemoryView_FromMemory
from libc.math cimport NAN, isfinite, isnan
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from netdist._core.base.intrinsics cimport prefer_huge_pages
from netdist._core.base.worker cimport Arena, Worker
from netdist._core.text.numerals cimport count_lines, read_decimal, read_digits
from netdist._core.text.vocabulary cimport ESCAPED_TEXT, SIZE_BITS, TEXT, Cell, decode, to_token

import re
from functools import partial
from itertools import cycle

import numpy as np

from netdist._core.text.vocabulary import Vocabulary


cdef enum:  # kinds of byte
    PLAIN
    PADDING
    DELIMITER
    LINE_END

cdef enum:
    PLAIN_DIGITS = 18  # that an int64 holds
    PIECES_AT_ONCE = 32  # whose tokens are numbered before their buffer is used again

cdef enum:  # what is known of a piece
    OFFSET
    FIRST_LINE
    FIRST_ROW
    STOP_ROW

MISSING = frozenset(
    ["NA", "N/A", "#N/A", "#NUM!", "#DIV/0!", "NULL", "?", "-", "\N{EN DASH}", "\N{EM DASH}"]
)
CROSSES = frozenset(["x", "X", "*", ".", "--", "---", "/", "\\"])  # as diagonals are filled
GROUPED = re.compile(r"[-+]?\d{1,3}([.,' \xa0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")


class LineError(ValueError):
    """A fault in one line of a text, whose number is ``line`` and starts the message."""


def read_bytes(stream, Py_ssize_t size):
    """``stream.read(size)`` into huge pages, as faults on small ones take longer than the copy."""
    data = PyBytes_FromStringAndSize(NULL, size)
    cdef char* start = PyBytes_AsString(data)
    prefer_huge_pages(start, size)
    filled = stream.readinto(PyMemoryView_FromMemory(start, size, PyBUF_WRITE))
    return data if filled == size else data[:filled]


@cython.final
cdef class Splitter(Arena):
    """A cursor over ``data``, which holds no NUL. A space as ``delimiter`` is any run of blanks."""

    cdef bytes data
    cdef tuple marks
    cdef const char* start
    cdef const char* end
    cdef const char* at
    cdef const char* row_start
    cdef int64_t line, row_line
    cdef unsigned char[256] kind, is_comment
    cdef bint by_blanks
    cdef Cell* cells
    cdef int64_t capacity, width, filled  # filled: the width without trailing empty cells

    def __init__(self, bytes data, str delimiter, str comments, int64_t offset=0, int64_t line=1):
        self.data, self.marks, self.line = data, (delimiter, comments), line
        self.start = data
        self.end = self.start + len(data)
        self.at = self.start + min(max(offset, 0), len(data))
        self.by_blanks = delimiter == " "
        self.kind[ord(" ")] = self.kind[ord("\t")] = PADDING
        if not self.by_blanks:
            self.kind[ord(delimiter) & 127] = DELIMITER
        self.kind[0] = self.kind[ord("\n")] = self.kind[ord("\r")] = LINE_END
        for mark in comments.encode():
            self.is_comment[mark] = True
        self.capacity = 16
        self.cells = <Cell*>self.empty(self.capacity, sizeof(Cell))

    def __iter__(self):
        return self

    def __next__(self):
        """(line, offset, cells without trailing empty ones, width with them)."""
        if not self.next_row(self.end):
            raise StopIteration
        cells = [decode(self.cells[i]) for i in range(self.filled)]
        return self.row_line, self.row_start - self.start, cells, self.width

    def columns(
        self, tuple ends, tuple tags, int64_t first, int64_t stop, int64_t least, int64_t most,
        str marks, bint matrix, run, bint gaps=False, call_both=None, int64_t piece_bytes=1 << 18,
    ):
        """Read all further rows, which have ``least`` to ``most`` cells, and return three things.

        Labels, as a ``Vocabulary`` gives them: those of all columns in ``ends``, then those of
        each column in ``tags``. Positions among them, a row for each such column. The numbers in
        columns ``first`` to ``stop``, which only in a ``matrix`` may be not finite, or blank: a
        blank cell is -0.0, and a written zero 0.0. ``marks`` is the decimal mark, and then any
        that sets thousands apart. ``run`` drives a pass, and ``call_both`` may call two
        functions on two threads. With ``gaps``, a list may have blank labels, and missing
        numbers, which are NaN.
        """
        texts = np.array(ends + tags, np.int64)
        least = max(least, 1, 0 if matrix else stop, *[column + 1 for column in ends + tags])
        layout = texts, first, least, most, marks, matrix, gaps
        groups = [slice(len(ends)), *[slice(i, i + 1) for i in range(len(ends), len(texts))]]
        how = layout, groups, stop - first, run, call_both or _call_in_turn
        found = self.read_pieces(self.cut(piece_bytes, least), *how)
        return found or self.read_pieces(self.cut(len(self.data), least), *how)

    def read_pieces(self, pieces, tuple layout, list groups, int64_t n_numbers, run, call_both):
        """What ``columns`` returns, or None if a cut between pieces fell inside a quoted cell."""
        cdef int64_t done = 0, capacity = pieces[len(pieces) - 1, FIRST_ROW]
        texts, starts = layout[0], range(0, len(pieces) - 1, PIECES_AT_ONCE)
        rounds = [pieces[start:start + PIECES_AT_ONCE + 1].copy() for start in starts]
        for part in rounds:
            part[:, FIRST_ROW:] -= part[0, FIRST_ROW]
        most_rows = max([part[len(part) - 1, FIRST_ROW] for part in rounds], default=0)
        buffers = np.empty((2, len(texts), most_rows), np.int64)
        codes, numbers = np.empty((len(texts), capacity), np.int32), np.empty((capacity, n_numbers))
        vocabularies = [Vocabulary(self.data, capacity * len(texts[group])) for group in groups]
        number = None  # the labels of one round are numbered while the next is split
        for part, tokens in zip(rounds, cycle(buffers)):
            faults = {}
            split = partial(run, PieceReader, self, part, tokens, numbers[done:], faults, *layout)
            if number is None:
                split()
            else:
                call_both(split, number)
            if faults and faults[min(faults)] is None:
                return None
            if faults:
                raise faults[min(faults)]
            count = _close_gaps(part, tokens.T, numbers[done:])
            number = partial(
                _number, groups, vocabularies, tokens[:, :count], codes[:, done:done + count]
            )
            done += count
        if number is not None:
            number()
        labels = [v.labels(codes[group, :done]) for group, v in zip(groups, vocabularies)]
        return labels, codes[:, :done], numbers[:done]

    cdef object cut(self, int64_t piece_bytes, int64_t least):
        """A row for each piece of whole lines and one for the end. A line may hold no row."""
        cdef int64_t offset = self.at - self.start, line = self.line, row = 0, stop, lines
        cdef int64_t size = len(self.data)
        pieces = [(offset, line, row, row)]
        while offset < size:
            stop = self.data.find(b"\n", offset + piece_bytes) + 1 or size
            lines = count_lines(self.start + offset, stop - offset)
            line += lines
            row += min(lines, (stop - offset) // least + 1)
            offset = stop
            pieces.append((offset, line, row, row))
        return np.array(pieces, np.int64)

    cdef int fail(self, str problem) except -1:
        error = LineError(f"line {self.row_line}: {problem}")
        error.line = self.row_line
        raise error

    cdef str excerpt(self):
        return decode(Cell(self.row_start, min(self.at - self.row_start, 60), TEXT)).strip("\r\n")

    cdef inline const char* skip_padding(self, const char* at) noexcept nogil:
        while self.kind[<unsigned char>at[0]] == PADDING:
            at += 1
        return at

    cdef inline int next_row(self, const char* stop) except -1 nogil:
        """Split the next row that starts before ``stop``, and say whether there was one."""
        cdef const char* at = self.at
        self.filled = 0
        while at < stop and at[0] and not self.filled:  # a bytes object ends in a NUL
            self.row_start, self.row_line = at, self.line
            at = self.skip_padding(at)
            if not self.is_comment[<unsigned char>at[0]]:
                at = self.split_line(at)
            while self.kind[<unsigned char>at[0]] != LINE_END:
                at += 1
            at += (at[0] != 0) + (at[0] == c"\r" and at[1] == c"\n")
            self.line += 1
        self.at = at
        return self.filled > 0

    cdef inline const char* split_line(self, const char* at) except NULL nogil:
        cdef Cell* cell
        cdef int64_t width = 0, filled = 0
        while True:
            if width == self.capacity:
                self.grow()
            cell = self.cells + width
            at = self.quoted(at, cell) if at[0] == c'"' else self.bare(at, cell)
            width += 1
            if cell.size:
                filled = width
            at = self.skip_padding(at)
            if self.kind[<unsigned char>at[0]] == LINE_END:
                break
            if not self.by_blanks:
                at = self.skip_padding(at + 1)
            elif self.is_comment[<unsigned char>at[0]] and at[1] == c" ":  # a b # remark
                break
        self.width, self.filled = width, filled
        return at

    cdef int grow(self) except -1 with gil:
        cdef void* larger = self.empty(2 * self.capacity, sizeof(Cell))
        self.cells = <Cell*>memcpy(larger, self.cells, self.capacity * sizeof(Cell))
        self.capacity *= 2
        return 0

    cdef inline const char* bare(self, const char* text, Cell* cell) noexcept nogil:
        """Read the unquoted cell that starts here, and return the place after it."""
        cdef uint64_t value = 0, decimals = 0
        cdef const char* digits_end = read_digits(text, self.end, &value)
        cdef const char* at = digits_end
        cdef const char* last = at
        cdef unsigned char inside = PLAIN if self.by_blanks else PADDING
        if self.kind[<unsigned char>at[0]] <= inside:
            if at[0] == c".":  # only to pass over the digits eight at a time
                at = read_digits(at + 1, self.end, &decimals)
            while self.kind[<unsigned char>at[0]] <= inside:
                at += 1
            last = at
            while last > text and self.kind[<unsigned char>(last - 1)[0]] == PADDING:
                last -= 1
        cell[0] = _cell(text, last, digits_end, value)
        return at

    cdef const char* quoted(self, const char* at, Cell* cell) except NULL nogil:
        """Read the cell that opens at this quote, and return the place after it."""
        cdef const char* text = at + 1
        cdef uint64_t value = 0
        cdef const char* digits_end = read_digits(text, self.end, &value)
        cdef bint is_escaped = False
        at = digits_end
        while at[0] != c'"' or at[1] == c'"':
            if not at[0] or (self.by_blanks and self.kind[<unsigned char>at[0]] == LINE_END):
                with gil:
                    self.fail("a quote is never closed")
            self.line += at[0] == c"\n" or (at[0] == c"\r" and at[1] != c"\n")
            is_escaped |= at[0] == c'"'
            at += 1 + (at[0] == c'"')
        cell[0] = _cell(text, at, digits_end, value)
        if is_escaped:
            cell.number = ESCAPED_TEXT
        at += 1
        if self.kind[<unsigned char>(at if self.by_blanks else self.skip_padding(at))[0]] == PLAIN:
            with gil:
                self.fail("text follows a closing quote")
        return at


def _call_in_turn(first, second):
    first()
    second()


def _number(groups, vocabularies, tokens, codes):
    for group, vocabulary in zip(groups, vocabularies):
        vocabulary.add(tokens[group], codes[group])


def _close_gaps(pieces, *tables):
    """Move the rows of each piece up to those of the one before, and return how many there are."""
    count = 0
    for first, stop in pieces[:len(pieces) - 1, FIRST_ROW:].tolist():
        for table in tables if first != count else ():
            table[count:count + stop - first] = table[first:stop]
        count += stop - first
    return count


cdef inline Cell _cell(
    const char* text, const char* end, const char* digits_end, uint64_t value
) noexcept nogil:
    """A leading zero makes no plain number, since 007 is another label than 7."""
    cdef int64_t size = end - text
    cdef bint is_plain = (digits_end == end) & (<uint64_t>(size - 1) < PLAIN_DIGITS)
    is_plain &= (text[0] != c"0") | (size == 1)
    return Cell(text, size, <int64_t>value if is_plain else TEXT)


@cython.final
cdef class PieceReader(Worker):
    """An item is a piece of the text. It writes its rows, and its ``STOP_ROW`` or its fault."""

    label = "Reading"

    cdef Splitter rows
    cdef int64_t[:, ::1] pieces, tokens
    cdef double[:, ::1] numbers
    cdef dict faults
    cdef const int64_t[::1] texts
    cdef int64_t first, least, most
    cdef str marks
    cdef char point
    cdef bint matrix, gaps

    def __init__(
        self, PieceReader lead, Splitter whole, int64_t[:, ::1] pieces, int64_t[:, ::1] tokens,
        double[:, ::1] numbers, dict faults, const int64_t[::1] texts, int64_t first,
        int64_t least, int64_t most, str marks, bint matrix, bint gaps,
    ):
        self.rows = Splitter(whole.data, *whole.marks)
        self.pieces, self.size, self.faults = pieces, len(pieces) - 1, faults
        self.tokens, self.numbers, self.texts, self.first = tokens, numbers, texts, first
        self.least, self.most, self.matrix, self.gaps = least, most, matrix, gaps
        self.marks, self.point = marks, ord(marks[0])

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        with gil:
            self.read_pieces(start, stop)

    cdef void read_pieces(self, int64_t start, int64_t stop) noexcept:
        """Only the first fault of the text is reported, so later pieces need not be read."""
        cdef int64_t piece
        cdef bint is_whole
        for piece in range(start, stop):
            if self.faults and piece > min(self.faults):
                return
            try:
                with nogil:
                    is_whole = self.read_piece(piece)
                if not is_whole:
                    self.faults[piece] = None
            except Exception as error:
                self.faults[piece] = error

    cdef int read_piece(self, int64_t piece) except -1 nogil:
        """Whether the piece ended where its last row did."""
        cdef const char* stop = self.rows.start + self.pieces[piece + 1, OFFSET]
        cdef int64_t row = self.pieces[piece, FIRST_ROW]
        self.rows.at = self.rows.start + self.pieces[piece, OFFSET]
        self.rows.line = self.pieces[piece, FIRST_LINE]
        while self.rows.next_row(stop):
            if self.rows.at > stop:
                return False
            if self.matrix or not self.is_unused():
                self.store_row(row)
                row += 1
            if not row & 0xFFFFF and self.interrupted():
                break
        self.pieces[piece, STOP_ROW] = row
        return self.rows.at <= stop

    cdef inline bint is_unused(self) noexcept nogil:
        """Whether a list's row is filled only in columns that are not read, as by formulas."""
        cdef int64_t i, first = self.first
        for i in range(self.texts.shape[0]):
            if self.texts[i] >= self.rows.width or self.rows.cells[self.texts[i]].size:
                return False
        if not self.numbers.shape[1] or first >= self.rows.filled:
            return True
        return not self.rows.cells[first].size

    cdef inline int store_row(self, int64_t row) except -1 nogil:
        cdef int64_t i, width = self.rows.width, filled = self.rows.filled
        cdef const Cell* cell
        cdef bint is_merged
        if width < self.least:
            self.wrong_width(self.least, width)
        if filled > self.most:
            self.wrong_width(self.most, filled)
        for i in range(self.texts.shape[0]):
            cell = self.rows.cells + self.texts[i]
            is_merged = self.matrix and i + 1 < self.texts.shape[0]  # an outer level may be blank
            if not (cell.size or is_merged or self.gaps) or cell.size >> SIZE_BITS:
                self.wrong_label(self.texts[i], cell.size)
            self.tokens[i, row] = to_token(cell[0], self.rows.start)
        for i in range(self.numbers.shape[1]):
            self.numbers[row, i] = self.number(self.first + i)
        return 0

    cdef int wrong_width(self, int64_t expected, int64_t found) except -1 with gil:
        self.rows.fail(f"expected {expected} cells, found {found}: {self.rows.excerpt()!r}")

    cdef int wrong_label(self, int64_t column, int64_t size) except -1 with gil:
        fault = "too long" if size else "empty"
        self.rows.fail(f"column {column + 1} is {fault}: {self.rows.excerpt()!r}")

    cdef inline double number(self, int64_t column) except? -1 nogil:
        cdef const Cell* cell = self.rows.cells + column
        cdef double value = 0
        if self.matrix and (column >= self.rows.filled or not cell.size):
            return -0.0
        if cell.number >= 0:
            return <double>cell.number
        # Reading may run on to the end of the text, which lets it take eight digits at once.
        if read_decimal(cell.text, self.rows.end, self.point, &value) != cell.text + cell.size:
            value = self.rare_number(column)
        return value + 0.0 if self.matrix else value  # the sum turns -0.0 into 0.0

    cdef double rare_number(self, int64_t column) except? -1 with gil:
        text = decode(self.rows.cells[column])
        value = NAN if self.matrix and text in CROSSES else _spelled_number(text, self.marks)
        if self.gaps and (not text or (value is not None and isnan(value))):
            return NAN
        if value is None:
            self.rows.fail(f"{text[:40]!r} in column {column + 1} is not a number")
        if not (self.matrix or isfinite(value)):
            self.rows.fail(f"the weight {text!r} in column {column + 1} is not a finite number")
        return value


cdef object _spelled_number(str text, str marks):
    """Any number that ``float`` reads, and what spreadsheets and R write in place of digits."""
    if text.upper() in MISSING:
        return NAN
    if text.upper() in ("TRUE", "FALSE"):
        return float(text.upper() == "TRUE")
    text = text.replace("\N{MINUS SIGN}", "-")
    grouped = GROUPED.fullmatch(text)
    if grouped and (grouped[1] not in ".," or grouped[1] == marks[1:]):
        text = text.replace(grouped[1], "")
    if "_" in text or (marks[0] == "," and "." in text):
        return None
    try:
        return float(text.replace(marks[0], "."))
    except ValueError:
        return None
