"""From pattern counts to rows of induced orbit counts, without ever wrapping unnoticed.

The counts are related by a unit triangular system, which forward substitution solves modulo 2^64.
"""

from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer,
)
from libc.math cimport floor
from libc.stdint cimport UINT64_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from netdist._core.base.intrinsics cimport kernel_t
from netdist._core.base.worker cimport Arena, Worker, at_most_avx2

import numpy as np


cdef extern from *:
    "ND_KERNEL(solve_blocks)"
    const kernel_t* solve_blocks

cdef extern from "quads.h" nogil:
    ctypedef uint64_t quad_t "nd_quad"
    enum: QUADS "ND_QUADS"  # in a block's column

    bint any_count "nd_quad_any"(quad_t quad)
    void transpose "nd_transpose"(const uint64_t* rows, int64_t step, uint64_t** to, int64_t column)

cdef double TWO_TO_64 = 18446744073709551616.0


ctypedef fused entry_t:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    float
    double


cdef class Output:
    """A C-ordered matrix to fill. No count of a row within ``safe_degree`` reaches 2^63."""

    def __init__(self, array, double safe_degree):
        cdef Py_buffer view  # a typed memoryview would cost a small graph 2% of its count
        PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
        self.data, self.itemsize = <char*>view.buf, view.itemsize
        self.n_rows, self.width = view.shape[0], view.shape[1]
        PyBuffer_Release(&view)
        kind = array.dtype.kind
        self.array, self.safe_degree, self.as_float = array, safe_degree, kind == "f"
        self.largest = UINT64_MAX
        if not self.as_float:
            self.largest >>= 8 * (sizeof(uint64_t) - self.itemsize) + (kind == "i")

    cdef void store(self, int64_t row, const uint64_t* counts) noexcept nogil:
        """Convert a row to the matrix's type."""
        cdef char* out = self.data + row * self.width * self.itemsize
        cdef uint64_t bits
        if self.as_float and self.itemsize == sizeof(float):
            bits = _convert(counts, self.width, <float*>out)
        elif self.as_float:
            bits = _convert(counts, self.width, <double*>out)
        elif self.itemsize == sizeof(uint8_t):
            bits = _convert(counts, self.width, <uint8_t*>out)
        elif self.itemsize == sizeof(uint16_t):
            bits = _convert(counts, self.width, <uint16_t*>out)
        elif self.itemsize == sizeof(uint32_t):
            bits = _convert(counts, self.width, <uint32_t*>out)
        else:
            bits = _convert(counts, self.width, <uint64_t*>out)
        if bits > self.largest:  # which is all ones, so the OR passes it only if a count does
            self.overflowed = True

    cdef void store_huge(
        self, int64_t row, const uint64_t* wrapped, const double* rounded
    ) noexcept nogil:
        """Correct a stored row whose counts may have wrapped."""
        cdef double wraps, count
        cdef int64_t i
        for i in range(self.width):
            wraps = floor((rounded[i * BLOCK] - wrapped[i * BLOCK]) / TWO_TO_64 + 0.5)
            count = wraps * TWO_TO_64 + wrapped[i * BLOCK]
            if self.as_float and self.itemsize == sizeof(float):
                (<float*>self.data)[row * self.width + i] = count
            elif self.as_float:
                (<double*>self.data)[row * self.width + i] = count
            elif wraps != 0 or wrapped[i * BLOCK] > self.largest:
                self.overflowed = True


cdef inline uint64_t _convert(const uint64_t* counts, int64_t width, entry_t* out) noexcept nogil:
    """Returns the OR of the counts."""
    cdef uint64_t bits = 0
    cdef int64_t i
    for i in range(width):
        out[i] = <entry_t><int64_t>counts[i]
        bits |= counts[i]
    return bits


cdef class System(Arena):
    """A unit triangular matrix: ``matrix[j, i]`` is how often formula i counts column j.

    In ``order``, a column comes after all that its formula counts. The diagonal is not read.
    """

    def __init__(self, matrix, order):
        cdef int64_t column, target, n_terms = 0
        self.n_columns = matrix.shape[0]
        self.steps = <Step*>self.empty(len(order), sizeof(Step))
        self.terms = <Term*>self.empty(np.count_nonzero(matrix), sizeof(Term))
        for column in order:
            self.steps[self.n_steps] = Step(column, n_terms, n_terms)
            # By factor, so that the solver multiplies once for each.
            for target in sorted(np.flatnonzero(matrix[column]), key=matrix[column].__getitem__):
                if target != column:
                    self.terms[n_terms] = Term(target * BLOCK, matrix[column, target])
                    n_terms += 1
            self.steps[self.n_steps].stop = n_terms
            self.n_steps += n_terms > self.steps[self.n_steps].start


