from libc.stdint cimport int64_t, uint64_t

from netdist._core.base.lanes cimport LANES, lanes_t
from netdist._core.base.worker cimport Arena


cdef enum:
    WORDS = LANES // 64  # in a row of a block


cdef class BitMatrix(Arena):
    cdef int64_t n_rows, n_blocks
    cdef int64_t first   # the node of column 0, or negative; none before it has two neighbours
    cdef lanes_t* sets   # block by block, a row for each node


cdef inline const uint64_t* column_word(BitMatrix matrix, uint64_t word) noexcept nogil:
    """This word of row 0. That of row v lies ``v * WORDS`` further on."""
    return <uint64_t*>(matrix.sets + word // WORDS * matrix.n_rows) + word % WORDS
