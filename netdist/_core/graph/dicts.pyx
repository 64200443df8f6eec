"""Walk NetworkX's adjacency dicts, which otherwise takes longer than the counting."""

from cpython.dict cimport PyDict_Next, PyDict_Size
from cpython.long cimport PyLong_AsLongAndOverflow, PyLong_CheckExact
from cpython.object cimport PyObject
from libc.stdint cimport INT32_MAX, int32_t, int64_t

from netdist._core.base.intrinsics cimport prefetch
from netdist._core.graph.buffers cimport address

import numpy as np

cdef enum:
    AHEAD = 8  # rows
    LINE_BYTES = 64
    LINES = 5  # of the cache, which hold a dict of up to 10 entries

cdef object NUMPY_COMPLEX = np.complexfloating, INT32 = np.dtype(np.int32), empty = np.empty


def list_edges(dict adjacency, bint directed, weight):
    """Return (labels, sources, targets, weights or None, rows) for ``{u: {v: attributes}}``.

    Edges come in the order of ``G.edges``. ``labels`` is a range if the nodes are 0..n-1 in
    order. A missing weight is 1, and one that is no number comes back as NaN.

    A symmetric matrix is its own transpose, and transposing sorts it. So for an undirected graph
    without weights ``rows`` is (indptr, indices, loops) at no further cost; else it is None.
    """
    cdef list rows = list(adjacency.values())
    cdef int64_t n = len(rows), capacity = 0, m = 0, loops = 0, u, v
    indptr, scratch = empty(n + 1, INT32), empty(n + 1, INT32)
    cdef int32_t* starts = <int32_t*>address(indptr)
    cdef int32_t* cursors = <int32_t*>address(scratch)
    for u in range(n):
        starts[u] = cursors[u] = capacity
        capacity += PyDict_Size(rows[u])  # raises unless it is a dict
    starts[n] = capacity
    cdef bint symmetric = not directed and capacity < INT32_MAX
    indices = empty(capacity if symmetric else 0, INT32)
    cdef int32_t* columns = <int32_t*>address(indices)
    cdef bint numbered = _is_numbered(adjacency), weighed = weight is not None, kept
    labels = range(n) if numbered else tuple(adjacency)
    cdef dict position = None if numbered else dict(zip(labels, range(n)))

    sources, targets = empty(capacity, INT32), empty(capacity, INT32)
    cdef int32_t* sources_view = <int32_t*>address(sources)
    cdef int32_t* targets_view = <int32_t*>address(targets)
    cdef double* weights_view = NULL
    cdef Py_ssize_t at
    cdef int overflow
    cdef PyObject* key
    cdef PyObject* attributes
    weights = None
    for u in range(min(n, AHEAD)):
        _fetch_entries(<PyObject*>rows[u])
    for u in range(n):
        if u + AHEAD < n:
            _fetch_entries(<PyObject*>rows[u + AHEAD])
        neighbours, at = rows[u], 0
        while PyDict_Next(neighbours, &at, &key, &attributes):
            if not numbered:
                v = position[<object>key]
            elif PyLong_CheckExact(<object>key):
                v = PyLong_AsLongAndOverflow(<object>key, &overflow)
            else:
                v = int(<object>key)  # 2.0 and numpy.int64(2) are the node 2
            if m == capacity or not 0 <= v < n:
                raise RuntimeError("the graph changed while it was being read")
            # An edge's second arc is written too, and overwritten: a branch would mispredict.
            sources_view[m], targets_view[m], kept = u, v, directed | (v >= u)
            symmetric = symmetric and cursors[v] < starts[v + 1]
            if symmetric:
                columns[cursors[v]] = u
                cursors[v] += 1
                loops += u == v
            if weighed and kept and _has_entries(attributes):
                value = _attribute(<object>attributes, weight)
                if value is not None:
                    if weights is None:
                        weights = np.ones(capacity)
                        weights_view = <double*>address(weights)
                    weights_view[m] = to_number(value)
            m += kept
    if weights is not None:
        return labels, sources[:m], targets[:m], weights[:m], None
    symmetric = symmetric and 2 * m - loops == capacity
    return labels, sources[:m], targets[:m], None, (indptr, indices, loops) if symmetric else None


def same_keys(dict first, dict second):
    """``list(first) == list(second)``, without the lists where the keys are the same objects."""
    cdef Py_ssize_t at = 0, other_at = 0
    cdef PyObject* key
    cdef PyObject* other
    while PyDict_Next(first, &at, &key, NULL):
        if not PyDict_Next(second, &other_at, &other, NULL) or key != other:
            return list(first) == list(second)
    return len(first) == len(second)


def list_attribute(nodes, name):
    """Each node's value in ``{node: attributes}``, or None where it has none."""
    if type(nodes) is dict:  # Cython then walks it without an iterator
        return [_attribute(attributes, name) for attributes in (<dict>nodes).values()]
    return [attributes.get(name) for attributes in nodes.values()]


cdef inline void _fetch_entries(PyObject* row) noexcept:
    """Waiting for each row's entries is otherwise half of the walk.

    The API hides their address, which CPython keeps after the header, a count and a tag. The word
    lies inside any dict, and is only a hint to the cache: another layout would do no harm.
    """
    cdef char* entries = (<char**>(<char*>row + sizeof(PyObject) + 2 * sizeof(int64_t)))[0]
    cdef int line
    for line in range(LINES):
        prefetch(entries + line * LINE_BYTES)


cdef inline bint _has_entries(PyObject* attributes) except -1:
    """A dict's size is quicker to ask for than an object's truth."""
    if type(<object>attributes) is dict:
        return PyDict_Size(<object>attributes) != 0
    return bool(<object>attributes)


cdef bint _is_numbered(dict adjacency) noexcept:
    cdef Py_ssize_t at = 0, u = 0
    cdef PyObject* key
    cdef int overflow
    while PyDict_Next(adjacency, &at, &key, NULL):
        if not PyLong_CheckExact(<object>key):
            return False
        if PyLong_AsLongAndOverflow(<object>key, &overflow) != u:
            return False
        u += 1
    return True


cdef inline object _attribute(attributes, name):
    if type(attributes) is dict:
        return (<dict>attributes).get(name)
    return attributes.get(name)


cpdef double to_number(value) except? -1:
    """``float(value)``, or NaN for the caller to report with its edge."""
    if type(value) is not float and isinstance(value, NUMPY_COMPLEX):  # float() drops a part
        return float("nan")
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return float("nan")
