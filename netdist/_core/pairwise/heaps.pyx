"""The k least pairs of a distance and an index in each row, as binary max-heaps."""

from libc.stdint cimport int64_t


def offer_tile(
    const double[:, :] tile, int64_t top, int64_t left, bint mirrored, double[:, ::1] distances,
    int64_t[:, ::1] indices,
):
    """Take the part of a matrix that starts at this cell, and if ``mirrored`` its transpose too.

    NaN is no candidate.
    """
    cdef int64_t i, j, k = distances.shape[1]
    cdef double value
    with nogil:
        for i in range(top, top + tile.shape[0]):
            for j in range(left, left + tile.shape[1]):
                value = tile[i - top, j - left]
                if _is_less(value, j, distances[i, 0], indices[i, 0]):
                    _replace_largest(&distances[i, 0], &indices[i, 0], k, value, j)
                if mirrored and _is_less(value, i, distances[j, 0], indices[j, 0]):
                    _replace_largest(&distances[j, 0], &indices[j, 0], k, value, i)


cdef inline bint _is_less(double a, int64_t i, double b, int64_t j) noexcept nogil:
    return a <= b and (a < b or i < j)


cdef void _replace_largest(
    double* distances, int64_t* indices, int64_t k, double distance, int64_t index
) noexcept nogil:
    cdef int64_t at = 0, child = 1
    while child < k:
        if child + 1 < k:
            child += _is_less(
                distances[child], indices[child], distances[child + 1], indices[child + 1]
            )
        if not _is_less(distance, index, distances[child], indices[child]):
            break
        distances[at], indices[at] = distances[child], indices[child]
        at, child = child, 2 * child + 1
    distances[at], indices[at] = distance, index
