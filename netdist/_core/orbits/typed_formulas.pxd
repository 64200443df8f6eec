# Typed patterns at a node v, induced or not, from its degrees, paths and triangles.
#
# Each formula counts every copy of its shape exactly once, under any of the codes that describe
# it. The counts are first summed by code, in arrays that vectorise, and then spread over the
# columns that the codes belong to (see graphlets/directed.py). Spreading costs more than most
# nodes' formulas, so several nodes share one Sums. Each adds its counts ``shift`` bits up.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from netdist._core.base.intrinsics cimport lowest_bit, prefetch
from netdist._core.orbits.census cimport choose2
from netdist._core.orbits.ranked cimport Rows
from netdist._core.orbits.rows cimport BLOCK, choose3, count_t
from netdist._core.orbits.typed cimport TypedCensus, TypedEdge, TypedNode, flip


cdef enum:  # in the order of SHAPES
    EDGE, WEDGE_END, WEDGE_MIDDLE, TRIANGLE
    PATH_END, PATH_MIDDLE, CLAW_LEAF, CLAW_CENTRE
    SQUARE, PAW_TAIL, PAW_BASE, PAW_CENTRE, DIAMOND_TIP, DIAMOND_SPINE, CLIQUE
    N_SHAPES

cdef enum:
    MOST_CLIQUE_CLASSES = 138
    MOST_BASES = 128

cdef struct Base:  # of a triangle v-a-b
    int32_t arc   # a -> b
    int32_t code  # the digits of v-a and v-b

cdef struct Tables:
    const int32_t* columns[<int>N_SHAPES]  # by code
    int32_t first_clique, n_clique_classes  # the cliques' classes are successive columns

cdef struct Sums:  # an index is the type of an edge, or the code of several
    uint64_t degrees[3]
    uint64_t wedge_ends[9]
    uint64_t wedge_middles[9]
    uint64_t triangles[27]
    uint64_t path_ends[27]
    uint64_t path_middles[3][9]   # the short arm, then the long one
    uint64_t claw_leaves[27]
    uint64_t paw_tails[3][27]
    uint64_t paw_centres[3][27]   # the tail, then the triangle
    uint64_t paw_bases[3][9][3]
    uint64_t spines[3][9][8]      # two apexes, the second of a lower type: whole vectors
    uint64_t alike_spines[3][9]   # two of one type
    uint64_t tips[27][8]
    uint64_t last_tips[27]        # the ninth type of apex stands apart, to leave whole vectors
    uint64_t squares[81]          # twice
    uint64_t cliques[<int>MOST_CLIQUE_CLASSES]
    # Bits for the parts above that are not zero. ``spread`` clears those alone.
    uint32_t triangle_codes, tip_codes, spine_kinds, tail_kinds
    bint has_squares, has_cliques


cdef inline int tables_init(
    Tables* tables, const int32_t[::1] columns, first_code, int n_clique_classes
) except -1:
    cdef int shape, first
    assert n_clique_classes <= MOST_CLIQUE_CLASSES
    for shape, first in enumerate(first_code[:N_SHAPES]):
        tables.columns[shape] = &columns[first]
    tables.first_clique, tables.n_clique_classes = tables.columns[<int>CLIQUE][0], n_clique_classes
    return 0


cdef inline count_t* _at(const Tables* tables, count_t* counts, int shape, int code) noexcept nogil:
    return counts + <int64_t>tables.columns[shape][code] * BLOCK


cdef inline uint64_t _pairs(const uint32_t* sizes, int i, int j) noexcept nogil:
    """Unordered pairs with one member from group i and one from group j."""
    return choose2(sizes[i]) if i == j else <uint64_t>sizes[i] * sizes[j]


cdef inline void _add(
    uint64_t* sums, const uint32_t* values, int count, uint32_t factor, int shift
) noexcept nogil:
    cdef int i
    for i in range(count):
        sums[i] += <uint64_t>values[i] * factor << shift


