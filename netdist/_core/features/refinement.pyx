"""One round of colour refinement: the relabelling step of Weisfeiler and Lehman (1968).

Two nodes get the same new colour if they have the same colour and the same multiset of colours
among their neighbours. A hash table finds the candidates, and each match is then compared in
full, so a collision costs time and never merges two colours. A round is linear in the arcs.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from netdist._core.base.worker cimport Arena


cdef struct Slot:
    uint32_t digest
    uint32_t node  # the first node with this new colour, plus 1; 0 in an empty slot

cdef struct Round:
    const int32_t* indptr
    const int32_t* indices
    const int32_t* before
    int32_t* after
    Slot* slots
    int64_t last_slot  # the slots number a power of two, so this masks a place into range


def refine(current, int64_t n_before, known=None, int32_t n_known=0, uint32_t hash_mask=~0U):
    """Give new colours, numbered by first appearance from ``n_known``, and return the next number.

    A round is (indptr, indices, old colours below ``n_before``, new colours, hash table). This
    writes the last two of ``current``; its table is zeros of uint64, a power of two and more than
    the nodes in number. A node that is like one of the finished round ``known`` gets that one's
    new colour. Tests force collisions through ``hash_mask``.
    """
    cdef Arena arena = Arena()
    cdef bint has_known = known is not None
    cdef Round own = unpack(current), other = unpack(known if has_known else current)
    cdef int32_t* surplus = <int32_t*>arena.zeros(n_before, sizeof(int32_t))
    cdef int64_t n = len(current[2]), node
    cdef int32_t n_colours = n_known
    cdef uint32_t digest
    cdef Slot* slot
    with nogil:
        for node in range(n):
            digest = hash_neighbourhood(&own, node) & hash_mask
            if has_known:
                slot = find(&other, digest, &own, node, surplus)
                if slot.node:
                    own.after[node] = other.after[slot.node - 1]
                    continue
            slot = find(&own, digest, &own, node, surplus)
            if slot.node:
                own.after[node] = own.after[slot.node - 1]
            else:
                slot[0] = Slot(digest, node + 1)
                own.after[node] = n_colours
                n_colours += 1
    return n_colours


cdef Round unpack(arrays) except *:
    """Read-only arrays pass too, as a known round may be mapped from a file. None is written."""
    cdef const int32_t[::1] indptr, indices, before, after
    cdef const uint64_t[::1] slots
    indptr, indices, before, after, slots = arrays
    cdef const int32_t* heads = &indices[0] if indices.shape[0] else NULL
    return Round(
        &indptr[0], heads, &before[0], <int32_t*>&after[0], <Slot*>&slots[0], len(slots) - 1
    )


cdef inline uint32_t hash_neighbourhood(const Round* graph, int64_t node) noexcept nogil:
    """A sum does not depend on the order of the neighbours, so they need no sorting."""
    cdef uint64_t total = scramble(~<uint64_t>graph.before[node])
    cdef int64_t arc
    for arc in range(graph.indptr[node], graph.indptr[node + 1]):
        total += scramble(graph.before[graph.indices[arc]] + 1)
    return <uint32_t>total


cdef inline uint64_t scramble(uint64_t x) noexcept nogil:
    """Multiplications carry low bits up, and the shifts fold the high bits back down."""
    x *= 0x9E3779B97F4A7C15ULL
    x = (x ^ (x >> 32)) * 0xBF58476D1CE4E5B9ULL
    return x ^ (x >> 32)


cdef inline Slot* find(
    const Round* table, uint32_t digest, const Round* graph, int64_t node, int32_t* surplus
) noexcept nogil:
    """By linear probing, the slot of a node that is like this one, or else an empty slot."""
    cdef int64_t place = digest & table.last_slot
    cdef Slot* slot
    while True:
        slot = table.slots + place
        if not slot.node:
            return slot
        if slot.digest == digest and alike(table, slot.node - 1, graph, node, surplus):
            return slot
        place = (place + 1) & table.last_slot


cdef inline bint alike(
    const Round* g, int64_t u, const Round* h, int64_t v, int32_t* surplus
) noexcept nogil:
    """``surplus`` tallies the two multisets by colour. It is all zero before and after."""
    cdef const int32_t* first = g.indices + g.indptr[u]
    cdef const int32_t* second = h.indices + h.indptr[v]
    cdef int64_t i, degree = g.indptr[u + 1] - g.indptr[u]
    cdef int32_t unmatched = 0
    if g.before[u] != h.before[v] or degree != h.indptr[v + 1] - h.indptr[v]:
        return False
    for i in range(degree):
        surplus[g.before[first[i]]] += 1
        surplus[h.before[second[i]]] -= 1
    for i in range(degree):
        unmatched |= surplus[g.before[first[i]]]
        surplus[g.before[first[i]]] = 0
    if unmatched:  # only then can a colour that u's neighbours lack be left below zero
        for i in range(degree):
            surplus[h.before[second[i]]] = 0
    return not unmatched