cdef class Solver(Worker):
    """The last pass: a subclass's formulas, then one triangular system for each row.

    An item is a block of rows, held as ``block[column * BLOCK + lane]``. Columns past the
    output's width are scratch, and are zero again after each block.
    """

    def __init__(self, Output output, System system):
        self.output, self.system = output, system
        self.size = (output.n_rows + BLOCK - 1) // BLOCK
        self.block = <uint64_t*>self.zeros(system.n_columns * BLOCK, sizeof(uint64_t))
        self.rounded = <double*>self.zeros(system.n_columns * BLOCK, sizeof(double))
        self.spare_rows = <uint64_t*>self.empty(4 * output.width, sizeof(uint64_t))

    cdef void fill(self, int64_t first, int count) noexcept nogil:
        """Set ``block``, and each lane's output row and degree, for these nodes or edges."""

    cdef void fill_rounded(self, int64_t item, int lane) noexcept nogil:
        """Set one lane of ``rounded``."""

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        solve_blocks[at_most_avx2(self.level)](<void*>self, start, stop)


cdef inline void _visit(Solver solver, int64_t first) noexcept nogil:
    cdef int lane, count = min(<int64_t>BLOCK, solver.output.n_rows - first)
    solver.fill(first, count)
    _solve_block(solver)
    _store_rows(solver, count)
    for lane in range(count):
        if solver.degrees[lane] > solver.output.safe_degree:
            solver.fill_rounded(first + lane, lane)
            _solve_rounded(solver, solver.rounded + lane)
            solver.output.store_huge(solver.rows[lane], solver.block + lane, solver.rounded + lane)


cdef inline void _solve_block(Solver solver) noexcept nogil:
    """Once a column is final, take its multiples off the formulas that count it."""
    cdef const Term* terms = solver.system.terms
    cdef uint64_t* block = solver.block
    cdef quad_t column[QUADS]
    cdef quad_t product[QUADS]
    cdef quad_t* target
    cdef quad_t occurs
    cdef int64_t i, term, width = solver.output.width
    cdef int64_t factor
    cdef Step step
    cdef int q
    for i in range(solver.system.n_steps):
        step = solver.system.steps[i]
        target = <quad_t*>(block + step.column * BLOCK)
        occurs = target[0]
        for q in range(QUADS):
            column[q] = target[q]
            occurs |= target[q]
        if step.stop - step.start > 2 and not any_count(occurs):  # fewer cost less than the test
            continue
        if step.column >= width:
            for q in range(QUADS):
                target[q] ^= column[q]  # to zero: C gives a vector no plain 0
        factor = 0
        for term in range(step.start, step.stop):
            if terms[term].factor != factor:  # products are slow, so a run of terms shares one
                factor = terms[term].factor
                _multiply(column, factor, product)
            target = <quad_t*>(block + terms[term].offset)
            for q in range(QUADS):
                target[q] -= product[q]


cdef inline void _multiply(const quad_t* column, int64_t factor, quad_t* out) noexcept nogil:
    cdef int q
    for q in range(QUADS):
        if factor == 1:
            out[q] = column[q]
        elif factor == -1:
            out[q] = -column[q]
        else:
            out[q] = column[q] * <uint64_t>factor


cdef inline void _solve_rounded(Solver solver, double* lane) noexcept nogil:
    """The same for one lane of doubles."""
    cdef const Term* terms = solver.system.terms
    cdef const Step* step
    cdef int64_t i, term
    for i in range(solver.system.n_steps):
        step = solver.system.steps + i
        for term in range(step.start, step.stop):
            lane[terms[term].offset] -= terms[term].factor * lane[step.column * BLOCK]
        if step.column >= solver.output.width:
            lane[step.column * BLOCK] = 0


cdef inline void _store_rows(Solver solver, int count) noexcept nogil:
    """Transpose four lanes at a time: into the output if it has their type, else into spares."""
    cdef int64_t i, lane, width = solver.output.width
    cdef bint direct = solver.output.itemsize == sizeof(uint64_t) and not solver.output.as_float
    cdef const uint64_t* block = solver.block
    cdef uint64_t* rows[4]
    for lane in range(0, count, 4):
        for i in range(4):
            rows[i] = solver.spare_rows + i * width
            if direct and lane + i < count:
                rows[i] = <uint64_t*>solver.output.data + solver.rows[lane + i] * width
        for i in range(0, width - 4, 4):
            transpose(block + i * BLOCK + lane, BLOCK, rows, i)
        transpose(block + (width - 4) * BLOCK + lane, BLOCK, rows, width - 4)
        for i in range(0 if direct else min(4, count - lane)):
            solver.output.store(solver.rows[lane + i], rows[i])


cdef void _run "solve_blocks_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t item
    for item in range(start, stop):
        _visit(<Solver>worker, item * BLOCK)