cdef inline void add_three_nodes(
    Sums* sums, TypedCensus typed, int32_t v, int shift
) noexcept nogil:
    cdef const TypedNode* node = typed.nodes + v
    cdef int i, j
    _add(sums.degrees, node.degree, 3, 1, shift)
    _add(sums.wedge_ends, node.paths, 9, 1, shift)
    for i in range(3):
        for j in range(i + 1):
            sums.wedge_middles[3 * i + j] += _pairs(node.degree, i, j) << shift
    if node.triangle_codes:
        sums.triangle_codes |= node.triangle_codes
        _add(sums.triangles, typed.triangles[v].counts, 27, 1, shift)


cdef inline void add_centred(
    Sums* sums, const Tables* tables, TypedCensus typed, int32_t v, int shift, count_t* counts
) noexcept nogil:
    """Paths, claws and paws around v. Claws alone can pass 2^64, so they go straight to counts."""
    cdef const TypedNode* node = typed.nodes + v
    cdef const uint32_t* d = &node.degree[0]
    cdef count_t claws, unit = <uint64_t>1 << shift
    cdef int i, j
    for i in range(3):
        _add(sums.path_middles[i], node.paths, 9, d[i], shift)
        if node.triangle_codes:
            _add(sums.paw_centres[i], typed.triangles[v].counts, 27, d[i], shift)
        for j in range(3):
            claws = choose3(unit, d[i]) if i == j else <count_t>choose2(d[i]) * d[j]
            _at(tables, counts, CLAW_CENTRE, 12 * i + j)[0] += claws * unit
    _at(tables, counts, CLAW_CENTRE, 5)[0] += <count_t>d[0] * d[1] * d[2] * unit


cdef inline void add_over_neighbours(
    Sums* sums, TypedCensus typed, int32_t v, int shift
) noexcept nogil:
    """Paths, claws and paws that hang on an edge v-a."""
    cdef Rows rows = typed.census.graph.rows
    cdef const TypedNode* a
    cdef uint32_t onward[3]
    cdef int64_t va, i, j, kind
    for va in range(rows.indptr[v], rows.indptr[v + 1]):
        a, kind = typed.nodes + rows.indices[va], typed.types[va]
        _add(sums.path_ends + 9 * kind, a.paths, 9, 1, shift)
        for i in range(3):
            onward[i] = a.degree[i] - (i == flip(kind))
            for j in range(i + 1):
                sums.claw_leaves[9 * kind + 3 * i + j] += _pairs(onward, i, j) << shift
        if a.triangle_codes:
            sums.tail_kinds |= 1 << kind
            _add(sums.paw_tails[kind], typed.triangles[rows.indices[va]].counts, 27, 1, shift)


cdef inline void add_over_edges(Sums* sums, TypedCensus typed, int32_t v, int shift) noexcept nogil:
    """Paws and diamonds that hang on an edge v-a, with one or two of its apexes."""
    cdef Rows rows = typed.census.graph.rows
    cdef const TypedEdge* edge
    cdef const uint32_t* tails
    cdef int64_t va, i, kind
    cdef uint32_t codes
    for va in range(rows.indptr[v], rows.indptr[v + 1]):
        if typed.census.arc_triangles[va] == 0:
            continue
        kind, edge, tails = typed.types[va], typed.edges + va, typed.nodes[rows.indices[va]].degree
        sums.spine_kinds |= 1 << kind
        codes = edge.apex_codes
        while codes:
            i = lowest_bit(codes)
            codes &= codes - 1
            _add(sums.paw_bases[kind][i], tails, 3, edge.apexes[i], shift)
            _add(sums.spines[kind][i], edge.apexes, 8, edge.apexes[i], shift)
            sums.alike_spines[kind][i] += choose2(edge.apexes[i]) << shift


