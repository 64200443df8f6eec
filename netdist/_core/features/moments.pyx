"""The moments by which NetSimile sums up a feature. In NumPy, small graphs feel each call."""

from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t

import numpy as np


def row_moments(const double[:, ::1] rows, double noise):
    """The mean, median, standard deviation, skewness and excess kurtosis of each sorted row.

    A deviation under ``noise`` times the mean is 0, and so are a skewness and kurtosis under it.
    """
    result = np.zeros((rows.shape[0], 5))
    cdef double[:, ::1] out = result
    cdef int64_t i
    with nogil:
        for i in range(rows.shape[0]):
            _describe(&rows[i, 0], rows.shape[1], noise, &out[i, 0])
    return result


cdef inline void _describe(const double* row, int64_t n, double noise, double* out) noexcept nogil:
    cdef double median = (row[(n - 1) // 2] + row[n // 2]) / 2
    cdef double mean, gap, total = 0, squares = 0, cubes = 0, fourths = 0
    cdef int64_t j
    for j in range(n):  # from the median, so that a long, even row gathers no rounding
        total += row[j] - median
    mean = median + total / n
    for j in range(n):
        gap = row[j] - mean
        squares += gap * gap
        cubes += gap * gap * gap
        fourths += (gap * gap) * (gap * gap)
    cdef double variance = squares / n
    out[0], out[1] = mean, median
    if sqrt(variance) > noise * mean:
        out[2] = sqrt(variance)
        out[3] = _denoised(cubes / (squares * out[2]), noise)
        out[4] = _denoised(fourths / (squares * variance) - 3, noise)


cdef inline double _denoised(double value, double noise) noexcept nogil:
    return value if fabs(value) > noise else 0
