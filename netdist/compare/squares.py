"""Squared distances, from which sums of squares and principal coordinates follow."""

from collections.abc import Callable, Iterator

import numpy as np

from netdist._utils.arrays import Floats

MAX_COPIED = 3000
"""A matrix of more graphs is squared anew in strips at each use, so that it is never held twice."""
STRIP = 128


class Squares:
    """A power of a symmetric matrix, scaled so that the graphs' total sum of squares is 1."""

    def __init__(self, values: Floats, power: float) -> None:
        self._values, self._power, self._largest = values, power, float(values.max()) or 1.0
        self._whole: Floats | None = None
        self.total = float(sum(strip.sum() for _, strip in self._strips())) / (2 * len(values))
        """The sum of squares before the scaling, where the largest square is 1."""
        if len(values) <= MAX_COPIED:
            self._whole = self.whole()

    @property
    def radius(self) -> float:
        """The true length of what the scaling has made a length of 1."""
        return self._largest ** (self._power / 2) * self.total**0.5

    @property
    def is_held(self) -> bool:
        """Whether :meth:`whole` costs nothing."""
        return self._whole is not None

    def whole(self) -> Floats:
        if self._whole is not None:
            return self._whole
        whole = np.empty(self._values.shape)
        for rows, strip in self._strips():
            np.divide(strip, self.total or 1, out=whole[rows])
        return whole

    def times(self, vectors: Floats) -> Floats:
        """``vectors @ whole()``."""
        if self._whole is not None:
            return vectors @ self._whole
        return np.hstack([vectors @ strip.T for _, strip in self._strips()]) / (self.total or 1)

    def quadratic(self, vectors: Floats) -> Floats:
        """``v @ whole() @ v`` for each row v."""
        if self._whole is not None:
            return quadratic_forms(vectors, self._whole)
        return _sum_strips(vectors, lambda top: self._strip(top, top)) / (self.total or 1)

    def _strips(self) -> Iterator[tuple[slice, Floats]]:
        for top in range(0, len(self._values), STRIP):
            yield slice(top, top + STRIP), self._strip(top, 0)

    def _strip(self, top: int, left: int) -> Floats:
        """Some rows of squares before the scaling, from the column ``left`` on."""
        strip = np.divide(self._values[top : top + STRIP, left:], self._largest, order="C")
        if self._power < 1:  # rounding can leave a distance just below 0
            strip.clip(0, out=strip)
        strip **= self._power
        np.fill_diagonal(strip[:, top - left :], 0)
        return strip


def quadratic_forms(vectors: Floats, symmetric: Floats) -> Floats:
    """``v @ symmetric @ v`` for each row v, for which half of the matrix is enough."""
    return _sum_strips(vectors, lambda top: symmetric[top : top + STRIP, top:])


def _sum_strips(vectors: Floats, strip_from: Callable[[int], Floats]) -> Floats:
    sums = np.zeros(len(vectors))
    for top in range(0, vectors.shape[1], STRIP):
        strip, end = strip_from(top), top + STRIP
        own, later = vectors[:, top:end], vectors[:, end:]
        products = own @ strip[:, :STRIP] + 2 * (later @ strip[:, STRIP:].T)
        sums += np.einsum("ij,ij->i", products, own)
    return sums