cdef inline void add_over_triangles(
    Sums* sums, TypedCensus typed, int32_t v, int shift
) noexcept nogil:
    """Diamonds with their tip at v: a triangle v-a-b, and an apex of a-b."""
    cdef Rows rows = typed.census.graph.rows
    cdef const uint8_t* types = typed.types
    cdef const int64_t* starts = typed.census.link_starts
    cdef const int32_t* from_v
    cdef const int32_t* from_a
    cdef Base bases[<int>MOST_BASES]
    cdef int64_t va, i, count = 0
    for va in range(rows.indptr[v], rows.indptr[v + 1] - 1):
        prefetch(typed.census.links + starts[typed.census.graph.reverse[va] + 1] - 1)
    for va in range(rows.indptr[v], rows.indptr[v + 1] - 1):
        i = starts[va + 1] - starts[va]
        from_v = typed.census.links + starts[va]
        from_a = typed.census.links + starts[typed.census.graph.reverse[va]] if i else NULL
        while i and from_v[i - 1] > va:
            i -= 1
            # The apexes of a-b are seldom in cache, so they are fetched now and read later.
            prefetch(typed.edges + from_a[i])
            prefetch(&typed.edges[from_a[i]].apexes[8])
            bases[count] = Base(from_a[i], 9 * types[va] + 3 * types[from_v[i]])
            count += 1
            if count == MOST_BASES:
                _add_tips(sums, typed, bases, count, shift)
                count = 0
    _add_tips(sums, typed, bases, count, shift)


cdef inline void _add_tips(
    Sums* sums, TypedCensus typed, const Base* bases, int count, int shift
) noexcept nogil:
    cdef const uint32_t* apexes
    cdef uint32_t codes = 0
    cdef int i, code
    for i in range(count):
        code, apexes = bases[i].code + typed.types[bases[i].arc], typed.edges[bases[i].arc].apexes
        _add(sums.tips[code], apexes, 8, 1, shift)
        sums.last_tips[code] += <uint64_t>apexes[8] << shift
        codes |= 1 << code
    sums.tip_codes |= codes


cdef inline void add_tallies(Sums* sums, TypedCensus typed, int32_t v, int shift) noexcept nogil:
    """The squares and cliques in the slots of v."""
    cdef int64_t slot = typed.square_slots[v], width = typed.n_clique_classes
    if typed.has_squares[slot]:
        sums.has_squares = True
        _add_slot(sums.squares, typed.squares, typed.tally_size, slot, 81, shift)
    slot = typed.clique_slots[v]
    if slot >= 0 and typed.has_cliques[slot]:
        sums.has_cliques = True
        _add_slot(sums.cliques, typed.cliques, typed.tally_size, slot, width, shift)


cdef inline void _add_slot(
    uint64_t* sums, const void* tallies, size_t itemsize, int64_t slot, int width, int shift
) noexcept nogil:
    cdef int i
    if itemsize == sizeof(uint32_t):
        _add(sums, <const uint32_t*>tallies + slot * width, width, 1, shift)
    else:
        for i in range(width):
            sums[i] += (<const uint64_t*>tallies)[slot * width + i] << shift


cdef inline void spread(Sums* sums, const Tables* tables, int size, count_t* counts) noexcept nogil:
    """Add the sums to the columns of their codes, and leave them zero."""
    cdef int i
    if size == 4:
        _spread_trees(sums, tables, counts)
        _spread_paws(sums, tables, counts)
        _spread_diamonds(sums, tables, counts)
        if sums.has_squares:
            _spread_squares(sums.squares, tables, counts)
        for i in range(tables.n_clique_classes if sums.has_cliques else 0):
            counts[(tables.first_clique + i) * BLOCK] += sums.cliques[i]
            sums.cliques[i] = 0
    _move(sums.degrees, tables, counts, EDGE, 0, 3)
    _move(sums.wedge_ends, tables, counts, WEDGE_END, 0, 9)
    _move(sums.wedge_middles, tables, counts, WEDGE_MIDDLE, 0, 9)
    if sums.triangle_codes:
        _move(sums.triangles, tables, counts, TRIANGLE, 0, 27)
    sums.triangle_codes = sums.tip_codes = sums.spine_kinds = sums.tail_kinds = 0
    sums.has_squares = sums.has_cliques = False


cdef inline void _move(
    uint64_t* values, const Tables* tables, count_t* counts, int shape, int first_code, int count
) noexcept nogil:
    cdef int i
    for i in range(count):
        _at(tables, counts, shape, first_code + i)[0] += values[i]
        values[i] = 0  # a memset this short takes longer to start than to run


