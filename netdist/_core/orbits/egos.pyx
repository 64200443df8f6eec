"""Copies of 2-step ego networks, side by side in one graph that is ready to be counted.

A copy keeps the order of its nodes in the ranked graph. So it needs no ranking of its own, and
its edges are found from their lower ends, without a scan of any hub's row. Most nodes of a sparse
ego network are leaves, which lie on no cycle, so a copy can do without them.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from netdist._core.base.intrinsics cimport lowest_bit
from netdist._core.base.worker cimport Arena
from netdist._core.orbits.census cimport set_bit, words_for
from netdist._core.orbits.ranked cimport RankedGraph, Rows

import numpy as np


cdef struct Link:  # an edge of the copies
    int32_t low, high


@cython.final
cdef class EgoCopier(Arena):
    """For one thread. Its arrays are all zero between ego networks."""

    cdef RankedGraph graph
    cdef uint64_t* reached  # a bit for each node
    cdef uint64_t* touched  # a bit for each word of ``reached``
    cdef int32_t* copy_of   # 1 + the number of a node's copy

    def __init__(self, RankedGraph graph):
        self.graph = graph
        self.reached = <uint64_t*>self.zeros(words_for(graph.n), sizeof(uint64_t))
        self.touched = <uint64_t*>self.zeros(words_for(words_for(graph.n)), sizeof(uint64_t))
        self.copy_of = <int32_t*>self.zeros(graph.n, sizeof(int32_t))

    def copy(
        self, const int32_t[::1] centres, const int64_t[::1] limits, int64_t most_nodes, bint leaves
    ):
        """Each ego network's size, where its copy starts, the copies' graph, its rows and degrees.

        One with as many nodes as its limit is not copied. ``most_nodes`` bounds all sizes' sum.
        The degrees count the leaves, even if the copies are without them.
        """
        cdef Arena scratch = Arena()
        cdef Rows rows = self.graph.rows
        cdef int32_t* members = <int32_t*>scratch.empty(most_nodes, sizeof(int32_t))
        result = np.empty(len(centres), np.int64), np.zeros(len(centres) + 1, np.int64)
        cdef int64_t[::1] sizes = result[0], starts = result[1]
        cdef int64_t i, n = 0, most_links = 1
        with nogil:
            for i in range(centres.shape[0]):
                sizes[i] = self.list_members(self.graph.rank[centres[i]], members + n)
                n += sizes[i] if sizes[i] < limits[i] else 0
                starts[i + 1] = n
            for i in range(n):
                most_links += rows.indptr[members[i] + 1] - rows.higher[members[i]]
        if n == 0:
            return *result, None, None, None
        cdef Link* links = <Link*>scratch.empty(most_links, sizeof(Link))
        cdef Link* end = links
        all_degrees = np.zeros(n, np.int32)
        cdef int32_t[::1] degrees = all_degrees
        with nogil:
            for i in range(centres.shape[0]):
                end = self.list_links(members, starts[i], starts[i + 1], end)
            for i in range(end - links):
                degrees[links[i].low] += 1
                degrees[links[i].high] += 1
            if not leaves:
                _drop_leaves(starts, &degrees[0], members)
                end = _renumber(links, end, members)
        n = starts[centres.shape[0]]
        return *result, *_from_links(n, links, end - links), all_degrees[:n]

    cdef int64_t list_members(self, int64_t centre, int32_t* out) noexcept nogil:
        """The nodes within two steps of one that has an edge, ascending. Returns their number."""
        cdef Rows rows = self.graph.rows
        cdef uint64_t* reached = self.reached
        cdef uint64_t* touched = self.touched
        cdef int64_t spoke, arc, u, block, word, count = 0, lowest = centre, highest = centre
        cdef uint64_t words, nodes
        for spoke in range(rows.indptr[centre], rows.indptr[centre + 1]):
            u = rows.indices[spoke]
            set_bit(reached, u)
            set_bit(touched, u >> 6)
            lowest = min(lowest, u, rows.indices[rows.indptr[u]])
            highest = max(highest, u, rows.indices[rows.indptr[u + 1] - 1])
            for arc in range(rows.indptr[u], rows.indptr[u + 1]):
                set_bit(reached, rows.indices[arc])
                set_bit(touched, rows.indices[arc] >> 6)
        for block in range(lowest >> 12, (highest >> 12) + 1):
            words, touched[block] = touched[block], 0
            while words:
                word = 64 * block + lowest_bit(words)
                words &= words - 1  # clears the lowest bit
                nodes, reached[word] = reached[word], 0
                while nodes:
                    out[count] = 64 * word + lowest_bit(nodes)
                    nodes &= nodes - 1
                    count += 1
        return count

    cdef Link* list_links(
        self, const int32_t* members, int64_t start, int64_t stop, Link* end
    ) noexcept nogil:
        """Append the edges among these members, in ascending order of (low, high)."""
        cdef Rows rows = self.graph.rows
        cdef int32_t* copy_of = self.copy_of
        cdef int64_t j, arc
        cdef int32_t high
        for j in range(start, stop):
            copy_of[members[j]] = j + 1
        for j in range(start, stop):
            for arc in range(rows.higher[members[j]], rows.indptr[members[j] + 1]):
                high = copy_of[rows.indices[arc]]
                end[0] = Link(j, high - 1)  # kept only on a hit: a branch would be a coin toss
                end += high != 0
        for j in range(start, stop):
            copy_of[members[j]] = 0
        return end


cdef void _drop_leaves(int64_t[::1] starts, int32_t* degrees, int32_t* numbers) noexcept nogil:
    """Close up ``starts`` and ``degrees``, and write each node's new number, or -1 for a leaf.

    The last node of a copy always stays, so that a lone edge is not lost.
    """
    cdef int64_t i, v, first = 0, n = 0
    cdef bint stays
    for i in range(1, starts.shape[0]):
        for v in range(first, starts[i]):
            stays = (degrees[v] > 1) | (v + 1 == starts[i])
            numbers[v], degrees[n] = n if stays else -1, degrees[v]
            n += stays
        first, starts[i] = starts[i], n


cdef Link* _renumber(Link* links, const Link* end, const int32_t* numbers) noexcept nogil:
    """Keep the links between nodes that have a number, and return their new end."""
    cdef Link* kept = links
    cdef int64_t i
    for i in range(end - links):
        kept[0] = Link(numbers[links[i].low], numbers[links[i].high])
        kept += (kept.low | kept.high) >= 0
    return kept


cdef tuple _from_links(int64_t n, const Link* links, int64_t count):
    """The ranked graph of these sorted edges, with its reverse arcs indexed, and its rows."""
    cdef Arena scratch = Arena()
    cdef int32_t* cursor = <int32_t*>scratch.zeros(n, sizeof(int32_t))
    cdef int32_t* shift = <int32_t*>scratch.zeros(n, sizeof(int32_t))
    arrays = np.zeros(n + 1, np.int32), np.empty(2 * count, np.int32)
    cdef int32_t[::1] indptr = arrays[0], indices = arrays[1]
    cdef int64_t i, v, up, down, before = 0
    cdef Link link
    with nogil:
        for i in range(count):  # meanwhile these two count each node's higher and lower neighbours
            shift[links[i].low] += 1
            cursor[links[i].high] += 1
        for v in range(n):
            indptr[v + 1] = indptr[v] + cursor[v] + shift[v]
    cdef RankedGraph graph = RankedGraph(*arrays, ordered=True)
    cdef int32_t* higher = <int32_t*>graph.rows.higher
    cdef int32_t* reverse = <int32_t*>graph.empty(2 * count, sizeof(int32_t))
    graph.reverse, graph.max_higher = reverse, 0
    with nogil:
        for v in range(n):
            up, higher[v] = shift[v], indptr[v] + cursor[v]
            graph.max_higher = max(graph.max_higher, <int32_t>up)
            cursor[v], shift[v] = indptr[v], higher[v] - before  # from a link's place to its arc
            before += up
        for i in range(count):
            link = links[i]
            up, down = i + shift[link.low], cursor[link.high]
            cursor[link.high] = down + 1
            indices[up], indices[down] = link.high, link.low
            reverse[up], reverse[down] = down, up
    return graph, arrays