cdef inline void _spread_trees(Sums* sums, const Tables* tables, count_t* counts) noexcept nogil:
    """Walks that use an edge of v twice are no paths, and come off here."""
    cdef int i, j, wedge
    cdef uint64_t wedges
    for i in range(3):
        for wedge in range(9):
            _at(tables, counts, PATH_MIDDLE, 3 * wedge + i)[0] += (
                sums.path_middles[i][wedge] - (sums.wedge_ends[wedge] if wedge // 3 == i else 0)
            )
            sums.path_middles[i][wedge] = 0
        for j in range(i + 1):
            wedges = sums.wedge_middles[3 * i + j]
            _at(tables, counts, PATH_END, 9 * i + 3 * flip(i) + j)[0] -= wedges
            _at(tables, counts, PATH_END, 9 * j + 3 * flip(j) + i)[0] -= wedges
    _move(sums.path_ends, tables, counts, PATH_END, 0, 27)
    _move(sums.claw_leaves, tables, counts, CLAW_LEAF, 0, 27)


cdef inline void _spread_paws(Sums* sums, const Tables* tables, count_t* counts) noexcept nogil:
    """Also takes off the patterns that folded onto a triangle of v."""
    cdef int code, va, vb, ab, kind
    cdef uint64_t count
    cdef uint32_t codes = sums.triangle_codes
    for kind in range(3):
        if sums.tail_kinds >> kind & 1:
            _move(sums.paw_tails[kind], tables, counts, PAW_TAIL, 27 * kind, 27)
        if sums.spine_kinds >> kind & 1:
            _move(sums.paw_bases[kind][0], tables, counts, PAW_BASE, 27 * kind, 27)
    while codes:
        code = lowest_bit(codes)
        codes &= codes - 1
        count, va, vb, ab = sums.triangles[code], code // 9, code // 3 % 3, code % 3
        for kind in range(3):
            _at(tables, counts, PAW_CENTRE, 3 * code + kind)[0] += (
                sums.paw_centres[kind][code] - count * ((kind == va) + (kind == vb))
            )
            sums.paw_centres[kind][code] = 0
        _at(tables, counts, DIAMOND_TIP, 9 * code + 3 * flip(va) + flip(vb))[0] -= count
        _unfold(tables, counts, count, va, vb, ab)
        _unfold(tables, counts, count, vb, va, flip(ab))


cdef inline void _unfold(
    const Tables* tables, count_t* counts, uint64_t count, int va, int vb, int ab
) noexcept nogil:
    cdef int triangle = 9 * va + 3 * vb + ab
    _at(tables, counts, PATH_END, 9 * va + 3 * ab + flip(vb))[0] -= count
    _at(tables, counts, PATH_MIDDLE, 9 * va + 3 * ab + vb)[0] -= count
    _at(tables, counts, PAW_TAIL, 27 * va + 9 * flip(va) + 3 * ab + vb)[0] -= count
    _at(tables, counts, PAW_BASE, 3 * triangle + flip(va))[0] -= count
    _at(tables, counts, PAW_BASE, 3 * triangle + ab)[0] -= count


cdef inline void _spread_diamonds(Sums* sums, const Tables* tables, count_t* counts) noexcept nogil:
    cdef int kind, i, code
    cdef uint32_t codes = sums.tip_codes
    for kind in range(3):
        for i in range(9 if sums.spine_kinds >> kind & 1 else 0):
            _move(sums.spines[kind][i], tables, counts, DIAMOND_SPINE, 81 * kind + 9 * i, i)
            _move(&sums.alike_spines[kind][i], tables, counts, DIAMOND_SPINE, 81 * kind + 10 * i, 1)
    while codes:
        code = lowest_bit(codes)
        codes &= codes - 1
        _move(sums.tips[code], tables, counts, DIAMOND_TIP, 9 * code, 8)
        _move(&sums.last_tips[code], tables, counts, DIAMOND_TIP, 9 * code + 8, 1)


cdef inline void _spread_squares(
    uint64_t* twice, const Tables* tables, count_t* counts
) noexcept nogil:
    cdef int i, j
    for i in range(9):
        _at(tables, counts, SQUARE, 10 * i)[0] += twice[10 * i] // 2
        twice[10 * i] = 0
        for j in range(i):
            _at(tables, counts, SQUARE, 9 * i + j)[0] += (twice[9 * i + j] + twice[9 * j + i]) // 2
            twice[9 * i + j] = twice[9 * j + i] = 0
